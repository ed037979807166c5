"""All that decides a result, so that it can be computed, compared, and written as code."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ported.learning.learner import Learner, find_learner
from ported.learning.watching import Progress
from ported.model.model import Model
from ported.workflow.chosen_data import Data
from ported.workflow.cross_validation import Validation, cross_validate
from ported.workflow.fitting import fit
from ported.workflow.tuning import tune
from ported.workflow.tuning_report import Tuning


@dataclass(frozen=True, eq=False)
class Recipe:
    """How to fit, cross-validate or tune. Its values are such as text can spell."""

    data: Data = field(repr=False)
    learner_name: str
    given: dict[str, Any] = field(default_factory=dict)
    """The learner's settings, without the criterion's parameters."""
    criterion_values: dict[str, Any] = field(default_factory=dict)
    folds: int | None = None
    seed: int = 0
    grid: dict[str, str] = field(default_factory=dict)
    measure: str = "accuracy"
    outer_folds: int | None = None

    def __eq__(self, other: object) -> bool:
        # By their text, since a leaf of 1 row is not one of 1.0 of the rows.
        return isinstance(other, Recipe) and self.data is other.data and repr(self) == repr(other)

    @property
    def learner(self) -> Learner:
        return find_learner(self.learner_name)

    def named_settings(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """Return the settings that have names, and the shared options that stand for the rest."""
        if not self.criterion_values:
            return self.given, {}
        if holder := self.learner.parameter_of("criterion parameters"):
            return self.given | {holder: self.criterion_values}, {}
        named, chooser = dict(self.given), str(self.learner.parameter_of("criterion"))
        criterion = named.pop(chooser, self.learner.defaults[chooser])
        return named, {"criterion": criterion, "param": self.criterion_values}

    def settings(self) -> dict[str, Any]:
        """Return the settings as `ported fit` gives them to the learner."""
        named, options = self.named_settings()
        return self.learner.from_options(options) | named

    def fit(self, progress: Progress | None = None) -> Model:
        return fit(self.data.roles, self.learner, self.settings(), progress=progress)

    def cross_validate(self, progress: Progress | None = None) -> Validation:
        given = self.data.roles, self.learner, self.settings()
        return cross_validate(*given, **self.validation_arguments(), progress=progress)

    def tune(self, progress: Progress | None = None) -> Tuning:
        given = self.data.roles, self.learner, self.settings(), self.grid
        return tune(*given, **self.validation_arguments(), progress=progress)

    def validation_arguments(self) -> dict[str, Any]:
        """Return the keyword arguments of `tune` or, without a grid, of `cross_validate`."""
        search = {"measure": self.measure, "outer_folds": self.outer_folds} if self.grid else {}
        arguments = {"folds": self.folds, "seed": self.seed, **search} if self.folds else {}
        return {name: value for name, value in arguments.items() if value is not None}
