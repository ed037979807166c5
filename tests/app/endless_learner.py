"""A learner that works until it is cancelled, and a criterion with a parameter."""

import time
from pathlib import Path

from ported.plugin import Learner, Parameter, grow_tree


class Endless(Learner):
    name, help = "Endless", "Never ends."
    parameters = (
        Parameter("max_depth", "integer", 1, "Its depth.", option="max-depth"),
        Parameter("trace", "other", None, "A file to make once it has been stopped."),
    )

    def fit(self, rows, settings, hooks=None):
        try:
            while True:
                grow_tree(rows, "gini", settings["max_depth"], hooks)
                time.sleep(0.05)
        finally:
            if settings["trace"]:
                Path(settings["trace"]).touch()


def powered(p, power=2.0):
    return 1 - (p**power).sum(axis=1)


def ported_learners():
    return [Endless()]


def ported_criteria():
    return [powered]
