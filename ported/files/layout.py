"""Finding the table among the first rows of a text file or a sheet."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, pairwise, zip_longest

from ported._base.errors import InputError
from ported._base.text import counted
from ported.files.cells import name_of
from ported.files.names import with_stand_ins
from ported.model.text_values import is_number, is_word, to_float, without_unit
from ported.model.time_text import is_time

Row = list[str]

SAMPLE_ROWS = 200
_ENOUGH_ROWS = 6

_LABEL_HEADING = re.compile(r"class(es)?|labels?|target|group|species|id|name|sample", re.I)
_ID_HEADING = re.compile(r"|#|(.*[_. ])?(id|no\.?|nr|number|index|row|sample)", re.I)


@dataclass
class Layout:
    """Where the data start, and what their columns are called."""

    start: int
    heading: Row | None
    width: int
    guesses: list[str] = field(default_factory=list)
    literal: bool = False  # Whether, as in IRootLab, no label means a missing one.

    @property
    def names(self) -> list[str]:
        """The heading, with V1, V2, ... where it is silent."""
        return with_stand_ins(map(name_of, self.heading or [""] * self.width))


def commonest(sizes: Iterable[int]) -> int:
    """The most frequent size; the largest of those that tie."""
    return max(Counter(sizes).items(), key=lambda item: item[::-1], default=(0, 0))[0]


def extent(row: Row) -> int:
    """The row's length without its trailing empty cells."""
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return end


def find_layout(rows: list[Row], heading: bool | None) -> Layout:
    """Tell titles, heading and data apart in a sample of tidy rows, none of them blank."""
    if not rows:
        raise InputError("it is empty")
    top = count_titles(rows)
    if heading is not None:
        return layout_at(rows, top, heading)
    layout = layout_at(rows, top, _is_heading(rows[top], rows[top + 1 :], may_refuse=True))
    if layout.heading is None:
        layout.guesses.append("no heading")
    elif any(map(is_number, layout.heading)):
        layout.guesses.append("numbers as headings")
    return layout


def layout_at(rows: list[Row], top: int, heading: bool) -> Layout:
    """Describe the table that starts in this row."""
    first, body = rows[top], rows[top + 1 :]
    guesses = [f"{counted(top, 'title row')} skipped"] if top else []
    if not heading:
        return Layout(top, None, len(first), guesses)
    if not body:
        raise InputError("it has a heading but no rows of data")
    first = _aligned(first, body)
    return Layout(top + 1, first, len(first), guesses)


def count_titles(rows: list[Row]) -> int:
    """Count the leading rows that do not belong to the table."""
    last = max(len(rows) - 1, 0)
    return next((top for top in range(last) if not _is_title(*rows[top:])), last)


def _aligned(heading: Row, body: list[Row]) -> Row:
    """Fit the heading to the rows: R leaves a cell out, and either may end in separators."""
    width, names = commonest(map(len, body)), [row[0] for row in body]
    filled = max(map(extent, body))
    is_counted = names == [str(i + 1) for i in range(len(names))]
    ends_empty = len(heading) == extent(heading) == filled == width - 1
    if is_counted and ends_empty and len(body) > 2 and not _ID_HEADING.fullmatch(heading[0]):
        raise InputError(
            "its heading is one cell short, and its last column is empty; add a separator before"
            f" {heading[0]!r} if the first column holds R's row names, or else after the heading"
        )
    if heading[0] and extent(heading) == filled - 1:
        named = len(set(names)) == len(names) and not any(is_number(n) and "." in n for n in names)
        # A spreadsheet that saves R's file pads the heading at its end.
        if is_counted or (named and len(heading) < width):
            return ["", *heading, *[""] * width][:width]
    if filled <= len(heading) < width or extent(heading) <= width < len(heading):
        return [*heading, *[""] * width][:width]
    return heading


def _is_title(row: Row, below: Row, *rest: Row) -> bool:
    body = [below, *rest]
    typical = body[len(body) // 2]
    cells = list(filter(None, row))
    if row[0] == "sep=" or (row[0].startswith("#") and len(row) != len(body[-1])):
        return True
    if not cells or not is_word(cells[0]) or any(each[0] == cells[0] for each in body):
        return False
    if len(row) == len(below) - 1 and below[-1] and any(map(is_number, below)):
        return False  # R's heading, which is one short.
    if len(cells) <= 2 and extent(row) < commonest(map(extent, body[len(body) // 2 :])):
        # Unless it is a row of data with gaps, such as "a,1,,".
        return len(cells) == 1 or list(map(is_word, row)) != list(map(is_word, typical))
    # A sentence may have separators in it.
    full = len(below) == len(typical) and extent(below) >= extent(typical) - 1
    return full and len(row) != len(below) and _is_heading(below, list(rest))


def _is_heading(first: Row, body: list[Row], may_refuse: bool = False) -> bool:
    if not body:
        return not any(map(is_number, first))
    first, *later = map(_without_units, [first, *body[len(body) // 2 :][:20]])
    if len(first) == commonest(map(len, later)) - 1 and all(row[-1] for row in later):
        return True
    columns = list(zip(first, zip_longest(*later, fillvalue=""), strict=False))
    numbers = [(to_float(cell), list(cells)) for cell, cells in columns if is_number(cell)]
    misfits = (
        cell
        for cell, cells in columns
        if is_word(cell) and sum(map(is_number, cells)) > sum(map(is_word, cells))
    )
    words_above_numbers = len(list(islice(misfits, len(numbers) + 1)))  # More would add nothing.
    if words_above_numbers > len(numbers):
        return True
    dated = [is_time(c) for c, below in zip(first, body[-1], strict=False) if is_time(below)]
    if any(dated):
        return False
    words = [(i, cell) for i, cell in enumerate(first) if is_word(cell)]
    recurring = sum(any(row[i : i + 1] == [cell] for row in body) for i, cell in words)
    if not numbers:
        return bool(words) and 2 * recurring <= len(words)
    if not recurring and _numbers_the_columns(first, body, may_refuse):
        return True
    # Numbers can be headings too: class names, values that were counted, or wavenumbers.
    if _heads_a_matrix(first, body):
        return True
    if recurring:
        return False
    if words_above_numbers == len(numbers) or any(_LABEL_HEADING.fullmatch(w) for _, w in words):
        return True
    if _heads_spectra(numbers, later, named=bool(words)) or (words and _heads_years(numbers)):
        return True
    # A word that is found nowhere else, above numbers or above labels that do recur.
    odd = [cell for i, cell in words if _recur([row[i] for row in body if i < len(row)])]
    if not (odd or words_above_numbers):
        return False
    if _is_counting([number for number, _ in numbers]) and not any(map(_counts, body[:20])):
        return True
    if odd and may_refuse and len(body) >= _ENOUGH_ROWS:
        raise InputError(
            f"its first row could be a heading, or the only row with {odd[0][:40]!r}; set heading"
        )
    return False


def _without_units(row: Row) -> Row:
    return list(map(without_unit, row)) if re.search("[%$€£]", "".join(row)) else row


def _numbers_the_columns(first: Row, body: list[Row], may_refuse: bool) -> bool:
    """Whether the row is pandas' 0, 1, 2, ..., with perhaps some names after those."""
    count = next((i for i, cell in enumerate(first) if cell != str(i)), len(first))
    names, body = first[count:], body[:20]
    if count < 1 + 2 * bool(names) or not all(map(is_word, names)) or any(map(_counts, body)):
        return False
    columns = [list(filter(None, cells)) for cells in zip(*body, strict=False)][:count]
    unlike = [cells for cells in columns if not any(c.lstrip("-").isdigit() for c in cells)]
    # Whoever writes 5.0 would have written 0.0 too.
    if names or (unlike and count > 2) or any(c.endswith(".0") for cells in unlike for c in cells):
        return True
    is_odd = len(body) >= _ENOUGH_ROWS and (count == 3 or len(unlike) == count)
    if may_refuse and (count > 3 or is_odd):
        raise InputError("its first row could number the columns from 0, or be data; set heading")
    return False


def _heads_years(numbers: list[tuple[float, Row]]) -> bool:
    """Whether these numbers are years, and those below them are not."""

    def is_year(number: float) -> bool:
        return number.is_integer() and 1900 <= number <= 2100

    def is_near(cell: str) -> bool:
        return is_number(cell) and 1500 <= to_float(cell) <= 2500

    return all(is_year(number) and not any(map(is_near, cells)) for number, cells in numbers)


def _recur(cells: Row) -> bool:
    return 2 * len(set(cells)) <= len(cells) and not all(map(is_number, cells))


def _is_counting(values: list[float]) -> bool:
    """Whether these are whole numbers in equal steps, as years and column numbers are."""
    steps = {b - a for a, b in pairwise(values)}
    is_even = len(steps) == 1 and (steps == {1} or (len(values) > 2 and steps != {0}))
    return is_even and all(value.is_integer() for value in values)


def _counts(row: Row) -> bool:
    values = [to_float(cell) for cell in row if is_number(cell)]
    return len(values) > 3 and _is_counting(values)


def _heads_a_matrix(first: Row, body: list[Row]) -> bool:
    """Whether the first row and the first column label the two axes of a matrix."""
    names, headings = [row[0] for row in body], first[1 : extent(first)]
    if is_number(first[0]) or len(set(names)) < len(names) or len(set(headings)) < len(headings):
        return False
    if sorted(names) == sorted(headings):
        return True
    is_counted = headings == list(map(str, range(len(headings)))) and all(map(str.isdigit, names))
    return not first[0] and (is_counted or all(map(is_word, names)))


def _heads_spectra(numbers: list[tuple[float, Row]], later: list[Row], named: bool) -> bool:
    """Whether these numbers, each with the cells below it, are an axis and no observation."""
    axis = [number for number, _ in numbers]
    if not _is_steady(axis):
        return False
    if any(_is_steady([to_float(cell) for cell in row if is_number(cell)], 5) for row in later):
        return False
    below = [to_float(cell) for _, cells in numbers for cell in cells if is_number(cell)]
    if min(axis) >= 100:
        return len(axis) >= 5 or min(axis) > 100 * max(map(abs, below), default=1)
    return named and len(axis) >= 5


def _is_steady(values: list[float], least: int = 2) -> bool:
    """Whether there are enough values, and they rise or fall in like steps."""
    steps = [b - a for a, b in pairwise(values)]
    if len(values) < least or not (all(s > 0 for s in steps) or all(s < 0 for s in steps)):
        return False
    uneven = sum(not 0.7 < b / a < 1.4 for a, b in pairwise(steps))
    return 10 * uneven < len(steps)  # A long axis may have regions cut out.
