"""What every IRootLab object shares: settings that are checked by name, and copying."""

import inspect
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, Self, dataclass_transform

from ported._base.checks import number
from ported._base.errors import unknown_name


@dataclass_transform(eq_default=False, field_specifiers=(field,))
class Settings:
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
        """Return a copy with these attributes changed. Assigning to it leaves this one alone."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        for name, value in vars(self).items():
            # What is private is never changed, and so can be shared.
            if isinstance(value, _CHANGEABLE) and name not in changes and name[0] != "_":
                vars(twin)[name] = _copied(value)
        for name, value in changes.items():
            setattr(twin, name, value)
        return twin

    def is_on(self, flag: str) -> bool:
        """Tell whether the setting of this name is other than 0."""
        return number(getattr(self, flag), flag) != 0

    def __repr__(self) -> str:
        shown = (f"{name}={getattr(self, name)!r}" for name in setting_names(type(self)))
        return f"{type(self).__name__}({', '.join(shown)})"


_CHANGEABLE = (list, Settings)


def setting_names(kind: Any) -> tuple[str, ...]:
    """Return the names of a class's settings."""
    return tuple(each.name for each in fields(kind) if each.init)


def _refuse_name(kind: type[Settings], name: str) -> None:
    # A user's subclass may keep attributes of its own.
    if kind.__module__.startswith("ported."):
        raise unknown_name(f"{kind.__name__} setting", name, setting_names(kind))


def _copied(value: Any) -> Any:
    if isinstance(value, list):
        holds_objects = value and not isinstance(value[0], str)
        return list(map(_copied, value)) if holds_objects else value.copy()
    return value.copy() if isinstance(value, Settings) else value
