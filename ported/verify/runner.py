"""Running one case. The command line, pytest and live runs all come through here."""

import inspect
import io
import time
from collections.abc import Collection, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from typing import Literal

from ported._base.errors import InputError, PluginError
from ported.verify.call import Answer, Args, Explanation, FixtureCall, FixtureError
from ported.verify.compare import Difference, compare, plain
from ported.verify.fixtures import Case

Status = Literal["agrees", "departure", "not promised", "differs", "error"]


@dataclass(frozen=True)
class Outcome:
    """What became of a case."""

    case: Case
    status: Status
    difference: Difference | None = None
    explanation: Explanation | None = None
    seconds: float = 0.0

    @property
    def holds(self) -> bool:
        return self.status not in ("differs", "error")

    def __str__(self) -> str:
        lines = [f"{self.case.file}: {self.case.name} ({self.case.call.name}): {self.status}"]
        if self.difference:
            lines += [
                f"  at        {self.difference.place}",
                f"  expected  {self.difference.expected}",
                f"  got       {self.difference.actual}",
            ]
        if self.explanation:
            lines.append(f"  cause     {self.explanation.cause}: {self.explanation.text}")
        # A fixture's text must not be able to steer the terminal, or break an XML report.
        return "\n".join(line if line.isprintable() else ascii(line)[1:-1] for line in lines)


def run_port(call: FixtureCall, args: Args, wanted: Collection[str] = ()) -> Answer:
    """Return the port's results as plain data, or let its exception through."""
    try:
        inspect.signature(call.run).bind(**args)
    except TypeError as error:
        raise FixtureError(f"args of {call.name}: {error}") from None
    with redirect_stdout(io.StringIO()):
        results = call.run(**plain(args))
        if not isinstance(results, Mapping):
            raise PluginError(f"{call.name} must return a dict, not {type(results).__name__}")
        return {
            key: plain(value() if callable(value) else value)
            for key, value in results.items()
            if key in wanted or not callable(value)
        }


def answer(call: FixtureCall, args: Args, wanted: Collection[str] = ()) -> Answer:
    """Return the port's answer. Only an `InputError` about the input counts as `raises`."""
    try:
        return run_port(call, args, wanted)
    except Exception as error:
        if isinstance(error, InputError) and not isinstance(error, FixtureError | PluginError):
            return {"raises": str(error)}
        return {"crashes": f"{type(error).__name__}: {error}"}


def check(case: Case) -> Outcome:
    """Run a case on the port, and explain any difference from what it expects."""
    start = time.perf_counter()
    actual = answer(case.call, case.args, case.expected)
    difference = compare(case.expected, actual)
    seconds = time.perf_counter() - start
    if difference is None:
        return Outcome(case, "departure" if case.departure else "agrees", seconds=seconds)
    if "crashes" in actual:
        return Outcome(case, "error", difference, seconds=seconds)
    return Outcome(case, "differs", difference, _explain(case, actual), seconds)


def _explain(case: Case, actual: Answer) -> Explanation:
    if case.departure and case.original and compare(case.original, actual) is None:
        return Explanation("real difference", f"the port repeats the fault {case.departure}")
    # `expect` may hold anything at all. If it defeats the explainer, the difference stands as is.
    with suppress(Exception), redirect_stdout(io.StringIO()):
        explain = None if case.departure else case.call.explain
        if explain and (explanation := explain(plain(case.args), case.expected, actual)):
            return explanation
    return Explanation("real difference", "no tie or named departure accounts for it")
