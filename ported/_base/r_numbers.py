"""How R writes and rounds numbers."""

import math
from collections.abc import Sequence

NA_PAYLOAD = 1954
"""The low 32 bits that tell R's NA from any other NaN."""


def number_text(value: float, scipen: int = 0) -> str:
    """Write a number as R's `as.character` does, with up to 15 significant digits."""
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    digits, decimals = _needed(value, 15)
    fixed, scientific = f"{value:z.{decimals}f}", f"{value:.{digits - 1}e}"
    return scientific if value and len(scientific) + scipen < len(fixed) else fixed


def group_text(values: Sequence[float], significant: int) -> list[str]:
    """Write finite numbers in the one format that R's `format` gives them, without padding."""
    if not values:
        return []
    digits, decimals = map(max, zip(*(_needed(each, significant) for each in values), strict=True))
    forms = (
        [format(each, form) for each in values] for form in (f".{decimals}f", f".{digits - 1}e")
    )
    return min(forms, key=lambda texts: max(map(len, texts)))


def _needed(value: float, significant: int) -> tuple[int, int]:
    """Return the digits and the decimals of a rounded number without its trailing zeros."""
    mantissa, exponent = f"{abs(value):.{significant - 1}e}".split("e")
    digits = len(mantissa.rstrip("0")) - 1
    return digits, max(0, digits - 1 - int(exponent))


def rounded(value: float, decimals: int) -> float:
    """Round as R's `round` does: to the nearer double, and in a draw to the even digit."""
    scale = 10**decimals
    down, up = math.floor(scale * value), math.ceil(scale * value)
    below, above = value - down / scale, up / scale - value
    return (down if below < above or (below == above and down % 2 == 0) else up) / scale
