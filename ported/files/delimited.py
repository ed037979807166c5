"""Delimited text: the first rows tell the dialect, then pandas reads the rest."""

import codecs
import csv
import io
import re
import warnings
from collections.abc import Iterator
from functools import reduce
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.files.cells import QUOTED_NA, as_cells, decimal_mark, distinct_cells, tidy_all
from ported.files.layout import SAMPLE_ROWS, Layout, Row, commonest
from ported.files.options import Options
from ported.files.reading import MOST_COLUMNS
from ported.files.source import Source
from ported.files.table_building import build_table
from ported.model.text_values import MISSING_NUMBER, are_codes, is_number, is_word

_WIDE = 200
_WIDEST_IN_PARALLEL = 5000  # Each core builds every column again.
_MOST_BYTES_AT_ONCE = 1 << 28
_SAMPLE_BYTES = 50_000
_SAMPLE_CELLS = 500_000
_FEWEST_ROWS = 12  # Enough to get past the keyed lines of IRootLab's files.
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
        self.source = source = _regular(source.as_utf8(options.encoding, options.known.encoding))
        if (at := source.content.find(b"\0", 0)) >= 0:
            line = source.content[:at].count(b"\n") + 1
            raise InputError(
                f"line {line} has a NUL byte, so it is in no known format;"
                " if it is UTF-16 without a byte-order mark, set encoding to 'utf-16-le'"
            )
        self.guesses = list(source.guesses)
        with source.open() as stream:
            head = [*islice(stream, 20), *stream.readlines(_SAMPLE_BYTES)[:SAMPLE_ROWS]]
        sample = b"".join(head).decode("utf-8-sig")
        self.separator = options.separator or _find_separator(sample, options)
        if not options.separator and self.separator != "," and self.separator in sample:
            self.guesses.append(f"separator {self.separator!r}")
        self.source = _with_double_quotes(source, self.separator)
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
                lines = (re.sub(rf"({_QUOTED})|\t", _kept_or_space, line).strip() for line in lines)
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

        shape = first_line, layout.width, _text_positions(layout, sample, options), decimal or "."
        columns = self._parse(source, *shape)
        # pandas pads a short row silently, and keeps a row of bare separators.
        if _empty_cells(columns[-1]).any():
            if not self._is_full(columns, first_line):
                self._check_widths(first_line, layout.width)
            if not empty_width and reduce(np.logical_and, map(_empty_cells, columns)).any():
                blank = rf'(?m)^(?:[ \t\r{self.separator}]|"")++$'.encode()
                content, found = re.subn(blank, b"", source.content)
                columns = self._parse(Source(content), *shape) if found else columns
        return build_table(columns, layout, options, decimal, row_name)

    def _without_empty_end(self) -> Source:
        content, blank = self.source.content, f" \t\r\n{self.separator}".encode()
        end = next(at for at in range(len(content), 0, -1) if content[at - 1] not in blank)
        line_end = content.find(b"\n", end) + 1
        return Source(content[:line_end]) if 0 < line_end < len(content) else self.source

    def _is_full(self, columns: list[pd.Series], first_line: int) -> bool:
        """Whether counting separators proves that no row is short."""
        separator = self.separator
        if separator == " " or any(separator in "".join(distinct_cells(c)) for c in columns):
            return False
        blocks = self.source.blocks(len(_above(self.source, first_line)))
        count = sum(np.count_nonzero(block == ord(separator)) for block in blocks)
        return count == len(columns[0]) * (len(columns) - 1)

    def _parse(
        self, source: Source, first_line: int, width: int, texts: set[int], decimal: str
    ) -> list[pd.Series]:
        """Return each column as numbers, or as a Categorical of its cells as they stand."""
        above = _above(source, first_line)
        # pandas reads a large file on several cores, but only by its path.
        by_path = source.path is not None and first_line <= 2 and above.count(b'"') % 2 == 0
        by_path &= width <= _WIDEST_IN_PARALLEL
        # In chunks, few rows of very many columns take more time and more memory.
        is_flat = width > _WIDEST_IN_PARALLEL and len(source.content) < _MOST_BYTES_AT_ONCE
        trained = self.options.trained
        padded = source.has(b" ", b'"', b' "') and not (trained and trained.has_indented_labels)
        keeps_blanks = trained is not None and width == 1

        def read(**settings: Any) -> pd.DataFrame:
            quietly = warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning)
            with quietly, source.open() as stream:
                stream.seek(len(above))
                return pd.read_csv(
                    source.path if by_path else stream,
                    skiprows=first_line - 1 if by_path else 0,
                    sep=r"\s+" if self.separator == " " else self.separator,
                    decimal=decimal,
                    header=None,
                    names=[0] if keeps_blanks else None,
                    skip_blank_lines=not keeps_blanks,
                    dtype=dict.fromkeys(texts, object) or None,
                    keep_default_na=False,
                    skipinitialspace=padded,
                    compression=None,
                    low_memory=not is_flat,
                    **_EXACT | settings,
                )

        # Marks for each column take much memory, so a wide table's labels are read a second time.
        marks: Any = MISSING_NUMBER | set(filter(is_word, self.options.missing))
        if texts and width <= _WIDE:
            marks = {i: marks for i in range(width) if i not in texts}
        try:
            frame = read(na_values=marks)
            columns = [column for _, column in frame.items()]
            if gaps := sorted(
                i for i in texts if i < len(columns) and width > _WIDE and columns[i].hasnans
            ):
                for i, (_, column) in zip(
                    gaps, read(usecols=gaps, na_filter=False).items(), strict=True
                ):
                    columns[i] = column
        except (ValueError, OverflowError) as error:
            self._check_widths(first_line, width)
            cause = "a quote is never closed" if "EOF inside" in str(error) else str(error).strip()
            raise InputError(cause) from None
        if frame.shape[1] != width or not isinstance(frame.index, pd.RangeIndex):
            raise InputError(f"line {first_line} cannot be split into {width} cells")
        # A word far down a column of numbers: read it again as cells, to judge them.
        if late := {i for i, dtype in frame.dtypes.items() if dtype.kind not in "iuf"} - texts:
            return self._parse(source, first_line, width, texts | late, decimal)
        return [as_cells(column) if i in texts else column for i, column in enumerate(columns)]

    def _check_widths(self, first_line: int, width: int) -> None:
        for lines, row in self.records():
            if lines.start >= first_line:
                _check_width(lines.start, row, width)

    def _find_decimal(self, sample: list[Row]) -> str | None:
        if mark := decimal_mark(sample, self.separator == ";", self.options.known.decimal):
            return mark
        fractions_later = self.separator == ";" and self.source.has(b",")
        pattern = rb"(?m)(^|;)-?\d+,\d+(;|\r?$)"
        return "," if fractions_later and re.search(pattern, self.source.content) else None


def _check_width(line: int, row: Row, width: int) -> None:
    if len(row) != width:
        raise InputError(
            f"line {line} has {len(row)} cell{'s' * (len(row) > 1)}, but the table has {width}"
            f" column{'s' * (width > 1)}; look for a missing or extra separator or quote"
        )


def _empty_cells(column: pd.Series) -> Array:
    if column.dtype.kind in "iuf":
        return np.isnan(column.to_numpy())
    cells = distinct_cells(column)
    if all(map(str.strip, cells)):
        return np.zeros(len(column), bool)
    return column.isin([cell for cell in cells if not cell.strip()]).to_numpy()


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


def _kept_or_space(match: re.Match[str]) -> str:
    return match[1] or " "


def _above(source: Source, line: int) -> bytes:
    with source.open() as stream:
        return b"".join(islice(stream, line - 1))


def _has_bare_return(source: Source) -> bool:
    pairs = source.blocks(overlap=1)
    return source.content[-1:] == b"\r" or any(
        ((b[:-1] == 13) & (b[1:] != 10)).any() for b in pairs
    )


def _regular(source: Source) -> Source:
    """Rewrite the few things that pandas would misread."""
    content = source.content
    if source.has(b"\r") and _has_bare_return(source):
        pattern = rf"({_QUOTED})|\r\n?".encode()
        content = re.sub(pattern, lambda match: match[1] or b"\n", content)
    # Where even numbers are in quotes, quotes say nothing about NA.
    quoted_na = source.has(b'"', b"N", b'"NA"')
    if quoted_na and not re.search(rb'"-?\d+[.,]\d+"', content[:_SAMPLE_BYTES]):
        content = re.sub(rb'(?<!")"NA"(?!")', QUOTED_NA.encode(), content)
    return source if content is source.content else Source(content, None, source.guesses)


def _with_double_quotes(source: Source, separator: str) -> Source:
    """Rewrite cells in single quotes. An apostrophe elsewhere is a letter like any other."""
    if not source.has(b"'"):
        return source
    edge, padding = ("\\s", "") if separator == " " else (f"{separator}\r\n", " *")
    cell = rf"""(?<![^{edge}]){padding}'((?:[^'"\\\n]|''|\\.)*+)'{padding}(?![^{edge}])"""

    def rewritten(match: re.Match[bytes]) -> bytes:
        return match[1] or b'"' + re.sub(rb"['\\]'", b"'", match[2]) + b'"'

    text = source.content[:].removeprefix(codecs.BOM_UTF8)
    if not re.search(rf"'{padding}(?![^{edge}])".encode(), text):
        return source
    return Source(re.sub(f"({_QUOTED})|{cell}".encode(), rewritten, text), None, source.guesses)


def _find_separator(sample: str, options: Options) -> str:
    """Choose the separator that splits most lines alike, and then into the most numbers."""
    if declared := re.match(r'"?sep=([\t;,|])', sample):
        return declared[1]
    lines = [line for line in re.sub(_QUOTED, '"', sample).split("\n") if line.strip()][:50]
    if options.trained and options.trained.is_one_column(lines):
        return ";"
    # One column, with decimal commas.
    numbers = all(is_number(line.strip()) for line in lines[1:])
    if numbers and any("," in line for line in lines[1:]) and not re.search("[, ]", lines[0]):
        return ";"
    scores = {}
    for separator in _SEPARATORS:
        rows = [line.split(separator if separator != " " else None) for line in lines]
        width = commonest(len(row) for row in rows if len(row) > 1)
        fitting = [row for row in rows if len(row) == width]
        if not fitting or (rows[-1] not in fitting and 2 * len(fitting) < len(rows)):
            continue
        short_heading = len(rows[0]) == width - 1 and (width > 2 or rows[0] == ['"'])
        cells = [cell.strip() for row in fitting for cell in row[:50]]
        if separator == " ":
            # Spaces also occur inside labels, and beside real separators.
            split_badly = sum(bool(re.search(r";|,(?!\d[-+eE\d]*$)", c)) for c in cells)
            plain_words = width == 2 and len(rows[0]) == 1 and not short_heading
            if "\t" in scores or split_badly >= len(fitting) or plain_words:
                continue
        digits = sum(len(cell) for cell in cells if is_number(cell))
        scores[separator] = (len(fitting) + short_heading, digits)
    return max(scores, key=scores.__getitem__, default=",")
