"""All that decides a result, so that it can be computed, compared, and written as code."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported.files.new_data import read_for as read_for
from ported.files.tables import read_table
from ported.learning.learner import Learner, find_learner as find_learner
from ported.learning.watching import Progress
from ported.model.model import Model
from ported.workflow.cross_validation import Validation, cross_validate
from ported.workflow.fitting import fit
from ported.workflow.roles import Roles, assign_roles
from ported.workflow.saving import load_model
from ported.workflow.tuning import tune
from ported.workflow.tuning_report import Tuning

ROLES = ("feature", "target", "ignore", "weights", "group", "side")
_ONE_COLUMN = ("target", "weights", "group")


@dataclass(frozen=True)
class NamedFile:
    """A file, which may be a copy of the one that its owner knows by `name`."""

    path: str
    name: str
    options: Mapping[str, Any] = field(default_factory=dict)
    """The keyword arguments of `read_table` that were given."""

    def table(self, model: Any = None) -> pd.DataFrame:
        """Read it as a table or, with a model, as new data for that."""
        with self._naming():
            if model is None:
                return read_table(self.path, **self.options)
            return read_for(self.path, model, **self.options)

    def model(self) -> Any:
        """Read it as a model."""
        with self._naming():
            return load_model(self.path, **self.options)

    @contextmanager
    def _naming(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(str(error).replace(self.path, self.name)) from None


@dataclass(frozen=True, eq=False)
class Data:
    """A file's columns in their roles."""

    file: NamedFile
    arguments: dict[str, Any]
    """Those of `assign_roles` that give `roles`."""
    roles: Roles

    @staticmethod
    def of(file: NamedFile, table: pd.DataFrame, chosen: Mapping[str, str]) -> Data:
        """Give some columns one of `ROLES` each, and let `assign_roles` decide on the others."""
        named = {role: [name for name in table if chosen.get(name) == role] for role in ROLES}
        kept = named.pop("feature")
        named["labels"] = list(file.options.get("text_columns", ()))
        arguments: dict[str, Any] = {
            role: names[0] if role in _ONE_COLUMN else names
            for role, names in named.items()
            if names
        }
        if kept:
            usual: set[str] = set()
            with suppress(InputError):  # Perhaps only the kept columns are left.
                usual = set(assign_roles(table, **arguments).features)
            if not usual.issuperset(kept):
                arguments["features"] = [name for name in table if name in usual.union(kept)]
        roles = assign_roles(table, **arguments)
        return Data(file, {"target": roles.target.name} | arguments, roles)

    def role_by_column(self) -> dict[str, str]:
        """Return one of `ROLES` for each column."""
        roles = self.roles
        found = dict.fromkeys(roles.table.columns, "ignore") | dict.fromkeys(roles.side, "side")
        single = zip(_ONE_COLUMN, (roles.target, roles.weights, roles.groups), strict=True)
        found |= {column.name: role for role, column in single if column is not None}
        return found | dict.fromkeys(roles.features, "feature")


def with_role(chosen: Mapping[str, str], name: str, role: str) -> dict[str, str]:
    """Return the choices after one more. A role that only one column can have moves to this."""
    kept = {k: v for k, v in chosen.items() if not (v == role and role in _ONE_COLUMN)}
    return kept | {name: role}


def column_kind(column: pd.Series) -> str:
    """Say what a column holds: "number", "label", "date" or "time"."""
    kinds = {"i": "number", "u": "number", "f": "number", "M": "date", "m": "time"}
    return kinds.get(column.dtype.kind, "label")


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
