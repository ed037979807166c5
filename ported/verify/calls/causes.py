"""What the explainers of all three originals share.

An explainer names a departure only on evidence, and with it a detour: the same case with the
trigger taken out. A live run then demands agreement there, so nothing hides behind the name.
"""

from collections.abc import Callable
from typing import Any

from ported.verify.call import Answer, Args, Explanation, FixtureCall
from ported.verify.plain_agreement import close, compare, first_difference
from ported.verify.runner import answer
from ported.verify.tolerance import Tolerance


def departure(name: str, detour: Args | None = None) -> Explanation:
    return Explanation("departure", name, detour)


def equivalent(
    name: str, run: Callable[..., Any], ours: Answer, detour: Args, within: Tolerance | None = None
) -> Explanation:
    """Name a departure whose right answer is that of `detour`, if the port does give that."""
    if compare(ours, answer(FixtureCall(name, run), detour, ours), within) is None:
        return departure(name, detour)
    return Explanation("real difference", f"the port does not give what {name} promises")


def repaired(
    name: str, right: Answer, ours: Answer, within: Tolerance | None = None
) -> Explanation | None:
    """Name a departure if the original's answer, with the fault mended, is the port's."""
    return departure(name) if compare(right, ours, within) is None else None


def without(args: Args, *names: str) -> Args:
    return {name: value for name, value in args.items() if name not in names}


def first_unlike(theirs: list[Any], ours: list[Any]) -> int | None:
    """Return the first position at which two lists differ, as far as both go."""
    pairs = enumerate(zip(theirs, ours, strict=False))
    return next((position for position, pair in pairs if first_difference(*pair)), None)


def weighed(
    place: str, measure: str, choices: list[str], scores: list[float | None], may_tie: bool = True
) -> Explanation:
    """Set the original's choice beside the port's, and judge by their scores."""
    theirs, ours = (
        choice if score is None else f"{choice} ({measure} {float(score)!r})"
        for choice, score in zip(choices, scores, strict=True)
    )
    first, second = scores
    tied = may_tie and first is not None and second is not None and close(first, second)
    return Explanation(
        "tie within rounding" if tied and first == first else "real difference",
        f"{place}: the original has {theirs}, the port {ours}",
    )
