"""Finding the table among the objects of an .rds or .RData file."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ported._base.errors import InputError
from ported.files import r_columns
from ported.files.guarded import refusing_damage
from ported.files.options import choose, listed
from ported.files.r_objects import RValue, read_r_object
from ported.files.typed_table import typed_table
from ported.files.workspace import (
    Wanted,
    has_only_numbers,
    holds_labels,
    is_class_name,
    vector_tables,
    with_classes,
)

Scope = dict[str, RValue]


def read_r_file(content: bytes, variable: str | None, encoding: str | None) -> pd.DataFrame:
    """Read a data frame or a matrix, alone or from a workspace or a list, or equal vectors."""
    with refusing_damage("R file"):
        top = read_r_object(content, encoding)
        if r_columns.is_table(top):  # A lone object has no name to ask for.
            return r_columns.table(top)
        wanted = Wanted.of(variable)
        found = list(scopes(top))
        tables = {
            full_name(path, key): partial(_paired, path, key, scope, wanted)
            for path, scope in found
            for key, value in scope.items()
            if r_columns.is_table(value)
        }
        # Scripts leave all kinds of vectors behind, so these count only where there is no table.
        for path, scope in [] if tables and wanted.table in (None, *tables) else found:
            for label, keys in vector_tables(_lengths(scope), path or "all", 0).items():
                tables[label] = partial(typed_table, _columns(scope, keys))
        return choose("variable", tables, wanted.table)()


def scopes(value: RValue, path: str = "") -> Iterator[tuple[str, Scope]]:
    """Yield a workspace and every plain list in it, by R's name for each."""
    if value.kind in ("list", "pairlist") and not value.classes:
        with suppress(InputError):  # Names in another encoding.
            scope = dict(value.members())
            yield path, scope
            for key, member in scope.items():
                yield from scopes(member, full_name(path, key))


def full_name(path: str, key: str) -> str:
    """R's name for a member of a list."""
    return f"{path}${key}" if path else key


def _lengths(scope: Scope) -> dict[str, int]:
    """The length of each vector."""
    return {
        key: value.length()
        for key, value in scope.items()
        if value.is_atomic and not r_columns.is_table(value) and not key.startswith(".")
    }


def _columns(scope: Scope, keys: list[str]) -> Iterator[tuple[str, Any]]:
    return ((key, r_columns.column(scope[key])) for key in keys)


def _paired(path: str, key: str, scope: Scope, wanted: Wanted) -> pd.DataFrame:
    """Return a table, with the classes that stand beside it."""
    name, frame = full_name(path, key), r_columns.table(scope[key])
    keys = [k for k, length in _lengths(scope).items() if length in frame.shape or is_class_name(k)]
    vectors = dict(_columns(scope, keys))
    if wanted.classes is not None:
        return with_classes(frame, name, vectors, wanted)
    vectors = {k: each for k, each in vectors.items() if _adds_to(k, each, frame)}
    if scope[key].kind != "list":
        return with_classes(frame, name, vectors, wanted)
    # A data frame often has its classes within, beside vectors of folds and predictions.
    fitting = [k for k, each in vectors.items() if len(each) == len(frame) and holds_labels(each)]
    likely = [k for k in fitting if is_class_name(k) or not isinstance(vectors[k], np.ndarray)]
    if likely and has_only_numbers(frame):
        return with_classes(frame, name, {k: vectors[k] for k in likely}, wanted)
    if wanted.table is None and (doubtful := fitting if has_only_numbers(frame) else likely):
        choices = listed([name, *(f"{name},{k}" for k in doubtful)])
        raise InputError(
            f"the classes may be in {name!r} or beside it; set variable to one of {choices}"
        )
    return frame


def _adds_to(name: str, values: Any, frame: pd.DataFrame) -> bool:
    """Whether a vector is more than row numbers, names or a copy of one of the table's columns."""
    if name in frame.columns:
        return False
    if not holds_labels(values):
        return True
    labels = pd.Index(values, dtype=object)
    own = (pd.Index(each, dtype=object) for _, each in frame.items())
    return not labels.is_unique and not any(map(labels.equals, own))
