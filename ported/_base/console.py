"""Laying text out in columns."""

import unicodedata
from collections.abc import Iterable, Sequence


def width(text: str) -> int:
    """Return how many cells of a console the text fills."""
    if len(text.encode("latin-1", "ignore")) == len(text):
        return len(text)
    return len(text) + sum(
        text.count(c) * ((unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)))
        for c in set(text)
    )


def aligned(cells: Sequence[str], left: bool = False, least: int = 0) -> list[str]:
    """Pad cells to one width, of `least` or more."""
    widths = [width(cell) for cell in cells]
    room = max([least, *widths])
    padded = ((cell, " " * (room - used)) for cell, used in zip(cells, widths, strict=True))
    return [cell + blanks if left else blanks + cell for cell, blanks in padded]


def side_by_side(columns: Iterable[Sequence[str]], gap: str = " ") -> list[str]:
    """Return the lines of a table of aligned columns."""
    return [gap.join(line) for line in zip(*columns, strict=True)]


def table(columns: Iterable[Sequence[str]], left: int = 1, gap: str = "  ") -> list[str]:
    """Align the first `left` columns on the left and the others on the right. Returns the lines."""
    return side_by_side((aligned(cells, place < left) for place, cells in enumerate(columns)), gap)
