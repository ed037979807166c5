"""Fitting any learner to a table whose columns have roles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ported.learning.learner import Learner, find_learner
from ported.model.model import Model
from ported.workflow.roles import Roles

Progress = Callable[[float], None]
"""Is told the share of the work done. It may raise, to cancel."""


@dataclass(frozen=True)
class _Watcher:
    report: Progress
    start: float
    span: float

    def ported_progress(self, share: float) -> None:
        self.report(self.start + share * self.span)


def watched(hooks: Any, progress: Progress | None, step: int = 0, steps: int = 1) -> list[Any]:
    """Return the hooks of one of several fits, with one that reports its progress."""
    listed = list(hooks) if isinstance(hooks, list | tuple) else [hooks]
    return listed if progress is None else [*listed, _Watcher(progress, step / steps, 1 / steps)]


def fit(
    data: Roles,
    learner: str | Learner | None = None,
    settings: Mapping[str, Any] | None = None,
    *,
    hooks: Any = None,
    progress: Progress | None = None,
) -> Model:
    """Fit a registered learner, by default `TreeClassifier`. `settings` have its own names."""
    learner = find_learner(learner)
    return learner.train(data.training(learner), settings or {}, watched(hooks, progress))
