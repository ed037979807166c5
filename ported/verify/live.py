"""Live runs: seeded random cases, put to both the running original and the port."""

import re
import time
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ported._base.errors import InputError
from ported._base.plain import plain
from ported.registry import registry
from ported.verify.call import Args, FixtureCall
from ported.verify.fixtures import Case, find_call, matches
from ported.verify.interpreters import MissingOriginal, Reply, Settings, ask, original_of
from ported.verify.recording import answered, provenance, version_for, write_fixture
from ported.verify.runner import Outcome, check
from ported.verify.tolerance import Tolerance

_MOST_DETOURS = 6
_SHRINK_SECONDS = 30


@dataclass(frozen=True)
class Trial:
    """A case as it was put to the original, the reply, and the verdict on the port."""

    args: Args
    reply: Reply
    outcome: Outcome


@dataclass
class LiveRun:
    """The outcomes of a live run, and the originals that could not take part."""

    trials: list[Trial] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)

    @property
    def outcomes(self) -> list[Outcome]:
        return [trial.outcome for trial in self.trials]

    def save_disagreements(self, path: str) -> None:
        """Write the cases that do not hold as a fixture. There must be some."""
        failed = [trial for trial in self.trials if not trial.outcome.holds]
        entries = [
            answered(
                {"name": t.outcome.case.name, "call": t.outcome.case.call.name, "args": t.args},
                t.reply,
            )
            for t in failed
        ]
        version = max(version_for(trial.outcome.case.call) for trial in failed)
        source = provenance([trial.reply for trial in failed])
        write_fixture(path, {"version": version, "source": source, "cases": entries})


def run_live(
    count: int,
    seed: int = 0,
    calls: Sequence[str] = (),
    names: Sequence[str] = (),
    settings: Settings | None = None,
) -> LiveRun:
    """Try `count` cases per call. An absent original is skipped, unless `calls` asks for it."""
    settings = settings or Settings()
    groups: dict[str, list[Case]] = {}
    for entry in registry().entries("fixture call"):
        call = find_call(entry.name)
        if call.generate and call.original and matches(call.name, calls):
            cases = [c for c in _cases(call, count, seed) if matches(c.name, names)]
            groups.setdefault(call.original.package or call.name, []).extend(cases)
    run = LiveRun()
    for cases in groups.values():
        try:
            run.trials += _judge(cases, settings)
        except MissingOriginal as error:
            if calls:
                raise
            original = original_of(cases[0].call)
            run.skipped.append(f"{original.package or original.function}: {error}")
    if not run.trials:
        raise InputError("no live case could run: " + ("; ".join(run.skipped) or "none matches"))
    deadline = time.monotonic() + _SHRINK_SECONDS
    run.trials = [t if t.outcome.holds else _shrunk(t, settings, deadline) for t in run.trials]
    return run


def _cases(call: FixtureCall, count: int, seed: int) -> Iterator[Case]:
    assert call.generate
    tolerance = Tolerance() if version_for(call) > 1 else None
    language = original_of(call).language
    for number in range(1, count + 1):
        rng = np.random.default_rng([seed, zlib.crc32(call.name.encode()), number])
        name, args = f"{call.name}-{seed}-{number}", plain(call.generate(rng))
        yield Case("live", name, call, args, {}, tolerance=tolerance, language=language)


def _judge(cases: list[Case], settings: Settings, detours: int = _MOST_DETOURS) -> list[Trial]:
    """Run both sides. An excuse stands only if the two sides agree on its detour."""
    trials = []
    for case, reply in zip(cases, ask([(c.call, c.args) for c in cases], settings), strict=True):
        outcome = check(replace(case, args=case.args | reply.added_args, expected=reply.answer))
        trials.append(Trial(case.args, reply, outcome))
    pending: dict[int, Case] = {}
    for at, trial in enumerate(trials):
        why = trial.outcome.explanation
        if why is None or why.cause not in ("departure", "not promised"):
            continue
        if why.detour is None or detours:
            trials[at] = replace(trial, outcome=replace(trial.outcome, status=why.cause))
        if why.detour is not None and detours:
            pending[at] = replace(cases[at], args=why.detour)
    if pending:
        for at, detour in zip(
            pending, _judge([*pending.values()], settings, detours - 1), strict=True
        ):
            if not detour.outcome.holds:
                trials[at] = detour
    return trials


def _shrunk(trial: Trial, settings: Settings, deadline: float) -> Trial:
    """Drop rows and columns while the case still fails in the same way, and time remains."""

    def symptom(each: Trial) -> tuple[object, ...]:
        # The key alone: positions within it move as rows are dropped.
        difference = each.outcome.difference
        key = difference and re.split("[(.]", difference.place)[0]
        return each.outcome.status, list(each.reply.answer)[:1], key

    while time.monotonic() < deadline:
        cases = [replace(trial.outcome.case, args=args) for args in _smaller(trial.args)]
        alike = [each for each in _judge(cases, settings) if symptom(each) == symptom(trial)]
        if not alike:
            break
        trial = min(alike, key=lambda each: len(repr(each.args)))
    return trial


def _smaller(args: Args) -> Iterator[Args]:
    """Yield the arguments with a stretch cut from all lists of one length, so rows stay whole."""
    for length in sorted(set(_lengths(args)) - {0, 1}):
        for step in {max(1, length // parts) for parts in (2, 4, 10)}:
            for start in range(0, length, step):
                yield _cut(args, length, start, start + step)


def _lengths(value: Any) -> Iterator[int]:
    if isinstance(value, list):
        yield len(value)
    if isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _lengths(item)


def _cut(value: Any, length: int, start: int, stop: int) -> Any:
    if isinstance(value, dict):
        return {key: _cut(item, length, start, stop) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    kept = value[:start] + value[stop:] if len(value) == length else value
    return [_cut(item, length, start, stop) for item in kept]
