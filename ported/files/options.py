"""What a caller can say about a file that is ambiguous."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any, TypeVar

from ported._base.errors import InputError
from ported.files.reading import Reading
from ported.model.columns import DATE_ORDERS

if TYPE_CHECKING:
    from ported.files.trained import Trained

Item = TypeVar("Item")

SEPARATORS = tuple("\t;,| ")

_UNKNOWN = Reading()


def _option(help: str, choices: tuple[Any, ...] = (), repeats: bool = False) -> Any:
    return field(default=() if repeats else None, metadata={"help": help, "choices": choices})


@dataclass(frozen=True)
class Options:
    """The keyword arguments of `read_table`. None leaves the choice to the reader."""

    encoding: str | None = _option("A text file's encoding, such as cp1250.")
    separator: str | None = _option("Between cells: , ; | tab or space.", SEPARATORS)
    decimal: str | None = _option("The decimal mark: . or ,", (".", ","))
    heading: bool | None = _option("Whether columns have names.", (True, False))
    date_order: str | None = _option("How to read a date such as 01/02/2024.", DATE_ORDERS)
    missing: tuple[str, ...] = _option("A further mark of a missing value.", repeats=True)
    text_columns: tuple[str, ...] = _option("A column of labels, not of numbers.", repeats=True)
    number_columns: tuple[str, ...] = _option("A column of numbers, not of codes.", repeats=True)
    class_level: tuple[str, ...] = _option(
        'Of IRootLab labels such as "B|T", the part that is the class, from 1.', repeats=True
    )

    used: tuple[str, ...] | None = None
    """The only columns that the caller needs. Others may have stray words."""
    ignored: tuple[str, ...] = ()
    trained: Trained | None = None
    """What a model expects, if these are new data for it."""

    def __post_init__(self) -> None:
        for option in USER_OPTIONS:
            name, value, choices = (
                option.name,
                getattr(self, option.name),
                option.metadata["choices"],
            )
            if option.default == ():
                object.__setattr__(self, name, _texts(value))
            elif choices and not (
                isinstance(value, str | bool | None) and value in (None, *choices)
            ):
                raise InputError(f"{name} must be one of {choices}, not {value!r}")
        if not isinstance(self.encoding, str | None):
            raise InputError(f"encoding must be a name such as 'cp1250', not {self.encoding!r}")
        for name in set(self.text_columns).intersection(self.number_columns):
            raise InputError(f"column {name!r} is in both text_columns and number_columns")

    @property
    def known(self) -> Reading:
        """How the training data were read, if these are new data."""
        return self.trained.reading if self.trained else _UNKNOWN

    def holds_labels(self, name: str) -> bool:
        """Tell whether a column is known to be labels, whatever they look like."""
        return name in (self.trained.text_levels if self.trained else self.text_columns)

    def holds_values(self, name: str) -> bool:
        """Tell whether a column is known to be numbers or times."""
        is_tested = self.trained is not None and name in self.trained.tested
        return (is_tested or name in self.number_columns) and not self.holds_labels(name)

    def keeps_spelling(self, name: str) -> bool:
        """Tell whether the column that a file calls `name` is needed as text."""
        if self.trained and (self.trained.is_nameless or self.heading is False):
            return self.trained.has_numerals  # Which column is which is not yet known.
        return self.holds_labels(name)

    def uses(self, name: str) -> bool:
        """Tell whether the caller needs this column."""
        return name not in self.ignored and (self.used is None or name in self.used)


USER_OPTIONS = tuple(option for option in fields(Options) if option.metadata)
"""For a command line or a form. Each has "help" and "choices"; a default of () means a list."""


def _texts(given: Any) -> tuple[str, ...]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        given = () if given is None else [given]
    return tuple(map(str, given))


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
