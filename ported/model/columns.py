"""What a model knows of each input column."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Column:
    """An input column. A categorical one has `levels`, which the tree's level codes index.

    A rule on an ordered column may be numeric, with a threshold between two codes.
    """

    name: str
    levels: tuple[Any, ...] | None = None
    ordered: bool = False
