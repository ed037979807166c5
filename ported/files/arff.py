"""Weka's ARFF, and KEEL's dialect of it.

No library reads all of it: SciPy's lacks text and sparse rows, liac-arff dates, and both lack row
weights and KEEL.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import distinct
from ported.files.typed_table import check_cells, typed_table

# As in Weka, a comma is one more kind of space.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|%.*|[{}]|[^\s,{}]+""")
_ESCAPE = re.compile(r"\\(.)")
_MISSING = ("?", "<null>")
_CELLS_AT_ONCE = 1 << 18

# Java's date patterns, as strptime's.
_DATE_PART = re.compile(r"'([^']*)'|([A-Za-z])\2*|.")
_DATE_FIELDS = {
    **{"yyyy": "%Y", "y": "%Y", "yy": "%y", "M": "%m", "MM": "%m", "MMM": "%b", "MMMM": "%B"},
    **{"d": "%d", "dd": "%d", "E": "%a", "EEE": "%a", "EEEE": "%A", "a": "%p", "SSS": "%f"},
    **{"H": "%H", "HH": "%H", "h": "%I", "hh": "%I", "m": "%M", "mm": "%M", "s": "%S", "ss": "%S"},
    **{"Z": "%z", "X": "%z", "XX": "%z", "XXX": "%z"},
}

Line = tuple[int, str]


def read_arff(text: str) -> pd.DataFrame:
    """Read the declared attributes, with their names, types and level order."""
    lines = enumerate(text.replace("\r\n", "\n").replace("\r", "\n").split("\n"), 1)
    attributes, roles = _header(lines)
    blocks, rows = [np.empty((0, len(attributes) + 1))], 0
    while block := list(islice(lines, 1 + _CELLS_AT_ONCE // len(attributes))):
        blocks.append(_numbers(block, attributes))
        rows += len(blocks[-1])
        check_cells(rows * len(attributes))
    *values, weights = np.concatenate(blocks).T
    unused = _unused([each.name for each in attributes], roles)
    frame = typed_table(
        (each.name, each.column(numbers))
        for each, numbers in zip(attributes, values, strict=True)
        if each.name not in unused
    )
    frame.attrs["guesses"] = [f"{name!r} is not among the @inputs" for name in unused]
    if len(targets := roles.get("@output") or _usual_targets(attributes)) == 1:
        frame.attrs["target"] = targets[0]
    if (weights != 1).any():
        name = frame.attrs["weights"] = distinct([*frame.columns, "weight"])[-1]
        frame[name] = weights
    return frame


class _Attribute(dict[str, float]):
    """A declared column. It maps each token to a number, or to the place of its text."""

    def __init__(self, name: str, declaration: list[str]) -> None:
        super().__init__(dict.fromkeys(_MISSING, np.nan))
        self.name = name
        self.kind = declaration[0].lower().partition("[")[0]  # KEEL adds the range.
        self.texts: dict[str, int] = {}
        self.date_pattern = "yyyy-MM-dd'T'HH:mm:ss"
        if self.kind == "{" and declaration[-1] == "}":
            self.kind = "nominal"
            for token in declaration[1:-1]:
                if token not in _MISSING:
                    self.texts.setdefault(_unquoted(token), len(self.texts))
        elif self.kind == "date" and declaration[1:]:
            self.date_pattern = " ".join(map(_unquoted, declaration[1:]))
        elif self.kind not in ("numeric", "real", "integer", "string", "date"):
            raise InputError(
                f"attribute {name!r} is declared as {' '.join(declaration)[:40]!r}, not as numeric,"
                " string, date or {levels}; a name with a space needs quotes"
            )
        self.is_numeric = self.kind in ("numeric", "real", "integer")

    def __missing__(self, token: str) -> float:
        text = _unquoted(token)
        if self.is_numeric:
            with suppress(ValueError):
                return float(text)
            raise InputError(f"column {self.name!r}: {text[:40]!r} is not a number")
        if self.kind == "nominal" and text not in self.texts:
            raise InputError(f"column {self.name!r}: {text[:40]!r} is not a declared level")
        self[token] = place = self.texts.setdefault(text, len(self.texts))
        return place

    def numbers(self, tokens: Sequence[str]) -> Array:
        if self.is_numeric:
            with suppress(ValueError):
                return np.array(tokens, np.float64)
        return np.fromiter(map(self.__getitem__, tokens), np.float64, len(tokens))

    def column(self, numbers: Array) -> Any:
        if self.is_numeric:
            is_whole = self.kind == "integer" and (np.abs(numbers) < 2**53).all()
            return numbers.astype(np.int64) if is_whole and not (numbers % 1).any() else numbers
        codes = np.nan_to_num(numbers, nan=-1).astype(np.int64)
        if self.kind == "nominal":
            return pd.Categorical.from_codes(codes, list(self.texts))
        if self.kind == "date":
            return self._dates().take(codes, allow_fill=True)
        return np.array([*self.texts, None], object)[codes].tolist()

    def _dates(self) -> Any:
        form = _DATE_PART.sub(self._date_part, self.date_pattern)
        texts = list(self.texts)
        try:
            dates = pd.to_datetime(texts, format=form, errors="coerce", utc="%z" in form)
        except (ValueError, re.error):
            raise InputError(f"the date pattern {self.date_pattern!r} cannot be used") from None
        if dates.hasnans:
            raise InputError(
                f"column {self.name!r}: {texts[dates.isna().argmax()][:40]!r} is no date of the"
                f" form {self.date_pattern}"
            )
        return dates.array

    def _date_part(self, part: re.Match[str]) -> str:
        if part[2] is None:
            return (part[1] or part[0].replace("''", "'")).replace("%", "%%")
        if part[0] not in _DATE_FIELDS:
            raise InputError(f"{part[0]!r} in the date pattern of {self.name!r} is not supported")
        return _DATE_FIELDS[part[0]]


def _tokenized(lines: Iterable[Line]) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and the tokens of each line that has any."""
    for number, line in lines:
        tokens = line.replace(",", " ").split() if _is_plain(line) else _TOKEN.findall(line)
        if tokens and tokens[-1].startswith("%"):
            tokens.pop()
        if tokens:
            yield number, tokens


def _is_plain(text: str) -> bool:
    return not ("'" in text or '"' in text or "%" in text or "{" in text)


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return _ESCAPE.sub(lambda m: {"n": "\n", "r": "\r", "t": "\t"}.get(m[1], m[1]), token[1:-1])


def _header(lines: Iterator[Line]) -> tuple[list[_Attribute], dict[str, list[str]]]:
    """Read up to the data. Return the attributes, and KEEL's "@input" and "@output" names."""
    attributes: list[_Attribute] = []
    roles: dict[str, list[str]] = {}
    for number, (first, *rest) in _tokenized(lines):
        keyword = first.lower()
        if keyword.startswith("@attribute") and keyword != "@attribute":  # As KEEL's own files do.
            keyword, rest = "@attribute", [first[len("@attribute") :], *rest]
        if keyword == "@data" and attributes and not rest:
            return attributes, roles
        if keyword == "@attribute" and len(rest) > 1:
            attributes.append(_Attribute(_unquoted(rest[0]), rest[1:]))
        elif keyword.removesuffix("s") in ("@input", "@output"):
            roles[keyword.removesuffix("s")] = list(map(_unquoted, rest))
        elif keyword != "@relation":
            raise InputError(f"line {number} must be '@attribute NAME TYPE' or, after one, '@data'")
    raise InputError("it starts as an ARFF file does, but has no line '@data'")


def _numbers(lines: list[Line], attributes: list[_Attribute]) -> Array:
    """Return a row for each line, with its weight last."""
    text = "\n".join(line for _, line in lines).replace(",", " ")
    if _is_plain(text) and text.strip():
        # NumPy reads ordinary rows six times as fast. What it refuses is read or explained below.
        by_place: Any = {
            at: each.__getitem__ for at, each in enumerate(attributes) if not each.is_numeric
        }
        with suppress(ValueError):
            numbers = np.loadtxt(text.split("\n"), comments=None, converters=by_place, ndmin=2)
            if numbers.shape[1] == len(attributes):
                return np.c_[numbers, np.ones(len(numbers))]
    rows = list(_tokenized(lines))
    try:
        return _converted([tokens for _, tokens in rows], attributes)
    except InputError:
        for number, tokens in rows:
            try:
                _converted([tokens], attributes)
            except InputError as error:
                raise InputError(f"line {number}, {error}") from None
        raise


def _converted(rows: list[list[str]], attributes: list[_Attribute]) -> Array:
    # What a sparse row leaves out is 0, or the first level. Text and dates have no such value.
    omitted = [np.nan if each.kind in ("string", "date") else 0 for each in attributes]
    numbers = np.full((len(rows), len(attributes) + 1), [*omitted, 1.0])
    weight = _Attribute("weight", ["numeric"])
    full = {}
    for row, tokens in enumerate(rows):
        if len(tokens) > 3 and tokens[-1] == "}" and tokens[-3] == "{":
            numbers[row, -1], tokens = weight[tokens[-2]], tokens[:-3]
        if tokens[0] == "{":
            for place, token in _sparse_cells(tokens, len(attributes)):
                numbers[row, place] = attributes[place][token]
        elif len(tokens) == len(attributes):
            full[row] = tokens
        else:
            raise InputError(
                f"with {len(tokens)} values, does not fit the {len(attributes)} attributes; write"
                " ? for a missing value, and quote one that has a space or a comma"
            )
    places = np.fromiter(full, np.intp)
    for place, cells in enumerate(zip(*full.values(), strict=True)):
        numbers[places, place] = attributes[place].numbers(cells)
    return numbers


def _sparse_cells(tokens: list[str], width: int) -> Iterator[tuple[int, str]]:
    with suppress(ValueError):
        places = list(map(int, tokens[1:-1:2]))
        if tokens[-1] == "}" and len(tokens) % 2 == 0 and all(0 <= at < width for at in places):
            return zip(places, tokens[2:-1:2], strict=True)
    raise InputError(f"a sparse row, must look like {{0 value, 3 value}}, up to index {width - 1}")


def _unused(names: list[str], roles: dict[str, list[str]]) -> list[str]:
    """Return the attributes that KEEL's lists leave out."""
    listed = {*roles.get("@input", names), *roles.get("@output", ())}
    if unknown := sorted(listed.difference(names)):
        raise InputError(f"@inputs or @outputs names {unknown[0]!r}, which is no attribute")
    return [name for name in names if name not in listed] if roles.get("@output") else []


def _usual_targets(attributes: list[_Attribute]) -> list[str]:
    """Weka takes the last attribute, but many files call another one the class."""
    nominal = [each.name for each in attributes if each.kind == "nominal"]
    called = [name for name in nominal if name.lower() == "class"]
    return called or [name for name in nominal[-1:] if name == attributes[-1].name]
