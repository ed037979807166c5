"""A file, and its columns' roles, as a person chooses them one by one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported.files.new_data import read_for as read_for
from ported.files.tables import read_table
from ported.workflow.roles import Roles, assign_roles
from ported.workflow.saving import load_model

ROLES = ("feature", "target", "ignore", "weights", "group", "side")
KIND_OPTIONS = {"label": "text_columns", "number": "number_columns"}
"""The kinds that a column can be told to have, and the option of `read_table` that tells it."""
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

    def with_kind(self, column: str, kind: str) -> NamedFile:
        """Return the file with a column read as one of `KIND_OPTIONS`, or else as it looks."""
        options = dict(self.options)
        for each, option in KIND_OPTIONS.items():
            others = [name for name in options.pop(option, ()) if name != column]
            if names := others + [column] * (each == kind):
                options[option] = names
        return replace(self, options=options)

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


def without_role(chosen: Mapping[str, str], role: str, table: pd.DataFrame) -> dict[str, str]:
    """Return the choices after which no column has the role, not even one that the file names."""
    kept = {name: old for name, old in chosen.items() if old != role}
    return {declared: "ignore"} | kept if (declared := table.attrs.get(role)) else kept


def column_kind(column: pd.Series) -> str:
    """Say what a column holds: "number", "label", "date" or "time"."""
    kinds = {"i": "number", "u": "number", "f": "number", "M": "date", "m": "time"}
    return kinds.get(column.dtype.kind, "label")
