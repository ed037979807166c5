"""How a learner declares its parameters, for checks, options and forms."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from ported._base.checks import number, whole_number
from ported._base.errors import InputError, unknown_name

Kind = Literal[
    "integer", "number", "flag", "choice", "criterion", "criterion parameters", "cost", "other"
]
Option = Literal["criterion", "param", "max-depth", "min-leaf", "pruning", "cost", "jobs"]
"""The options that the commands share among learners."""


@dataclass(frozen=True)
class Parameter:
    """One setting. None is allowed where it is the default, or among the choices."""

    name: str
    kind: Kind
    default: Any
    help: str
    _: KW_ONLY
    least: float = -math.inf
    most: float = math.inf
    choices: tuple[Any, ...] = ()
    """For a choice, its values. For a criterion, the shapes that will do, if not all."""
    option: Option | None = None
    """The shared option that sets it. Any parameter can be given to `--set`."""

    def checked(self, value: Any) -> Any:
        """Return the value, unless its kind or range refuses it. The learner checks the rest."""
        if value is self.default:
            return value
        if self.kind == "integer":
            return whole_number(value, self.name, self.least, self.most)
        if self.kind == "number":
            read = number(value, self.name, self.least, self.most)
            return int(value) if isinstance(value, int | np.integer) else read
        if self.kind == "flag" and not isinstance(value, bool | np.bool_):
            raise InputError(f"{self.name} must be True or False, not {value!r}")
        if self.kind == "choice" and not (np.ndim(value) == 0 and value in self.choices):
            raise unknown_name(self.name, value, self.choices)
        return value
