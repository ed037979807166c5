"""What a model knows of each input column."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from ported._base.text import label_text

TIME_KINDS = ("date", "datetime", "time")
"""Counted as R counts them: days since 1970, seconds since 1970, and seconds."""

DATE_ORDERS = ("dmy", "mdy", "ymd")

_EPOCH = datetime(1970, 1, 1)


@dataclass(frozen=True)
class Column:
    """An input column. A categorical one has `levels`, which the tree's level codes index.

    A rule on an ordered column may be numeric, with a threshold between two codes.
    """

    name: str
    levels: tuple[Any, ...] | None = None
    ordered: bool = False
    time: str | None = None
    """One of `TIME_KINDS`, if the numbers stand for dates, or for times of day or durations."""
    date_order: str | None = None
    """One of `DATE_ORDERS`, if training gave the dates as text such as 31/01/2024."""
    zone: str | None = None
    """The time zone of training, if it had one. The seconds are then UTC's."""

    @property
    def is_number(self) -> bool:
        """Whether the column holds plain numbers: neither labels nor times."""
        return self.levels is None and self.time is None

    def threshold_text(self, threshold: float) -> str:
        """Write a threshold in full: a number, or the latest date or time that is at most it."""
        if self.time is None:
            return label_text(threshold)
        try:
            if self.time == "date":
                return (_EPOCH + timedelta(days=threshold // 1)).date().isoformat()
            if self.time == "time":
                text = "-" * (threshold < 0) + str(timedelta(seconds=abs(threshold)))
            else:
                text = str(_EPOCH + timedelta(seconds=threshold))
        except (OverflowError, ValueError):  # Beyond the calendar, or infinite.
            return label_text(threshold)
        return (text.rstrip("0") if "." in text else text) + " UTC" * bool(self.zone)


class Columns(tuple[Column, ...]):
    """Remembers what fits and predictions ask, which is slow to find on a wide table."""

    @staticmethod
    def of(columns: tuple[Column, ...]) -> "Columns":
        return columns if isinstance(columns, Columns) else Columns(columns)

    @cached_property
    def are_numbers(self) -> bool:
        return all(column.is_number for column in self)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return tuple([column.name for column in self])

    @cached_property
    def unordered(self) -> list[int]:
        return [j for j, each in enumerate(self) if each.levels is not None and not each.ordered]
