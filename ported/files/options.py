"""What a caller can say about a file that is ambiguous."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

from ported._base.errors import InputError

Item = TypeVar("Item")


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `read_table`. None leaves the choice to the reader."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    heading: bool | None = None
    text_columns: tuple[str, ...] = ()
    is_used: Callable[[str], bool] | None = None
    """For a caller that picks columns itself. Others may have stray words, and any be absent."""

    def __post_init__(self) -> None:
        if not isinstance(self.encoding, str | None):
            raise InputError(f"encoding must be a name such as 'cp1250', not {self.encoding!r}")
        for name, choices in [
            ("separator", ("\t", ";", ",", "|", " ")),
            ("decimal", (".", ",")),
            ("heading", (True, False)),
        ]:
            value = getattr(self, name)
            if not isinstance(value, str | bool | None) or value not in (None, *choices):
                raise InputError(f"{name} must be one of {choices}, not {value!r}")


def choose(kind: str, tables: dict[str, Item], variable: str | None) -> Item:
    """Return the table that `variable` names, or the only one; otherwise list them."""
    if not tables:
        raise InputError("it holds no table")
    if variable is None and len(tables) == 1:
        return next(iter(tables.values()))
    if variable in tables:
        return tables[variable]
    trouble = f"several {kind}s could be meant" if variable is None else f"no table {variable!r}"
    raise InputError(f"{trouble}; set variable to one of {listed(tables)}")


def listed(names: Iterable[str]) -> str:
    """Quote names for a message."""
    return ", ".join(map(repr, names))
