"""Asking a person at the command line, for a learner that goes step by step."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ported._base.errors import InputError
from ported.cli.training import Job
from ported.learning.steps import BEST, CHOICES, SteppingLearner, each_answer, prompt


def with_answers(job: Job, cross_validates: bool) -> Job:
    """Return the job with an answer to each of its learner's questions, if it asks any."""
    if not isinstance(job.learner, SteppingLearner):
        return job
    answers = _answers(job.settings.get(CHOICES.name, []))
    if cross_validates and answers != [BEST]:
        raise InputError(
            f"answers belong to one tree, so --cv needs --set {CHOICES.name}={BEST}; "
            "judge a tree of your own choices with ported score"
        )
    if BEST not in answers:
        step = partial(job.learner.step, job.data.training(job.learner), job.settings)
        answers = prompt(step, answers, sys.stderr, _resuming).settings[CHOICES.name]
    return replace(job, settings=job.settings | {CHOICES.name: answers})


def _answers(given: object) -> list[object]:
    """Read 2, 2,1 or 2,1,best, of which `--set` makes a number, a tuple and text."""
    if isinstance(given, str):
        return [int(each) if each.isdecimal() else each for each in given.replace(",", " ").split()]
    return [given] if isinstance(given, int) else list(each_answer(given))


def _resuming(answers: Sequence[int]) -> str:
    return f"repeat the command with --set {CHOICES.name}={','.join(map(str, answers))}"
