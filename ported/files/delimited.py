"""Delimited text: the first rows tell the dialect, then pandas reads the rest."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import islice

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import counted
from ported.files import dialect
from ported.files.body import Body
from ported.files.cell_table import build_table
from ported.files.cells import Cells, RawColumn, decimal_mark, tidy_all
from ported.files.layout import SAMPLE_ROWS, Layout, Row
from ported.files.options import Options
from ported.files.reading import MOST_COLUMNS
from ported.files.source import Source
from ported.model.text_values import are_codes, is_number, is_word

_SAMPLE_CELLS = 500_000
_FEWEST_ROWS = 12  # Enough to get past the keyed lines of IRootLab's files.


class DelimitedText:
    """A text file whose separator is known, and whose first rows are split into tidy cells."""

    def __init__(self, source: Source, options: Options) -> None:
        self.options = options
        self.source = source = dialect.regular(
            source.as_utf8(options.encoding, options.known.encoding)
        )
        if (at := source.content.find(b"\0", 0)) >= 0:
            line = source.content[:at].count(b"\n") + 1
            raise InputError(
                f"line {line} has a NUL byte, so it is in no known format;"
                " if it is UTF-16 without a byte-order mark, set encoding to 'utf-16-le'"
            )
        self.guesses = list(source.guesses)
        with source.open() as stream:
            head = [*islice(stream, 20), *stream.readlines(dialect.SAMPLE_BYTES)[:SAMPLE_ROWS]]
        sample = b"".join(head).decode("utf-8-sig")
        self.separator = options.separator or dialect.find_separator(sample, options)
        if not options.separator and self.separator != "," and self.separator in sample:
            self.guesses.append(f"separator {self.separator!r}")
        self.source = dialect.with_double_quotes(source, self.separator)
        self.lines: list[range] = []
        self.rows: list[Row] = []
        cells = 0
        for lines, row in self.records():
            if lines.start > len(head) and len(self.rows) >= 20:
                break
            if len(row) > MOST_COLUMNS:
                raise InputError(
                    f"line {lines.start} has more than the limit of {MOST_COLUMNS:,} cells"
                )
            self.lines.append(lines)
            self.rows.append(tidy_all(row))
            cells += len(row)
            if cells > _SAMPLE_CELLS and len(self.rows) >= _FEWEST_ROWS:
                break

    def records(self, empty_width: int | None = None) -> Iterator[tuple[range, Row]]:
        """Yield each row with its lines. Empty rows are left out, unless they are this wide."""
        with io.TextIOWrapper(self.source.open(), "utf-8-sig", newline="\n") as stream:
            lines: Iterator[str] = stream
            if self.separator == " ":
                lines = map(dialect.with_spaces, lines)
            reader = csv.reader(lines, delimiter=self.separator, skipinitialspace=True)
            line = 1
            try:
                for row in reader:
                    if any(map(str.strip, row)) or max(len(row), 1) == empty_width:
                        yield range(line, reader.line_num + 1), row
                    line = reader.line_num + 1
            except csv.Error:
                raise InputError(f"line {line} has an unclosed quote or a very long cell") from None

    def table(self, layout: Layout, options: Options) -> pd.DataFrame:
        """Read all rows from `layout.start` on. In new data, an empty row keeps its place."""
        first_line, sample = self.lines[layout.start].start, self.rows[layout.start :]
        for lines, row in zip(self.lines[layout.start :], sample, strict=True):
            _check_width(lines.start, row, layout.width)
        decimal = options.decimal or self._find_decimal(sample)
        layout.guesses[:0] = self.guesses
        source, empty_width = self.source, None
        if self.options.trained:
            first_line = self.lines[layout.start - 1].stop if layout.start else 1
            source, empty_width = self._without_empty_end(), layout.width

        def row_name(position: int) -> str:
            starts = (lines.start for lines, _ in self.records(empty_width))
            body = (line for line in starts if line >= first_line)
            return f"row {position + 1} (line {next(islice(body, position, None), '?')})"

        body = Body(source, first_line, layout.width, self.separator, decimal or ".", self.options)
        texts = _text_positions(layout, sample, options)
        try:
            columns = body.columns(texts)
        except InputError:
            self._check_widths(body)  # That names the line, if a row is too long.
            raise
        # pandas pads a short row silently, and keeps a row of bare separators.
        if _empty_cells(columns[-1]).any():
            if not self._is_full(body, columns):
                self._check_widths(body)
            if not empty_width and reduce(np.logical_and, map(_empty_cells, columns)).any():
                blank = rf'(?m)^(?:[ \t\r{self.separator}]|"")++$'.encode()
                content, found = re.subn(blank, b"", source.content)
                columns = replace(body, source=Source(content)).columns(texts) if found else columns
        return build_table(columns, layout, options, decimal, row_name)

    def _without_empty_end(self) -> Source:
        content, blank = self.source.content, f" \t\r\n{self.separator}".encode()
        end = next(at for at in range(len(content), 0, -1) if content[at - 1] not in blank)
        line_end = content.find(b"\n", end) + 1
        return Source(content[:line_end]) if 0 < line_end < len(content) else self.source

    def _is_full(self, body: Body, columns: list[RawColumn]) -> bool:
        """Whether counting separators proves that no row is short."""
        separator = self.separator
        texts = ("".join(each.texts) for each in columns if isinstance(each, Cells))
        if separator == " " or any(separator in text for text in texts):
            return False
        blocks = self.source.blocks(len(body.above))
        count = sum(np.count_nonzero(block == ord(separator)) for block in blocks)
        return count == len(columns[0]) * (len(columns) - 1)

    def _check_widths(self, body: Body) -> None:
        for lines, row in self.records():
            if lines.start >= body.first_line:
                _check_width(lines.start, row, body.width)

    def _find_decimal(self, sample: list[Row]) -> str | None:
        if mark := decimal_mark(sample, self.separator == ";", self.options.known.decimal):
            return mark
        fractions_later = self.separator == ";" and self.source.has(b",")
        pattern = rb"(?m)(^|;)-?\d+,\d+(;|\r?$)"
        return "," if fractions_later and re.search(pattern, self.source.content) else None


def _check_width(line: int, row: Row, width: int) -> None:
    if len(row) != width:
        raise InputError(
            f"line {line} has {counted(len(row), 'cell')}, but the table has"
            f" {counted(width, 'column')}; look for a missing or extra separator or quote"
        )


def _empty_cells(column: RawColumn) -> Array:
    if not isinstance(column, Cells):
        return np.isnan(column)
    if all(column.tidied):
        return np.zeros(len(column), bool)
    return np.array([not text for text in column.tidied])[column.codes]


def _text_positions(layout: Layout, sample: list[Row], options: Options) -> set[int]:
    """The columns that the sample does not show to be numbers."""
    positions = set()
    for i, (name, *cells) in enumerate(zip(layout.names, *sample, strict=True)):
        row_names = i == 0 and layout.heading and not layout.heading[0]
        if (
            options.keeps_spelling(name)
            or any(map(is_word, cells[:5]))
            or not any(map(is_number, cells))
            or are_codes(cells)
            or (row_names and not all(map(str.isdigit, cells)))
        ):
            positions.add(i)
    return positions
