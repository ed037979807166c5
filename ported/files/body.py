"""The rows below a text file's heading, which pandas splits into columns."""

import warnings
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.threads import thread_count
from ported.files.cells import RawColumn, as_cells
from ported.files.options import Options
from ported.files.source import Source
from ported.model.text_values import MISSING_NUMBER, is_word

_WIDE = 200
_WIDEST_IN_PARALLEL = 5000  # Each core builds every column again.
_LEAST_BYTES_IN_PARALLEL = 5 << 20
_MOST_BYTES_AT_ONCE = 1 << 28
# Before 3.1, pandas rounds correctly only when asked to.
_EXACT: dict[str, Any] = {}
if tuple(map(int, pd.__version__.split(".")[:2])) < (3, 1):
    _EXACT["float_precision"] = "round_trip"


@dataclass(frozen=True)
class Body:
    """The lines of `source` from `first_line` on, which counts from 1."""

    source: Source
    first_line: int
    width: int
    separator: str
    decimal: str
    options: Options

    @cached_property
    def above(self) -> bytes:
        """The lines before it."""
        with self.source.open() as stream:
            return b"".join(islice(stream, self.first_line - 1))

    def columns(self, texts: set[int]) -> list[RawColumn]:
        """Return the columns at the positions `texts` as cells, and the others as numbers if so."""
        # Marks for each column take much memory, so a wide table's labels are read a second time.
        marks: Any = MISSING_NUMBER | set(filter(is_word, self.options.missing))
        if texts and self.width <= _WIDE:
            marks = {i: marks for i in range(self.width) if i not in texts}
        columns = self._read(texts, self.width, na_values=marks)
        # A word far down a column of numbers: read it again as cells, to judge them.
        if late := {i for i, each in enumerate(columns) if each.dtype.kind not in "iuf"} - texts:
            return self.columns(texts | late)
        if self.width > _WIDE and (gaps := [i for i in sorted(texts) if pd.isna(columns[i]).any()]):
            again = self._read(texts, len(gaps), usecols=gaps, na_filter=False)
            for i, cells in zip(gaps, again, strict=True):
                columns[i] = cells
        return [as_cells(column) if i in texts else column for i, column in enumerate(columns)]

    def _read(self, texts: set[int], count: int, **settings: Any) -> list[Array]:
        """Return the `count` columns that pandas reads with these further settings."""
        by_path = self._suits_several_cores()
        quietly = warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning)
        try:
            with quietly, self.source.open() as stream:
                stream.seek(len(self.above))
                frame = pd.read_csv(
                    self.source.path if by_path else stream,
                    skiprows=self.first_line - 1 if by_path else 0,
                    **self._settings(texts) | settings,
                )
        except (ValueError, OverflowError) as error:
            cause = "a quote is never closed" if "EOF inside" in str(error) else str(error).strip()
            raise InputError(cause) from None
        if frame.shape[1] != count or not isinstance(frame.index, pd.RangeIndex):
            raise InputError(f"line {self.first_line} cannot be split into {self.width} cells")
        columns = [column.to_numpy() for _, column in frame.items()]
        for column in columns:
            column.flags.writeable = True  # Nobody else has the frame, so it needs no copy.
        return columns

    def _suits_several_cores(self) -> bool:
        """pandas uses them only for a path. On one core a stream wins, as `skiprows` is slow."""
        return (
            self.source.path is not None
            and len(self.source.content) >= _LEAST_BYTES_IN_PARALLEL
            and self.width <= _WIDEST_IN_PARALLEL
            and self.first_line <= 2
            and self.above.count(b'"') % 2 == 0
            and thread_count(-1) > 1
        )

    def _settings(self, texts: set[int]) -> dict[str, Any]:
        source, trained = self.source, self.options.trained
        is_padded = source.has(b" ", b'"', b' "') and not (trained and trained.has_indented_labels)
        keeps_blanks = trained is not None and self.width == 1
        # In chunks, few rows of very many columns take more time and more memory.
        is_flat = self.width > _WIDEST_IN_PARALLEL and len(source.content) < _MOST_BYTES_AT_ONCE
        # Given a dtype for one column, pandas wraps every one, which takes longer than a few rows.
        as_text: dict[str, Any] = {"dtype": dict.fromkeys(texts, object) or None}
        if is_flat and len(texts) <= _WIDE:
            as_text = {"converters": dict.fromkeys(texts, str)}
        return {
            "sep": r"\s+" if self.separator == " " else self.separator,
            "decimal": self.decimal,
            "header": None,
            "names": [0] if keeps_blanks else None,
            "skip_blank_lines": not keeps_blanks,
            "keep_default_na": False,
            "skipinitialspace": is_padded,
            "compression": None,
            "low_memory": not is_flat,
            **as_text,
            **_EXACT,
        }
