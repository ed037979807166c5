"""Running one case. The command line, pytest and live runs all come through here."""

import inspect
import io
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from ported._base.errors import InputError, PluginError
from ported._base.plain import plain
from ported._base.text import printable
from ported.verify.call import Answer, Args, Explanation, FixtureCall, FixtureError, refused
from ported.verify.fixtures import Case
from ported.verify.functions import Port
from ported.verify.notation import fields_of
from ported.verify.parts import sizes_of
from ported.verify.plain_agreement import Difference, compare
from ported.verify.results import results_by_key
from ported.verify.slips import miscounted_outputs
from ported.verify.tolerance import Tolerance
from ported.verify.typed_agreement import Agreement, Mismatch, WorstErrors

Status = Literal["agrees", "departure", "not promised", "differs", "error"]
Convert = Callable[[Any], Any]


@dataclass(frozen=True)
class Outcome:
    """What became of a case."""

    case: Case
    status: Status
    difference: Difference | None = None
    explanation: Explanation | None = None
    seconds: float = 0.0
    mismatches: tuple[Mismatch, ...] = ()
    """In version 2, one for each key that differs. The first is the `difference`."""
    errors: Mapping[str, WorstErrors] = field(default_factory=dict)
    """In version 2, the worst errors of each key that holds numbers."""

    @property
    def holds(self) -> bool:
        return self.status not in ("differs", "error")

    @property
    def heading(self) -> str:
        return f"{self.case.file}: {self.case.name} ({self.case.call.name}): {self.status}"

    def __str__(self) -> str:
        lines = [self.heading]
        for difference in self.mismatches or filter(None, [self.difference]):
            lines += lines_of(difference)
        if self.explanation:
            lines.append(f"  cause     {self.explanation.cause}: {self.explanation.text}")
        # A fixture's text must not be able to steer the terminal, or break an XML report.
        return "\n".join(map(printable, lines))


def lines_of(difference: Difference) -> list[str]:
    """Return the place, both values, and the likely slip."""
    slip = difference.slip if isinstance(difference, Mismatch) else None
    rows = {"at": difference.place, "expected": difference.expected, "got": difference.actual}
    return [f"  {label:10}{text}" for label, text in (rows | {"likely": slip}).items() if text]


def run_port(
    call: FixtureCall, args: Args, wanted: Collection[str] = (), convert: Convert = plain
) -> Answer:
    """Return the port's results, as plain data unless told otherwise, or let it raise."""
    try:
        inspect.signature(call.run).bind(**args)
    except TypeError as error:
        raise FixtureError(f"args of {call.name}: {error}") from None
    with redirect_stdout(io.StringIO()):
        if isinstance(call.run, Port):
            return call.run(**args)
        results = call.run(**plain(args))
        if not isinstance(results, Mapping):
            raise PluginError(f"{call.name} must return a dict, not {type(results).__name__}")
        return {
            key: convert(value() if callable(value) else value)
            for key, value in results.items()
            if key in wanted or not callable(value)
        }


def answer(
    call: FixtureCall, args: Args, wanted: Collection[str] = (), convert: Convert = plain
) -> Answer:
    """Return the port's answer. Only an `InputError` about the input counts as `raises`."""
    try:
        return run_port(call, args, wanted, convert)
    except Exception as error:
        if isinstance(error, InputError) and not isinstance(error, FixtureError | PluginError):
            return {"raises": str(error)}
        is_named = isinstance(call.run, Port)
        return {"crashes": str(error) if is_named else f"{type(error).__name__}: {error}"}


def check(case: Case) -> Outcome:
    """Run a case on the port, and explain any difference from what it expects."""
    start = time.perf_counter()
    usual = case.call.tolerance(case.args) if case.call.tolerance else None
    tolerance = case.tolerance
    if case.call.original and case.call.original.is_bundled and tolerance == Tolerance():
        tolerance = None  # Ported's own calls keep the fixed rule unless a fixture sets another.
    actual = answer(case.call, case.args, case.expected, plain if tolerance is None else _as_it_is)
    if tolerance is None or refused(case.expected) or refused(actual):
        outcome = Outcome(case, "differs", compare(case.expected, actual, usual))
    else:
        outcome = _typed_outcome(case, actual, tolerance.over(usual or Tolerance()))
    outcome = replace(outcome, seconds=time.perf_counter() - start)
    if outcome.difference is None:
        return replace(outcome, status="departure" if case.departure else "agrees")
    if "crashes" in actual:
        return replace(outcome, status="error")
    if isinstance(case.call.run, Port):
        return outcome
    return replace(outcome, explanation=_explain(case, plain(actual)))


def _as_it_is(value: Any) -> Any:
    return value


def _typed_outcome(case: Case, actual: Answer, tolerance: Tolerance) -> Outcome:
    found = Agreement(case.language == "matlab", _sizes(case.args))
    try:
        results = results_by_key(case.expected, actual, found.is_matlab)
    except (FixtureError, RecursionError) as error:
        return Outcome(case, "error", Difference("the results", "data", str(error)))
    found.add(fields_of(case.expected, ""), results, tolerance)
    mismatches = tuple(found.mismatches.values())
    if found.is_matlab and (slip := miscounted_outputs(case.expected, actual.get("value"))):
        mismatches = tuple(replace(each, slip=each.slip or slip) for each in mismatches)
    first = mismatches[0] if mismatches else None
    return Outcome(case, "differs", first, mismatches=mismatches, errors=found.errors)


def _sizes(args: Args) -> set[int]:
    with suppress(FixtureError):  # A plugin's arguments may be any data.
        return set(sizes_of(fields_of(args, "")))
    return set()


def _explain(case: Case, actual: Answer) -> Explanation:
    if case.departure and case.original and compare(case.original, actual) is None:
        return Explanation("real difference", f"the port repeats the fault {case.departure}")
    # `expect` may hold anything at all. If it defeats the explainer, the difference stands as is.
    with suppress(Exception), redirect_stdout(io.StringIO()):
        explain = None if case.departure else case.call.explain
        if explain and (explanation := explain(plain(case.args), case.expected, actual)):
            return explanation
    return Explanation("real difference", "no tie or named departure accounts for it")
