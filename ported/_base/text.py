"""Writing names, labels and counts for people to read."""

from collections.abc import Iterable
from itertools import islice
from typing import Any

_MOST_CHARACTERS = 120


def label_text(label: Any) -> str:
    """Write a class or level: 2.0 as 2."""
    return str(label).removesuffix(".0") if hasattr(label, "is_integer") else str(label)


def printable(text: str) -> str:
    """Escape control characters, which could break a line or command a terminal."""
    return (
        text
        if text.isprintable()
        else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    )


def clipped(text: str, most: int = _MOST_CHARACTERS) -> str:
    """Drop the middle of a long text, since names often differ only at one end."""
    return text if len(text) <= most else f"{text[: most * 2 // 3 - 3]}...{text[-(most // 3) :]}"


def encodable(text: str) -> str:
    """Spell out half a surrogate pair, which neither UTF-8 nor pandas' text columns can hold."""
    return text.encode(errors="backslashreplace").decode()


def shown(label: Any, most: int = _MOST_CHARACTERS) -> str:
    """Write a name, class or level for reading."""
    return printable(clipped(quoted_if_unclear(label_text(label)), most))


def listed(texts: Iterable[str], most: int) -> str:
    """Write "a, b, c", with dots in place of those beyond the first `most`."""
    first = list(islice(texts, most + 1))
    return ", ".join(first[:most] + ["..."] * (len(first) > most))


def quoted_if_unclear(text: str, marks: str = "") -> str:
    """Quote text that is empty, is padded, or has one of the marks."""
    is_clear = text and text == text.strip() and not any(mark in text for mark in marks)
    return text if is_clear else '"' + text.replace('"', '""') + '"'


def counted(count: int, one: str, many: str = "") -> str:
    """Write "1 row" or "2,000 rows"."""
    return f"1 {one}" if count == 1 else f"{count:,} {many or one + 's'}"


def percent(share: float) -> str:
    """Write a probability. Only 1 is written as 100%."""
    text = f"{100 * share:.1f}".removesuffix(".0")
    return {"100": ">99.9", "0": "<0.1"}.get(text, text) + "%" if 0 < share < 1 else text + "%"


def distinct(names: list[str]) -> list[str]:
    """Number the repeats of a name: a, a (2), a (3)."""
    result: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in names:
        candidate = name
        while candidate in result:
            repeats[name] = repeats.get(name, 1) + 1
            candidate = f"{name} ({repeats[name]})"
        result[candidate] = None
    return list(result)
