"""Outcomes as a table, as JSON and as JUnit XML."""

import json
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, astuple
from functools import reduce
from typing import get_args
from xml.etree import ElementTree

from ported._base.console import table
from ported._base.text import printable, shown
from ported.verify.functions import Port
from ported.verify.plain_agreement import Difference
from ported.verify.runner import Outcome, Status, lines_of
from ported.verify.typed_agreement import Mismatch, WorstErrors

_MOST_NAMED = 5
_ALWAYS_SHOWN = ("agrees", "departure", "differs")


def as_text(outcomes: Sequence[Outcome]) -> str:
    """Return the failures, the worst errors, a table of counts per call, and the verdict."""
    failed = [outcome for outcome in outcomes if not outcome.holds]
    ours = [f"{outcome}\n" for outcome in failed if not isinstance(outcome.case.call.run, Port)]
    groups = _groups([outcome for outcome in failed if isinstance(outcome.case.call.run, Port)])
    verdict = f"{len(outcomes) - len(failed)} of {len(outcomes)} cases hold"
    if all(isinstance(outcome.case.call.run, Port) for outcome in outcomes):
        refused = [each.case for each in outcomes if each.holds and "raises" in each.case.expected]
        # A mistyped argument is refused by both sides too, so the cause must be seen.
        summary = [
            *(
                shown(f"both refuse {x.name}: {x.expected['raises']}")
                for x in refused[:_MOST_NAMED]
            ),
            verdict + (f", {len(refused)} because both sides refuse" if refused else ""),
        ]
    else:
        summary = [*_counts(outcomes), verdict]
    return "\n".join([*ours, *groups, *_worst_errors(outcomes), *summary])


def _groups(failed: Sequence[Outcome]) -> Iterator[str]:
    """Yield each kind of failure once, with its first example."""
    groups: dict[tuple[object, ...], list[tuple[Outcome, Difference]]] = {}
    for outcome in failed:
        for each in outcome.mismatches or filter(None, [outcome.difference]):
            kind = (
                (each.key, each.slip) if isinstance(each, Mismatch) else (each.place, each.actual)
            )
            groups.setdefault((outcome.case.call.name, *kind), []).append((outcome, each))
    for group in groups.values():
        first, difference = group[0]
        lines = [first.heading, *lines_of(difference)]
        if others := [outcome.case.name for outcome, _ in group[1:]]:
            more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
            lines.append(f"  likewise  {', '.join(others[:_MOST_NAMED])}{more}")
        yield "\n".join(map(printable, lines)) + "\n"


def _worst_errors(outcomes: Sequence[Outcome]) -> list[str]:
    several = len({outcome.case.call.name for outcome in outcomes}) > 1
    by_key: dict[str, list[tuple[WorstErrors, str]]] = {}
    for outcome in outcomes:
        for key, error in outcome.errors.items():
            label = f"{outcome.case.call.name}: {key}" if several else key
            by_key.setdefault(label, []).append((error, outcome.case.name))
    rows = [["worst error", "absolute", "relative", "ulps", "in"]]
    for key, found in by_key.items():
        worst = reduce(WorstErrors.worst, (error for error, _ in found))
        _, name = max(found, key=lambda each: (each[0].relative, each[0].absolute))
        rows.append([key, *(f"{x:.2g}" for x in astuple(worst)), name if worst.absolute else ""])
    return _table(rows) if by_key else []


def _counts(outcomes: Sequence[Outcome]) -> list[str]:
    counts = Counter((outcome.case.call.name, outcome.status) for outcome in outcomes)
    seen = {status for _, status in counts}
    statuses = [each for each in get_args(Status) if each in _ALWAYS_SHOWN or each in seen]
    totals = Counter(outcome.case.call.name for outcome in outcomes)
    rows = [[call, str(n), *(str(counts[call, s]) for s in statuses)] for call, n in totals.items()]
    return _table([["call", "cases", *statuses], *rows])


def _table(rows: list[list[str]]) -> list[str]:
    return [printable(line.rstrip()) for line in table(zip(*rows, strict=True))]


def as_json(outcomes: Sequence[Outcome]) -> str:
    """Return the counts and every case."""
    cases = [
        {
            "file": outcome.case.file,
            "name": outcome.case.name,
            "call": outcome.case.call.name,
            "holds": outcome.holds,
            "status": outcome.status,
            "departure": outcome.case.departure,
            "difference": outcome.difference and asdict(outcome.difference),
            "mismatches": [asdict(each) for each in outcome.mismatches],
            "errors": {
                key: {name: x if math.isfinite(x) else None for name, x in asdict(error).items()}
                for key, error in outcome.errors.items()
            },
            "cause": outcome.explanation and outcome.explanation.cause,
            "explanation": outcome.explanation and outcome.explanation.text,
            "seconds": round(outcome.seconds, 6),
        }
        for outcome in outcomes
    ]
    counts = Counter(outcome.status for outcome in outcomes)
    holds = all(outcome.holds for outcome in outcomes)
    return json.dumps({"holds": holds, "counts": counts, "cases": cases}, indent=1) + "\n"


def as_junit(outcomes: Sequence[Outcome]) -> str:
    """Return one test suite, with a test case per case."""
    counts = Counter(outcome.status for outcome in outcomes)
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root,
        "testsuite",
        name="ported verify",
        tests=str(len(outcomes)),
        failures=str(counts["differs"]),
        errors=str(counts["error"]),
    )
    for outcome in outcomes:
        case = outcome.case
        test = ElementTree.SubElement(
            suite, "testcase", classname=case.call.name, name=case.name, file=case.file
        )
        test.set("time", f"{outcome.seconds:.6f}")
        if not outcome.holds:
            tag = "error" if outcome.status == "error" else "failure"
            ElementTree.SubElement(test, tag, message=outcome.status).text = str(outcome)
    ElementTree.indent(root)
    return ElementTree.tostring(root, "unicode") + "\n"
