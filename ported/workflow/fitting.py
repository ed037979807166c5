"""Fitting any learner to a table whose columns have roles."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ported.learning.learner import Learner, find_learner as find_learner
from ported.learning.watching import Progress, watching
from ported.model.model import Model
from ported.workflow.roles import Roles, checked_roles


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
    rows = checked_roles(data).training(learner)
    return watching(partial(learner.train, rows, settings or {}), hooks, progress)
