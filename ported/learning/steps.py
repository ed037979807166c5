"""Learners that ask a person, one question at a time, and asking at a prompt."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Protocol, TextIO

from ported._base.errors import InputError
from ported.learning.learner import Learner
from ported.learning.parameters import Parameter
from ported.learning.training import Training
from ported.model.model import Model

BEST = "best"
"""The answer that takes the first offer, here and at every later question."""

CHOICES = Parameter(
    "choices", "other", BEST, f"The answers, from 1; {BEST} takes the first offer from there on."
)


class Question(Protocol):
    """What a learner asks. Its `str` is what a prompt shows."""

    @property
    def answers(self) -> tuple[int, ...]:
        """The answers that led here."""

    @property
    def offers(self) -> Sequence[Any]:
        """What may be chosen, by its place from 1."""


class SteppingLearner(Learner):
    """A learner that a person steers. It has the parameter `CHOICES`, for fits that cannot ask."""

    def step(
        self, rows: Training, given: Mapping[str, Any], answers: Sequence[Any] = ()
    ) -> Question | Model:
        """Return the question that follows these answers, or the tree if none does.

        Nothing is kept between calls: to undo, drop the last answer.
        """
        raise NotImplementedError


def each_answer(answers: Any) -> Iterator[Any]:
    """Go through the answers. Only `BEST` may stand alone."""
    if isinstance(answers, str) and answers == BEST:
        return iter([BEST])
    if isinstance(answers, str | Mapping) or not isinstance(answers, Iterable):
        raise InputError(f"choices must be a list of answers, or {BEST!r}, not {answers!r}")
    return iter(answers)


def prompt(
    step: Callable[[Sequence[Any]], Question | Model],
    answers: Sequence[Any],
    screen: TextIO,
    resuming: Callable[[Sequence[int]], str],
) -> Model:
    """Ask until the tree is done. `resuming` tells how to go on from some answers later."""
    while not isinstance(question := step(answers), Model):
        print(f"\n{question}\n", file=screen)
        try:
            answers = _next_answers(question, screen)
        except (EOFError, KeyboardInterrupt):
            print(file=screen)
            if not question.answers:
                raise InputError("stopped with no answers so far; choices can give them") from None
            raise InputError(f"stopped; to go on from here, {resuming(question.answers)}") from None
    return question


def _next_answers(question: Question, screen: TextIO) -> Sequence[Any]:
    count, earlier = len(question.offers), question.answers
    others = "u to undo, " * bool(earlier) + "b for the best from here on"
    while True:
        print(f"Which split (1-{count}; {others})? ", end="", file=screen, flush=True)
        typed = input().strip().lower()
        if typed in map(str, range(1, count + 1)):
            return [*earlier, int(typed)]
        if typed in ("b", BEST):
            return [*earlier, BEST]
        if typed not in ("u", "undo"):
            print(f"{typed!r:.40} is no offer: type a number from 1 to {count}.", file=screen)
        elif earlier:
            return earlier[:-1]
        else:
            print("There is no answer to undo.", file=screen)
