"""How R writes numbers and tables, and how it orders text."""

import math
import unicodedata

_PUNCTUATION = "\t _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def number_text(value: float) -> str:
    """Write a number as R's `as.character` does, with up to 15 significant digits."""
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.14e}".split("e")
    digits = len(mantissa.rstrip("0").replace(".", "").lstrip("-"))
    fixed = f"{value:.{max(0, digits - 1 - int(exponent))}f}"
    scientific = f"{value:.{digits - 1}e}"
    return scientific if len(scientific) < len(fixed) else fixed


def threshold_text(threshold: float) -> str:
    """Write a threshold: R's text, unless that denotes another number."""
    text = number_text(threshold)
    return text if float(text) == threshold else repr(threshold)


def probability_text(value: float) -> str:
    """Write a probability to two places, rounded as R's `round` does."""
    down, up = math.floor(100 * value), math.ceil(100 * value)
    below, above = value - down / 100, up / 100 - value
    return f"{(down if below < above or (below == above and down % 2 == 0) else up) / 100:.2f}"


def collation_key(text: str) -> tuple[list[int], str, str]:
    """Order text as R does: alphabetically, then by accent, then lower case first."""
    spelled = unicodedata.normalize("NFD", text)
    folded = spelled.casefold()
    letters = [
        _PUNCTUATION.find(c) - len(_PUNCTUATION) if c in _PUNCTUATION else ord(c)
        for c in folded
        if not unicodedata.combining(c)
    ]
    return letters, folded, spelled.swapcase()


def _width(text: str) -> int:
    """Return how many cells of a console the text fills."""
    if len(text.encode("latin-1", "ignore")) == len(text):
        return len(text)
    return len(text) + sum(
        text.count(c) * ((unicodedata.east_asian_width(c) in "WF") - bool(unicodedata.combining(c)))
        for c in set(text)
    )


def table_text(columns: dict[str, list[str]]) -> str:
    """Print a data frame whose first column is padded on the right, as data.tree's is."""
    first, *others = columns
    numbers = ["", *map(str, range(1, len(columns[first]) + 1))]
    printed = [
        _aligned(numbers, left=True),
        _aligned([first, *_aligned(columns[first], left=True)]),
    ]
    printed += [_aligned([heading, *columns[heading]]) for heading in others]
    return "".join(" ".join(line) + "\n" for line in zip(*printed, strict=True))


def _aligned(cells: list[str], left: bool = False) -> list[str]:
    widths = [_width(cell) for cell in cells]
    room = max(widths)
    padded = ((cell, " " * (room - width)) for cell, width in zip(cells, widths, strict=True))
    return [cell + blanks if left else blanks + cell for cell, blanks in padded]
