"""The folder of fixtures, schemas and drivers that ships with the package."""

import json
import reprlib
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError
from jsonschema.exceptions import best_match

from ported._base.errors import InputError

# Inside the package once it is installed, and beside it in a checkout.
BUNDLED = Path(__file__).parents[1] / "conformance"
if not BUNDLED.is_dir():
    BUNDLED = Path(__file__).parents[2] / "conformance"


def validate(document: Any, schema: str, part: str | None = None) -> None:
    """Refuse a document that breaks a bundled schema, or one of its parts, naming the place."""
    first = next(_validator(schema, part).iter_errors(document), None)
    if first is not None:
        error: ValidationError = best_match([first])
        message = error.message.replace(repr(error.instance), reprlib.repr(error.instance))
        if error.validator in ("not", "anyOf", "oneOf") and isinstance(error.schema, dict):
            message = error.schema.get("description", message)
        place = error.json_path.removeprefix("$").removeprefix(".") or f"not a {part or schema}"
        raise InputError(f"{place}: {message[:300]}")


@cache
def _validator(schema: str, part: str | None) -> Draft202012Validator:
    whole = json.loads((BUNDLED / f"{schema}.schema.json").read_bytes())
    return Draft202012Validator(whole["$defs"][part] if part else whole)
