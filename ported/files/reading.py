"""The record of how a table was read, which a model keeps so that new data are read alike."""

from dataclasses import dataclass, field, fields
from typing import Any

from ported._base.errors import InputError
from ported.model.columns import DATE_ORDERS

MOST_COLUMNS = 1_000_000
MOST_NAMES = 200


@dataclass(frozen=True)
class Reading:
    """What was decided about a file. None means that the file did not tell."""

    heading: bool | None = None
    titles: bool = False
    width: int | None = None
    """The number of columns, without a class column or annotations that the file declares."""
    names: list[str] = field(default_factory=list)
    """Those columns, if they have names of their own and are at most `MOST_NAMES`."""
    encoding: str | None = None
    decimal: str | None = None
    grouped: bool = False
    """Numbers may have thousands separators."""
    missing: list[str] = field(default_factory=list)
    date_orders: dict[str, str] = field(default_factory=dict)
    class_level: list[int] = field(default_factory=list)

    @classmethod
    def from_json(cls, record: Any) -> "Reading":
        """Check a record, which may come from anybody's model file."""
        if not isinstance(record, dict | None):
            raise InputError("the model's 'reading' must be an object")
        for key, value in (record or {}).items():
            if key not in _CHECKS or not (value is None or _CHECKS[key](value)):
                raise InputError(f"the model's 'reading' has a wrong {key!r:.40}: {value!r:.40}")
        return cls(**{key: value for key, value in (record or {}).items() if value is not None})

    def to_json(self) -> dict[str, Any]:
        """Return what differs from the defaults."""
        values = ((each.name, getattr(self, each.name)) for each in fields(self))
        return {key: value for key, value in values if value != getattr(Reading(), key)}


def _is_list_of(kind: type) -> Any:
    return lambda value: type(value) is list and all(type(each) is kind for each in value)


_CHECKS = {
    "heading": lambda value: type(value) is bool,
    "titles": lambda value: type(value) is bool,
    "width": lambda value: type(value) is int and 0 <= value <= MOST_COLUMNS,
    "names": _is_list_of(str),
    "encoding": lambda value: type(value) is str,
    "decimal": lambda value: value in (".", ","),
    "grouped": lambda value: type(value) is bool,
    "missing": _is_list_of(str),
    "date_orders": lambda value: (
        type(value) is dict and all(each in DATE_ORDERS for each in value.values())
    ),
    "class_level": _is_list_of(int),
}
