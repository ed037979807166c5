"""What every IRootLab object shares: settings that are checked by name, and copying."""

import inspect
from copy import deepcopy
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self, dataclass_transform

import numpy as np

from ported._base.checks import number
from ported._base.errors import unknown_name


@dataclass_transform(eq_default=False, field_specifiers=(field,))
class MatlabObject:
    """A subclass's annotated attributes are its constructor's arguments, and can be assigned.

    A field with `init=False` is no setting, but something that the object learns or records.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        if inspect.get_annotations(cls):
            dataclass(eq=False, repr=False)(cls)

    def __new__(cls, *_: Any, **settings: Any) -> Self:
        for name in settings:
            if name not in setting_names(cls):
                _refuse_name(cls, name)
        return super().__new__(cls)

    def __setattr__(self, name: str, value: Any) -> None:
        if name not in self.__dataclass_fields__:
            _refuse_name(type(self), name)
        super().__setattr__(name, value)

    def copy(self, **changes: Any) -> Self:
        """Return a copy with these attributes changed. Changing it leaves this one alone."""
        twin = object.__new__(type(self))
        own = vars(twin)
        own.update(vars(self))
        for name, value in own.items():
            # What is private is never changed, and so can be shared.
            if not (value is None or name in changes or name[0] == "_"):
                own[name] = copied(value)
        for name, value in changes.items():
            setattr(twin, name, value)
        return twin

    def is_on(self, flag: str) -> bool:
        """Tell whether the setting of this name is other than 0."""
        return number(getattr(self, flag), flag) != 0

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in setting_names(type(self)))
        return f"{type(self).__name__}({', '.join(shown)})"


def setting_names(kind: Any) -> tuple[str, ...]:
    """Return the names of a class's settings."""
    return tuple(each.name for each in fields(kind) if each.init)


def _refuse_name(kind: type[MatlabObject], name: str) -> None:
    # A user's subclass may keep attributes of its own.
    if kind.__module__.startswith("ported."):
        raise unknown_name(f"{kind.__name__} setting", name, setting_names(kind))


def copied(value: Any) -> Any:
    """Return a copy of what training or a user might change in place."""
    if isinstance(value, list) and value and not isinstance(value[0], str):
        return list(map(copied, value))
    if isinstance(value, (list, dict, np.ndarray, MatlabObject)):
        return value.copy()
    return deepcopy(value) if hasattr(value, "fit") or hasattr(value, "train") else value
