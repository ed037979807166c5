"""Fixture files: finding them, checking their form, and the cases that they hold."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from ported._base import bundled
from ported._base.bundled import BUNDLED
from ported._base.errors import InputError
from ported.registry import registry
from ported.verify import plain_yaml
from ported.verify.arguments import References
from ported.verify.call import Answer, Args, FixtureCall, FixtureError, refuse_unknown
from ported.verify.functions import Function, Port, port_call
from ported.verify.notation import fields_of
from ported.verify.parts import keys_of
from ported.verify.tolerance import Tolerance

FORMAT_VERSION = 2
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
    tolerance: Tolerance | None = None
    """None in version 1, whose rule is fixed."""
    language: str | None = None


def load_cases(
    paths: Iterable[str | os.PathLike[str]] = (),
    calls: Sequence[str] = (),
    names: Sequence[str] = (),
    function: Function | None = None,
) -> list[Case]:
    """Return the cases in these files and folders; with no paths, the bundled suite.

    `calls` and `names` are wildcard patterns that narrow the selection. It may not be empty.
    `function` is the port that cases without a `call` run on.
    """
    port = None if function is None else port_call(function)
    cases = []
    for file in _files(paths):
        cases += recorded(cases_of(read_fixture(file), str(file), port))
    if port and not any(case.call is port for case in cases):
        raise InputError(f"every case has a `call` of its own, so none would run {port.name}")
    cases = [c for c in cases if matches(c.call.name, calls) and matches(c.name, names)]
    if not cases:
        raise InputError(f"no case matches {' and '.join(map(repr, [*calls, *names]))}")
    return cases


def recorded(cases: list[Case]) -> list[Case]:
    """Return cases that all say what they expect, and set tolerances only for such keys."""
    known: set[str] = set()
    for case in cases:
        if not case.expected:
            how = "--r or --m" if isinstance(case.call.run, Port) else "`ported record`"
            raise FixtureError(
                f"{case.file}: case {case.name!r} has neither `expect` nor `raises`; "
                f"{how} fills them in"
            )
        if case.tolerance and "raises" not in case.expected:
            with _about(case.file, case.name):
                known.update(keys_of(fields_of(case.expected, "")))
    for case in cases:
        if case.tolerance and case.tolerance.keys and known:
            refuse_unknown("key", case.tolerance.keys, sorted(known), f"{case.file}: tolerance: ")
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
        return checked({"cases": document} if isinstance(document, list) else document)
    except OSError as error:
        raise FixtureError(f"cannot read {path}: {error.strerror}") from None
    except FixtureError as error:
        raise FixtureError(f"{path}: {error}") from None


def checked(document: Any) -> dict[str, Any]:
    """Return a document that fits the schema, with its version and its cases' names filled in."""
    if document is None:
        raise FixtureError("not a fixture: it is empty")
    version = document.get("version") if isinstance(document, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise FixtureError(f"format version {version} needs a newer release of ported")
    if isinstance(document, dict) and document.get("cases", True) in (None, []):
        raise FixtureError("it holds no cases")
    validate(document, "fixture")
    if version is None:
        version = 1 if all("call" in entry for entry in document["cases"]) else 2
        validate(document | {"version": version}, "fixture")
    named = [{"name": f"case-{at}"} | entry for at, entry in enumerate(document["cases"], 1)]
    return document | {"version": version, "cases": named}


def validate(document: Any, schema: str, part: str | None = None) -> None:
    """Refuse a fixture that breaks its schema, or one of its parts."""
    try:
        bundled.validate(document, schema, part)
    except InputError as error:
        raise FixtureError(str(error)) from None


def cases_of(document: dict[str, Any], file: str, port: FixtureCall | None = None) -> list[Case]:
    """Return the cases of a checked document, with their calls and data looked up."""
    references = References(document.get("datasets", {}), Path(file).parent)
    cases: dict[str, Case] = {}
    for entry in document["cases"]:
        name = str(entry["name"])
        with _about(file, name):
            if name in cases:
                raise FixtureError("another case has this name")
            call = find_call(entry["call"]) if "call" in entry else port
            if call is None:
                raise FixtureError(
                    "it has no `call`, so name your port: --function MODULE:FUNCTION, "
                    "or in pytest --ported-function"
                )
            args = references.filled(entry["args"], call)
            if isinstance(call.run, Port):
                call.run.split(fields_of(args, ""))
            tolerance = None
            if document["version"] > 1:
                own, shared = (Tolerance.read(x.get("tolerance", {})) for x in (entry, document))
                tolerance = own.over(shared)
        language = call.original.language if call.original else document.get("language")
        expected = {"raises": entry["raises"]} if "raises" in entry else entry.get("expect", {})
        departure = entry.get("departure"), entry.get("original")
        cases[name] = Case(file, name, call, args, expected, *departure, tolerance, language)
    return list(cases.values())


@contextmanager
def _about(file: str, name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise FixtureError(f"{file}: case {name!r}: {error}") from None


def find_call(name: str) -> FixtureCall:
    """Return the registered call of this name. Nothing else can be called from a fixture."""
    call = registry().find("fixture call", name)
    if not isinstance(call, FixtureCall):
        raise FixtureError(f"the plugin that offers the call {name!r} gave no FixtureCall")
    return call
