"""How ImbTreeEntropy writes thresholds, probabilities and tables."""

from ported._base.console import aligned, table
from ported._base.r_numbers import number_text, rounded


def threshold_text(threshold: float) -> str:
    """Write a threshold: R's text, unless that denotes another number."""
    text = number_text(threshold)
    return text if float(text) == threshold else repr(threshold)


def probability_text(value: float) -> str:
    """Write a probability to two places, rounded as R's `round` does."""
    return f"{rounded(value, 2):.2f}"


def table_text(columns: dict[str, list[str]]) -> str:
    """Print a data frame whose first column is padded on the right, as data.tree's is."""
    first, *others = columns
    numbers = ["", *map(str, range(1, len(columns[first]) + 1))]
    printed = [numbers, [first, *aligned(columns[first], left=True)]]
    printed += [[heading, *columns[heading]] for heading in others]
    return "".join(line + "\n" for line in table(printed, gap=" "))
