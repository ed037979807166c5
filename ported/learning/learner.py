"""What a learner is, and finding one. The commands, the estimators and the app know no other."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ported._base.errors import InputError, PluginError, unknown_name
from ported.learning.parameters import Kind, Parameter
from ported.learning.training import Target, Training
from ported.model.model import Model
from ported.registry import registry

if TYPE_CHECKING:
    from ported.learning.prunings import Prunings

DEFAULT_LEARNER = "TreeClassifier"


class Learner:
    """Subclass this, and return an instance from the hook `ported_learners`."""

    name: str = ""
    help: str = ""
    parameters: Sequence[Parameter] = ()
    takes_weights: bool = True
    takes_sparse: bool = False
    """Whether `rows.X` may be a `SparseMatrix`. Otherwise it is made dense."""
    estimator: str = "ported.sklearn:LearnerClassifier"
    """Where its scikit-learn estimator is, written as an entry point is."""
    text_order: Callable[[str], Any] | None = None
    """A key to sort a text column's levels by. With one, text is never read as numbers or dates."""

    def __init_subclass__(cls) -> None:
        if "fit" in vars(cls) and "growth_key" not in vars(cls):  # Its trees are not its parent's.
            cls.growth_key = Learner.growth_key  # type: ignore[method-assign]

    def fit(self, rows: Training, settings: Mapping[str, Any], hooks: Any = None) -> Model:
        """Return `rows.model(self.name, tree)`. `settings` has every parameter, checked."""
        raise NotImplementedError

    def growth_key(self, settings: Mapping[str, Any]) -> Any:
        """Return what decides how the tree grows, or None to have these settings fitted alone.

        A search gives settings with equal keys to `fit_many` together.
        """
        return None

    def fit_many(self, rows: Training, many: Sequence[Mapping[str, Any]], hooks: Any) -> Prunings:
        """Grow one tree, and mark in it the tree that `fit` gives for each of the settings.

        `hooks` only watch the progress.
        """
        raise NotImplementedError

    def own_folds(self, target: Any, count: int, seed: int) -> tuple[Any, str] | None:
        """Return each row's fold as an original draws it for this factor, and say how it does."""
        return None

    def text(self, model: Model) -> str:
        """Return what `ported fit` and `ported show` print, without a final newline."""
        from ported.views.text import tree_text

        return tree_text(model)

    def python(self, model: Model) -> Any:
        """Return what `ported.load` gives for a model that no estimator saved."""
        return model

    def from_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        """Return the settings that the commands' shared options stand for."""
        by_option = {each.option: each for each in self.parameters}
        settings = {}
        for option, value in options.items():
            if (parameter := by_option.get(option)) is None:  # type: ignore[call-overload]
                if option == "jobs":
                    continue
                what = "costs" if option == "cost" else f"--{option}"
                raise InputError(f"{self.name} takes no {what}")
            if parameter.kind == "choice":
                spelt = {"none" if each is None else each: each for each in parameter.choices}
                if value not in spelt:
                    raise unknown_name(f"--{option}", value, spelt)
                value = spelt[value]
            settings[parameter.name] = value
        return settings

    @cached_property
    def defaults(self) -> dict[str, Any]:
        return {each.name: each.default for each in self.parameters}

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Return a value for every parameter: the one given, checked, or else its default."""
        for name in given.keys() - self.defaults.keys():
            raise unknown_name(f"parameter of {self.name}", name, self.defaults)
        return {p.name: p.checked(given.get(p.name, p.default)) for p in self.parameters}

    def settings_of(self, model: Model) -> dict[str, Any]:
        """Return those of a model's saved settings that are this learner's parameters."""
        return {name: value for name, value in model.settings.items() if name in self.defaults}

    def parameter_of(self, kind: Kind) -> str | None:
        """Return the name of the parameter of this kind, if there is one."""
        return next((each.name for each in self.parameters if each.kind == kind), None)

    def cost_of(self, settings: Mapping[str, Any]) -> Any:
        """Return the costs among these settings, if there are any."""
        return settings.get(self.parameter_of("cost") or "")

    def training(self, features: Any, target: Target, **fields: Any) -> Training:
        """Return a data frame as the rows to learn from. `fields` are those of `Training`."""
        from ported.model.frames import training_matrix

        typed = training_matrix(features, self.text_order, self.text_order is not None)
        return Training(*typed, target, **fields)

    def train(self, rows: Training, given: Mapping[str, Any], hooks: Any = None) -> Model:
        """Check the settings, and fit. This is the call that everything outside a learner makes."""
        model = self.fit(self._fitting(rows), self.settings(given), hooks)
        if not isinstance(model, Model):
            raise PluginError(f"learner {self.name!r} must return a Model, not {model!r:.60}")
        return model

    def train_many(self, rows: Training, many: Sequence[Mapping[str, Any]], hooks: Any) -> Prunings:
        """Fit one setting, or several checked ones that have one `growth_key`."""
        from ported.learning.prunings import Prunings

        if len(many) == 1:
            return Prunings.whole(self.train(rows, many[0], hooks))
        return self.fit_many(self._fitting(rows), many, hooks)

    def _fitting(self, rows: Training) -> Training:
        if rows.weights is not None and not self.takes_weights:
            raise InputError(f"{self.name} takes no weights")
        if self.takes_sparse or isinstance(rows.X, np.ndarray):
            return rows
        from ported.model.matrices import dense

        return replace(rows, X=dense(rows.X, f"for {self.name}"))


def find_learner(given: str | Learner | None = None) -> Learner:
    """Return the learner of this name; for None, the one without quirks."""
    found = given or DEFAULT_LEARNER
    if isinstance(found, str):
        found = registry().find("learner", found)
    if not isinstance(found, Learner):
        raise PluginError(f"learner {given!r:.60} must be an instance of ported.plugin.Learner")
    return found


def learners() -> list[Learner]:
    """Return every installed learner, the default first."""
    found = [e.value for e in registry().entries("learner") if isinstance(e.value, Learner)]
    return sorted(found, key=lambda each: each.name != DEFAULT_LEARNER)


def learner_of(model: Model) -> Learner:
    """Return the learner that fitted a model or, where it is not installed, one that shows it."""
    return next((each for each in learners() if each.name == model.kind), Learner())
