"""How R writes levels and orders text."""

import unicodedata
from typing import Any

import numpy as np

from ported._base.text import label_text

_PUNCTUATION = "\t _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def level_text(level: Any) -> str:
    """Write a factor's level: True as TRUE."""
    return str(level).upper() if isinstance(level, bool | np.bool_) else label_text(level)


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
