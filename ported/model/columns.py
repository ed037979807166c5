"""What a model knows of each input column."""

from dataclasses import dataclass
from typing import Any

TIME_KINDS = ("date", "datetime", "time")
"""Counted as R counts them: days since 1970, seconds since 1970 in UTC, and seconds."""

DATE_ORDERS = ("dmy", "mdy", "ymd")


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
