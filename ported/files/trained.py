"""What a model expects of new data: where the table starts, and which column is which."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported._base.text import counted, label_text
from ported.files.cells import name_of, tidy
from ported.files.layout import Layout, Row, count_titles, find_layout, layout_at
from ported.files.names import stand_ins
from ported.files.reading import Reading
from ported.model.columns import Column
from ported.model.text_values import is_number, is_word
from ported.model.time_text import is_time

_STAND_IN = re.compile(r"V[1-9][0-9]{0,5}")


@dataclass(frozen=True)
class Trained:
    """The part of a model that a reader needs."""

    columns: Sequence[Column]
    tested: dict[str, Column] = field(default_factory=dict)
    by_position: bool = False
    target: str | None = None
    classes: Sequence[Any] = ()
    reading: Reading = field(default_factory=Reading)

    @cached_property
    def names(self) -> list[str]:
        """The features' names."""
        return [column.name for column in self.columns]

    @cached_property
    def is_nameless(self) -> bool:
        """Whether the features had only stand-ins for names."""
        unnamed = not self.reading.heading and all(map(_STAND_IN.fullmatch, self.names))
        return self.by_position or unnamed

    @cached_property
    def text_levels(self) -> dict[str, Sequence[Any]]:
        """The levels of the tested columns and of the target, where they are text."""
        levels = {name: column.levels or () for name, column in self.tested.items()}
        levels |= {} if self.target is None else {self.target: tuple(self.classes)}
        return {name: each for name, each in levels.items() if str in map(type, each)}

    @cached_property
    def has_numerals(self) -> bool:
        """Whether some labels look like numbers, so that cells must be kept as they are spelt."""
        return any(is_number(str(each)) for levels in self.text_levels.values() for each in levels)

    @cached_property
    def has_indented_labels(self) -> bool:
        """Whether a space before a cell may belong to it."""
        return any(str(each)[:1] == " " for levels in self.text_levels.values() for each in levels)

    def is_one_column(self, lines: list[str]) -> bool:
        """Whether commas or spaces in these lines are known to separate nothing."""
        if self.is_nameless:
            is_plain = len(self.names) == 1 and all(is_number(line.strip()) for line in lines)
            return is_plain and self.reading.decimal == ","
        return bool(lines) and lines[0].strip() in self.names

    def layout(self, rows: list[Row], heading: bool | None) -> Layout:
        """Find the table among tidy rows. The heading is the row that has the model's names."""
        wanted = set(map(tidy, self._wanted()))
        for top, row in enumerate(rows if wanted and heading is not False else []):
            if wanted.issubset(map(name_of, row)):
                return layout_at(rows, top, heading=True)
        if not (rows and self.is_nameless and heading is None):
            return find_layout(rows, heading)
        known = {label_text(level) for column in self.columns for level in column.levels or ()}
        known.update(map(label_text, self.classes))

        def strange(row: Row) -> list[bool]:
            return [is_word(c) and c not in known and not is_time(c) for c in row if c]

        top = count_titles(rows) if any(strange(rows[0])) else 0
        if self.reading.heading is None and not any(map(is_word, known.intersection(rows[top]))):
            return find_layout(rows, None)
        # As in training, every row is data, unless it cannot be.
        is_heading = all(strange(rows[top])) and (len(rows[top]) > 1 or not self.columns[0].levels)
        is_data = not (is_heading or self.reading.titles) and len(rows[0]) == len(rows[-1])
        return layout_at(rows, 0 if is_data else top, is_heading)

    def has_room(self, count: int) -> bool:
        """Whether training had as many columns, so that an empty last one is no stray separator."""
        return count <= len(self._training_names())

    def renamed(
        self,
        names: list[str],
        heading: bool | None,
        column: Callable[[int], Any],
        guesses: list[str],
    ) -> list[str]:
        """Return a table's names as in training.

        `heading` says whether the names are the file's own; None is for a guess that they are not.
        """
        exact = set(self.names)
        by_tidy = {} if exact.issubset(names) else {tidy(name): name for name in self.names}
        own = [name if name in exact else by_tidy.get(name, name) for name in names]
        had_no_names = self.by_position or (self.is_nameless and self.reading.width is not None)
        if heading and (not had_no_names or set(self._wanted()).issubset(own)):
            return own
        if heading is None and not self.is_nameless:
            raise InputError(
                f"it has no heading with {self._wanted()[0]!r}; set heading to false if its columns"
                " are those of training, in their order"
            )
        guesses.append("columns matched by position")
        return self._by_position(len(names), column)

    def _wanted(self) -> list[str]:
        return self.names if self.by_position or not self.tested else list(self.tested)

    def _by_position(self, count: int, column: Callable[[int], Any]) -> list[str]:
        """A table may have the columns of training, with or without the class, or the features."""
        whole = self._training_names()
        others = [name for name in whole if name != self.target]
        place = whole.index(self.target) if self.target in whole else len(whole)
        if count == len(self.names):
            return self.names
        if count == len(others):
            # The absent column might be an unused one, and not the class.
            nearby = {max(place - 1, 0), min(place, count - 1)}
            if self.target in whole and any(self._are_classes(column(j)) for j in nearby):
                raise InputError(
                    f"it has {count} of the {len(whole)} columns of training, and no names to tell"
                    " which; give them all, with the class empty if it is unknown"
                )
            return others
        if count == len(others) + 1:
            classes = column(place)
            if (
                self.reading.width is not None
                or pd.isna(classes).all()
                or self._are_classes(classes, any)
            ):
                return [*others[:place], self.target or "Class", *others[place:]]
        raise InputError(
            f"the tree's columns are matched by position, so it needs {len(self.names):,}"
            + f", or all {len(others) + 1:,} of training" * (self.reading.width is not None)
            + f"; but it has {counted(count, 'column')}"
        )

    def _training_names(self) -> list[str]:
        if self.reading.names and set(self.names).issubset(self.reading.names):
            return self.reading.names
        if self.by_position or not self.is_nameless:
            return self.names
        numbered = filter(_STAND_IN.fullmatch, [*self.names, self.target or ""])
        return stand_ins(max(self.reading.width or 0, *(int(name[1:]) for name in numbered)))

    def _are_classes(self, column: Any, how_many: Callable[..., bool] = all) -> bool:
        cells = {tidy(label_text(cell)) for cell in pd.Series(column).dropna().unique()} - {""}
        classes = set(map(label_text, self.classes))
        if not classes or self.reading.class_level:  # Labels such as "B|T" hold the classes.
            return any(map(is_word, cells))
        return bool(cells) and how_many(cell in classes for cell in cells)
