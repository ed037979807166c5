"""The three ways to answer the interactive learner: a prompt, a list, or a function."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ported._base.checks import whole_number
from ported._base.errors import InputError
from ported.imbtree.printing import Line, table_of

_PREVIEW_LINES = 9


@dataclass(frozen=True)
class InterOffer:
    """A split on offer. Answer with its `number`."""

    number: int
    attribute: str
    left: str
    right: str
    """The names of the two children."""
    value: float
    collapses: bool
    """Pruning would undo this split, so choosing it makes the node a leaf."""
    lines: tuple[Line, ...] = field(repr=False)

    @property
    def preview(self) -> str:
        """The subtree that would grow from this split, as `PrintTree` prints it."""
        return table_of(list(self.lines), with_decisions=False)


Expert = Callable[[Sequence[InterOffer]], int]


def expert_of(choices: Any) -> Expert:
    """Return the function that gets each answer, counted from 1."""
    if choices is None:
        return _prompt
    if not callable(choices) and (isinstance(choices, str) or not isinstance(choices, Iterable)):
        raise InputError(f"choices must be a list of answers, a function or None, not {choices!r}")
    listed = None if callable(choices) else iter(choices)

    def answer(offers: Sequence[InterOffer]) -> int:
        given = choices(offers) if listed is None else next(listed, listed)
        if listed is not None and given is listed:
            raise InputError(
                f"choices has run out, with node {offers[0].lines[0].name!r} to decide"
            )
        chosen = given.number if isinstance(given, InterOffer) else given
        return whole_number(chosen, "an answer in choices", 1, len(offers))

    return answer


def _prompt(offers: Sequence[InterOffer]) -> int:
    node = offers[0].lines[0]
    print(f"\nNode {node.number}, {node.name}: {node.count} rows, {node.label} {node.probability}")
    for offer in offers:
        print(f"\n[{offer.number}] {offer.left}  |  {offer.right}   (value {offer.value:.4g})")
        lines = offer.preview.splitlines()
        if offer.collapses:
            lines = ["pruning would undo this split, and leave the node a leaf"]
        elif len(lines) > _PREVIEW_LINES + 1:
            lines[_PREVIEW_LINES:] = [f"... and {len(lines) - _PREVIEW_LINES} more nodes"]
        print(*(f"    {line}" for line in lines), sep="\n")
    allowed = [str(offer.number) for offer in offers]
    while True:
        try:
            typed = input(f"\nWhich split (1-{len(offers)})? ").strip()
        except EOFError:
            raise InputError("the prompt has no input; give the answers as choices") from None
        if typed in allowed:
            return int(typed)
