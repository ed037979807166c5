"""Telling a file's format by its content, and calling its reader."""

import re
from collections.abc import Callable
from typing import TypeAlias

import pandas as pd

from ported._base.errors import InputError
from ported.files import irootlab, statistical
from ported.files.dataset import Dataset
from ported.files.delimited import DelimitedText
from ported.files.options import Options
from ported.files.signatures import is_matlab_file, is_r_file
from ported.files.source import Source, read_source

Contents: TypeAlias = Dataset | pd.DataFrame


_WORKBOOK = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_PARQUET = b"PAR1\x15"
_SPSS = re.compile(rb"\$FL[23]@\(#\)")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\1\2]\x01")
_ARFF = re.compile(rb"(?i)[\x80-\xff]{0,3}(?:\s|%[^\r\n]*+)*+@(relation|attribute)\s")
_START = 1 << 18  # An ARFF file may describe its data at length before its first keyword.


def read_contents(
    path: str,
    variable: str | None,
    options: Options,
    read_plain_text: Callable[[DelimitedText], Contents],
) -> Contents:
    """Choose the reader by the first bytes. Each is imported only when its format turns up."""
    with read_source(path) as source:
        return _contents(source, variable, options, read_plain_text)


def _contents(
    source: Source,
    variable: str | None,
    options: Options,
    read_plain_text: Callable[[DelimitedText], Contents],
) -> Contents:
    start = source.content[:_START]
    if is_matlab_file(source):
        from ported.files.matfile import read_variables
        from ported.files.matlab import find_table

        return find_table(read_variables(source), variable)
    if is_r_file(source):
        from ported.files.rfiles import read_r_file

        return read_r_file(source.content[:], variable, options.encoding)
    if start.startswith(_WORKBOOK):
        from ported.files.workbook import read_workbook

        return read_workbook(source.content[:], variable, options)
    if start.startswith((b"Octave-1-", b"\x89HDF")):
        raise InputError("Octave's -binary and -hdf5 formats are not supported; save with -v7")
    if variable is not None:
        raise InputError(f"it holds one table, so it has no variable {variable!r}")
    if (table := _declared_table(source, start, options.encoding)) is not None:
        return table
    text = DelimitedText(source, options)
    if irootlab.is_iroot(text.rows):
        return irootlab.read_iroot(text)
    if irootlab.is_pir(text.rows) and options.heading is None:
        return irootlab.read_pir(text)
    return read_plain_text(text)


def _declared_table(source: Source, start: bytes, encoding: str | None) -> pd.DataFrame | None:
    """Read a format that holds one table and declares its columns' types."""
    if start.startswith(_PARQUET):
        return statistical.read_parquet(source)
    if _SPSS.match(start):
        return statistical.read_spss(source, encoding)
    if _STATA.match(start):
        return statistical.read_stata(source)
    if _ARFF.match(start.replace(b"\0", b"")):  # Without its zeros, UTF-16 looks the same.
        from ported.files.arff import read_arff

        text = source.as_utf8(encoding)
        table = read_arff(str(text.content, "utf-8-sig"))
        table.attrs["guesses"] = [*text.guesses, *table.attrs["guesses"]]
        return table
    return None
