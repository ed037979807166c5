"""How R orders text."""

import unicodedata

_PUNCTUATION = "\t _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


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
