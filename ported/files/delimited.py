"""Delimited text: the first rows tell the dialect, then pandas reads the rest."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ported.errors import InputError
from ported.files.cells import (
    MISSING_NUMBER,
    QUOTED_NA,
    are_codes,
    is_number,
    is_word,
    number_pattern,
    tidy,
)
from ported.files.layout import SAMPLE_ROWS, Layout, Row, build_table, commonest
from ported.files.options import Options
from ported.files.source import Source

_SAMPLE_BYTES = 100_000
_SEPARATORS = "\t;,| "
_QUOTED = r'"[^"]*"'
# Before 3.1, pandas rounds correctly only when asked to.
_EXACT: dict[str, Any] = {}
if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
    _EXACT["float_precision"] = "round_trip"


class DelimitedText:
    """A text file whose separator is known, and whose first rows are split into tidy cells."""

    def __init__(self, source: Source, options: Options) -> None:
        self.options = options
        self.source = source = _regular(source.as_utf8(options.encoding))
        self.guesses = list(source.guesses)
        lines = io.BytesIO(source.content)
        head = [*islice(lines, 20), *lines.readlines(_SAMPLE_BYTES)[:SAMPLE_ROWS]]
        sample = b"".join(head).decode("utf-8-sig")
        self.separator = options.separator or _find_separator(sample)
        if not options.separator and self.separator != ",":
            self.guesses.append(f"separator {self.separator!r}")
        self.lines: list[int] = []
        self.rows: list[Row] = []
        for line, row in self.records():
            if line > len(head) and len(self.rows) >= 20:
                break
            self.lines.append(line)
            self.rows.append([tidy(cell) for cell in row])

    def records(self) -> Iterator[tuple[int, Row]]:
        """Yield each row that is not blank, with the number of its first line."""
        lines: Iterator[str] = io.TextIOWrapper(
            io.BytesIO(self.source.content), "utf-8-sig", newline="\n"
        )
        if self.separator == " ":
            lines = (re.sub(rf"({_QUOTED})|\t", _kept_or_space, line).strip() for line in lines)
        reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
        line = 1
        try:
            for row in reader:
                if any(cell.strip() for cell in row):
                    yield line, row
                line = reader.line_num + 1
        except csv.Error:
            raise InputError(f"line {line} has an unclosed quote or a very long cell") from None

    def table(self, layout: Layout, options: Options) -> pd.DataFrame:
        """Read all rows from `layout.start` on."""
        first_line, sample = self.lines[layout.start], self.rows[layout.start :]
        for line, row in zip(self.lines[layout.start :], sample, strict=True):
            _check_width(line, row, layout.width)
        decimal = options.decimal or self._find_decimal(sample)
        guesses = ["decimal comma"] * (decimal == "," and not options.decimal)
        layout.guesses[:0] = self.guesses + guesses

        def row_name(position: int) -> str:
            body = (line for line, _ in self.records() if line >= first_line)
            return f"row {position + 1} (line {next(islice(body, position, None), '?')})"

        kinds = _text_kinds(layout, sample, options)
        frame = self._parse(self.source, first_line, layout.width, kinds, decimal)
        # pandas pads a short row silently, and keeps a row of bare separators.
        if _has_empty_cell(frame[layout.width - 1]) and not self._is_full(frame, first_line):
            self._check_widths(first_line, layout.width)
        if all(_has_empty_cell(frame[i]) for i in frame):
            blank = rf'(?m)^(?:[ \t\r{self.separator}]|"")++$'.encode()
            content, found = re.subn(blank, b"", self.source.content)
            if found:
                frame = self._parse(Source(content), first_line, layout.width, kinds, decimal)
        return build_table([frame[i] for i in frame], layout, options, decimal, row_name)

    def _is_full(self, frame: pd.DataFrame, first_line: int) -> bool:
        """Whether counting separators proves that no row is short."""
        if self.separator == " ":
            return False
        content, separator = self.source.content, self.separator
        above = b"".join(islice(io.BytesIO(content), first_line - 1))
        count = np.count_nonzero(np.frombuffer(content, np.uint8)[len(above) :] == ord(separator))
        texts = (column.unique() for _, column in frame.items() if column.dtype.kind not in "iuf")
        quoted = any(separator in cell for cells in texts for cell in cells)
        return not quoted and count == len(frame) * (frame.shape[1] - 1)

    def _parse(
        self, source: Source, first_line: int, width: int, kinds: dict[int, Any], decimal: str
    ) -> pd.DataFrame:
        stream = io.BytesIO(source.content)
        above = b"".join(islice(stream, first_line - 1))
        # pandas reads a large file on several cores, but only by its path.
        by_path = source.path is not None and first_line <= 2 and above.count(b'"') % 2 == 0
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                frame = pd.read_csv(
                    source.path if by_path else stream,
                    skiprows=first_line - 1 if by_path else 0,
                    sep=r"\s+" if self.separator == " " else self.separator,
                    decimal=decimal,
                    header=None,
                    dtype=kinds,
                    keep_default_na=False,
                    na_values={i: MISSING_NUMBER for i in range(width) if i not in kinds},
                    skipinitialspace=True,
                    compression=None,
                    **_EXACT,
                )
        except (ValueError, OverflowError) as error:
            self._check_widths(first_line, width)
            cause = "a quote is never closed" if "EOF inside" in str(error) else str(error).strip()
            raise InputError(cause) from None
        if frame.shape[1] != width:
            raise InputError(f"line {first_line} cannot be split into {width} cells")
        # A word far down a column of numbers: read it again as cells, to judge them.
        late = {i: object for i in frame if _is_misjudged(frame[i], kinds.get(i))}
        return self._parse(source, first_line, width, kinds | late, decimal) if late else frame

    def _check_widths(self, first_line: int, width: int) -> None:
        for line, row in self.records():
            if line >= first_line:
                _check_width(line, row, width)

    def _find_decimal(self, sample: list[Row]) -> str:
        cells = [cell for row in sample for cell in row if "," in cell or "." in cell]
        commas = list(filter(number_pattern(",").fullmatch, cells))
        if not commas:
            content = self.source.content
            later = self.separator == ";" and b"," in content and not any(map(is_number, cells))
            return "," if later and re.search(rb"(?m)(^|;)-?\d+,\d+(;|\r?$)", content) else "."
        if len(commas) <= sum(map(bool, map(number_pattern(".").fullmatch, cells))):
            return "."
        if self.separator != ";" and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", c) for c in commas):
            raise InputError(
                f"the comma in {commas[0]!r} could mark decimals or thousands;"
                " set decimal to ',' or '.'"
            )
        return ","


def _check_width(line: int, row: Row, width: int) -> None:
    if len(row) != width:
        raise InputError(
            f"line {line} has {len(row)} cell{'s' * (len(row) > 1)}, but the table has {width}"
            f" column{'s' * (width > 1)}; look for a missing or extra separator or quote"
        )


def _is_misjudged(column: pd.Series, kind: Any) -> bool:
    if kind == "category":
        return column.cat.categories.inferred_type != "string"
    return kind is None and column.dtype.kind not in "iuf"


def _has_empty_cell(column: pd.Series) -> bool:
    if column.dtype.kind in "iuf":
        return column.hasnans
    cells = column.cat.categories if column.dtype == "category" else column
    return not all(map(str.strip, cells.tolist()))


def _text_kinds(layout: Layout, sample: list[Row], options: Options) -> dict[int, Any]:
    """Say how pandas is to hold each column that the sample shows to be text."""
    kinds: dict[int, Any] = {}
    for i, (name, *cells) in enumerate(zip(layout.names, *sample, strict=True)):
        distinct = set(cells)
        row_names = i == 0 and layout.heading and not layout.heading[0]
        if (
            name in options.text_columns
            or any(map(is_word, distinct))
            or not any(map(is_number, distinct))
            or are_codes(distinct)
            or (row_names and not all(map(str.isdigit, distinct)))
        ):
            # "category" is quicker, but pandas converts it if all cells are numbers or logical.
            worded = any(
                is_word(cell) and cell.lower() not in ("true", "false") for cell in distinct
            )
            kinds[i] = "category" if worded and 2 * len(distinct) <= len(cells) else object
    return kinds


def _kept_or_space(match: re.Match[str]) -> str:
    return match[1] or " "


def _regular(source: Source) -> Source:
    """Rewrite the few things that pandas would misread."""
    content = source.content
    if b"\r" in content and content.count(b"\r") != content.count(b"\r\n"):
        pattern = rf"({_QUOTED})|\r\n?".encode()
        content = re.sub(pattern, lambda match: match[1] or b"\n", content)
    # Where even numbers are in quotes, quotes say nothing about NA.
    if b'"' in content and b'"NA"' in content:
        if not re.search(rb'"-?\d+[.,]\d+"', content[:_SAMPLE_BYTES]):
            content = re.sub(rb'(?<!")"NA"(?!")', QUOTED_NA.encode(), content)
    return source if content is source.content else Source(content, None, source.guesses)


def _find_separator(sample: str) -> str:
    """Choose the separator that splits most lines alike, and then into the most numbers."""
    if declared := re.match(r'"?sep=([\t;,|])', sample):
        return declared[1]
    lines = [line for line in re.sub(_QUOTED, '"', sample).split("\n") if line.strip()][:50]
    scores = {}
    for separator in _SEPARATORS:
        rows = [line.split(separator if separator != " " else None) for line in lines]
        width = commonest(len(row) for row in rows if len(row) > 1)
        fitting = [row for row in rows if len(row) == width]
        if not fitting or rows[-1] not in fitting and 2 * len(fitting) < len(rows):
            continue
        short_heading = len(rows[0]) == width - 1 and (width > 2 or rows[0] == ['"'])
        cells = [cell.strip() for row in fitting for cell in row]
        if separator == " ":
            # Spaces also occur inside labels, and beside real separators.
            split_badly = sum(bool(re.search("[,;]", c)) and not is_number(c) for c in cells)
            plain_words = width == 2 and len(rows[0]) == 1 and not short_heading
            if "\t" in scores or split_badly >= len(fitting) or plain_words:
                continue
        digits = sum(len(cell) for cell in cells if is_number(cell))
        scores[separator] = (len(fitting) + short_heading, digits)
    return max(scores, key=scores.__getitem__, default=",")
