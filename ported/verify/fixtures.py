"""Fixture files: finding them, checking their form, and the cases that they hold."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ported._base import bundled
from ported._base.bundled import BUNDLED
from ported._base.errors import InputError, unknown_name
from ported.registry import registry
from ported.verify import plain_yaml
from ported.verify.call import Answer, Args, FixtureCall, FixtureError

FORMAT_VERSION = 1
MAX_FILE_BYTES = 256 * 2**20


@dataclass(frozen=True)
class Case:
    """One call, and what it must give."""

    file: str
    name: str
    call: FixtureCall
    args: Args
    expected: Answer
    departure: str | None = None
    original: Answer | None = None
    """For a departure, what the original gave."""


def load_cases(
    paths: Iterable[str | os.PathLike[str]] = (),
    calls: Sequence[str] = (),
    names: Sequence[str] = (),
) -> list[Case]:
    """Return the cases in these files and folders; with no paths, the bundled suite.

    `calls` and `names` are wildcard patterns that narrow the selection. It may not be empty.
    """
    cases = []
    for file in _files(paths):
        for case in cases_of(read_fixture(file), str(file)):
            if not case.expected:
                raise FixtureError(
                    f"{file}: case {case.name!r} has neither `expect` nor `raises`; "
                    "`ported record` fills them in"
                )
            cases.append(case)
    cases = [c for c in cases if matches(c.call.name, calls) and matches(c.name, names)]
    if not cases:
        raise InputError(f"no case matches {' and '.join(map(repr, [*calls, *names]))}")
    return cases


def matches(name: str, patterns: Sequence[str]) -> bool:
    """Tell whether a name fits any of the wildcard patterns, or there are none."""
    return not patterns or any(name == each or fnmatchcase(name, each) for each in patterns)


def _files(paths: Iterable[str | os.PathLike[str]]) -> list[Path]:
    files = []
    for path in [Path(each) for each in paths] or [BUNDLED]:
        found = [path]
        if path.is_dir():
            found = [f for f in sorted(path.rglob("*.[yY]*")) if _is_fixture_name(f.name.lower())]
        if not found:
            raise FixtureError(f"{path} holds no .yaml file")
        files += found
    return list(dict.fromkeys(files))


def _is_fixture_name(name: str) -> bool:
    return name.endswith((".yaml", ".yml")) and not name.startswith(".")


def read_fixture(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Return a fixture file's content, checked against the schema."""
    try:
        with open(path, "rb") as stream:
            content = stream.read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise FixtureError(f"larger than {MAX_FILE_BYTES >> 20} MB")
        document = plain_yaml.parse(content)
        version = document.get("version") if isinstance(document, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise FixtureError(f"format version {version} needs a newer release of ported")
        validate(document, "fixture")
    except OSError as error:
        raise FixtureError(f"cannot read {path}: {error.strerror}") from None
    except FixtureError as error:
        raise FixtureError(f"{path}: {error}") from None
    return document


def validate(document: Any, schema: str, part: str | None = None) -> None:
    """Refuse a fixture that breaks its schema, or one of its parts."""
    try:
        bundled.validate(document, schema, part)
    except InputError as error:
        raise FixtureError(str(error)) from None


def cases_of(document: dict[str, Any], file: str) -> list[Case]:
    """Return the cases of a checked document, with their calls and datasets looked up."""
    datasets = document.get("datasets", {})
    cases: dict[str, Case] = {}
    for entry in document["cases"]:
        name = str(entry["name"])
        try:
            if name in cases:
                raise FixtureError("another case has this name")
            call = find_call(entry["call"])
            args = {key: _filled(value, datasets) for key, value in entry["args"].items()}
        except InputError as error:
            raise FixtureError(f"{file}: case {name!r}: {error}") from None
        expected = {"raises": entry["raises"]} if "raises" in entry else entry.get("expect", {})
        cases[name] = Case(
            file, name, call, args, expected, entry.get("departure"), entry.get("original")
        )
    return list(cases.values())


def find_call(name: str) -> FixtureCall:
    """Return the registered call of this name. Nothing else can be called from a fixture."""
    call = registry().find("fixture call", name)
    if not isinstance(call, FixtureCall):
        raise FixtureError(f"the plugin that offers the call {name!r} gave no FixtureCall")
    return call


def _filled(value: Any, datasets: dict[str, Any]) -> Any:
    if not isinstance(value, dict) or list(value) != ["dataset"]:
        return value
    name = str(value["dataset"])
    if name not in datasets:
        raise unknown_name("dataset", name, datasets)
    return datasets[name]
