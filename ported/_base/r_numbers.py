"""How R writes a number."""

import math


def number_text(value: float, scipen: int = 0) -> str:
    """Write a number as R's `as.character` does, with up to 15 significant digits."""
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    if value == 0:
        return "0"
    mantissa, exponent = f"{value:.14e}".split("e")
    digits = len(mantissa.rstrip("0").replace(".", "").lstrip("-"))
    fixed = f"{value:.{max(0, digits - 1 - int(exponent))}f}"
    scientific = f"{value:.{digits - 1}e}"
    return scientific if len(scientific) + scipen < len(fixed) else fixed
