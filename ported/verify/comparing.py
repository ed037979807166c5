"""Comparing any Python function with its original in R or MATLAB."""

import inspect
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ported._base.errors import InputError
from ported.verify import report
from ported.verify.arguments import as_data, by_key, is_file
from ported.verify.call import FixtureCall, FixtureError, Original
from ported.verify.fixtures import FORMAT_VERSION, Case, cases_of, checked, read_fixture, recorded
from ported.verify.functions import Function, matlab_original, port_call, r_original
from ported.verify.interpreters import Settings, ask, original_of
from ported.verify.plain_agreement import FIXED, Difference
from ported.verify.recording import answered, check_writable, is_lost, sourced, write_fixture
from ported.verify.runner import Outcome, check
from ported.verify.tolerance import Tolerance

FilePath = str | os.PathLike[str]
Document = dict[str, Any]
MOST_CASES = 100_000


@dataclass(frozen=True, repr=False)
class Comparison:
    """What became of each case. It is true if all hold, and prints as the report."""

    outcomes: list[Outcome]

    @property
    def holds(self) -> bool:
        return all(outcome.holds for outcome in self.outcomes)

    def __bool__(self) -> bool:
        return self.holds

    def __repr__(self) -> str:
        return report.as_text(self.outcomes)


def compare_port(
    function: Function,
    cases: FilePath | Iterable[Mapping[str, Any]] | Callable[[np.random.Generator], Any],
    *,
    r: FilePath | None = None,
    m: FilePath | None = None,
    outputs: Sequence[str] = (),
    tolerance: Tolerance | None = None,
    output: FilePath | None = None,
    count: int = 100,
    seed: int = 0,
    settings: Settings | None = None,
) -> Comparison:
    """Run a Python function and its original `r` or `m` on the same cases.

    With no original, the cases must be a fixture that holds its answers. `cases` is a file, any
    iterable of cases, or a function that makes the `args` of one case from a NumPy generator and is
    called `count` times. `outputs` names the results to compare, `tolerance` replaces the file's,
    and `output` is where to keep the fixture.
    """
    original = _original(r, m, [outputs] if isinstance(outputs, str) else outputs)
    if original is None and (outputs or output):
        raise InputError("the outputs and the fixture come from the original, so name it too")
    call = port_call(function, original)
    if isinstance(cases, str | os.PathLike):
        file, document = os.fspath(cases), read_fixture(cases)
    else:
        given = _drawn(cases, count, seed) if callable(cases) else cases
        file, document = "cases", _document(given)
    is_old = original is None and document["version"] == 1
    stated = FIXED if is_old else Tolerance.read(document.get("tolerance", {}))
    document["tolerance"] = (tolerance or Tolerance()).over(stated).written()
    # The user has named the code to run, so what a case calls it does not matter.
    entries = [{k: v for k, v in each.items() if k != "call"} for each in document["cases"]]
    document |= {"version": FORMAT_VERSION, "cases": entries}
    if original is None:
        return Comparison(list(map(check, recorded(cases_of(document, file, call)))))
    if output is not None:
        check_writable(output)
        _spare_data_files(document, Path(file).parent, Path(output))
    return _against_original(document, file, call, output, settings or Settings())


def _original(r: FilePath | None, m: FilePath | None, outputs: Sequence[str]) -> Original | None:
    if r is not None and m is not None:
        raise InputError("name one original, in R or in MATLAB")
    if len(set(outputs) - {"", "raises", "crashes"}) < len(outputs):
        raise InputError("the outputs need different names, other than `raises` and `crashes`")
    if r is not None:
        return r_original(r, outputs)
    return None if m is None else matlab_original(m, outputs)


def _spare_data_files(document: Document, folder: Path, output: Path) -> None:
    values = [value for entry in document["cases"] for value in by_key(entry["args"]).values()]
    for reference in filter(is_file, [*values, *document.get("datasets", {}).values()]):
        if (folder / reference["file"]).resolve() == output.resolve():
            raise InputError(f"the fixture would replace the data file {output}")


def _drawn(generate: Callable[..., Any], count: int, seed: int) -> Iterable[Mapping[str, Any]]:
    if inspect.isgeneratorfunction(generate):
        raise InputError(f"{generate.__name__} yields cases, so call it and pass the generator")
    for number in range(1, count + 1):
        yield {"args": generate(np.random.default_rng([seed, number]))}


def _document(cases: Iterable[Mapping[str, Any]]) -> Document:
    """Return cases that hold Python's objects as a fixture's plain data."""
    entries = []
    for number, case in enumerate(cases, 1):
        if number > MOST_CASES:
            raise InputError(f"there are more than {MOST_CASES:,} cases")
        if not isinstance(case, Mapping) or not isinstance(
            case.get("args"), Mapping | list | tuple
        ):
            raise InputError(f"case {number} must be a dict whose 'args' are a dict or a list")
        args = {
            key: as_data(value, f"case {number}: {key}")
            for key, value in by_key(case["args"]).items()
        }
        entry = {**case, "args": args if isinstance(case["args"], Mapping) else list(args.values())}
        if isinstance(entry.get("tolerance"), Tolerance):
            entry["tolerance"] = entry["tolerance"].written()
        entries.append(entry)
    return checked({"version": FORMAT_VERSION, "cases": entries})


def _against_original(
    document: Document, file: str, call: FixtureCall, output: FilePath | None, settings: Settings
) -> Comparison:
    cases = cases_of(document, file, call)
    replies = ask([(call, case.args) for case in cases], settings)
    lost, entries, answered_cases = {}, [], []
    datasets = dict(document.get("datasets", {}))
    for entry, case, reply in zip(document["cases"], cases, replies, strict=True):
        if reply.is_unusable:
            cause = reply.answer["crashes"]
            advice = "; --outputs chooses the results" * ("cross" in cause and "argum" not in cause)
            raise FixtureError(f"{file}: case {case.name!r}: {cause}{advice}")
        if is_lost(entry, reply):
            lost[case.name] = reply.answer["crashes"]
        else:
            entries.append(answered(_with_data(entry, case, datasets), reply))
            answered_cases.append(case if case.departure else replace(case, expected=reply.answer))
    # Cases that were lost must not vanish from the user's own file.
    replaces_cases = output is not None and Path(output).resolve() == Path(file).resolve()
    if output is not None and entries and not (lost and replaces_cases):
        about = {"language": original_of(call).language, "source": sourced(document, replies, lost)}
        write_fixture(output, document | about | {"datasets": datasets, "cases": entries})
    outcomes = {case.name: check(case) for case in recorded(answered_cases)}
    return Comparison([outcomes.get(case.name) or _lost(case, lost[case.name]) for case in cases])


def _lost(case: Case, cause: str) -> Outcome:
    return Outcome(case, "error", Difference("the original", "an answer", cause))


def _with_data(entry: Document, case: Case, datasets: Document) -> Document:
    """Move what was read from files among the datasets, so that the fixture needs no others."""
    args = by_key(entry["args"])
    for key, value in args.items():
        if is_file(value):
            name = " ".join(map(str, value.values()))
            datasets[name], args[key] = case.args[key], {"dataset": name}
        elif isinstance(value, dict) and is_file(datasets.get(str(value.get("dataset")))):
            datasets[str(value["dataset"])] = case.args[key]
        elif isinstance(value, list) and any(map(is_file, value)):
            args[key] = case.args[key]
    return entry | {"args": list(args.values()) if isinstance(entry["args"], list) else args}
