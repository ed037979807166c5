"""Telling a file's format by its content, and calling its reader."""

import re
from collections.abc import Callable
from typing import TypeAlias

import pandas as pd

from ported._base.errors import InputError
from ported.files import irootlab
from ported.files.dataset import Dataset
from ported.files.delimited import DelimitedText
from ported.files.options import Options
from ported.files.source import read_source

Contents: TypeAlias = Dataset | pd.DataFrame


_MAT = re.compile(rb"(?s)MATLAB \d\.\d MAT-file|.{124}(\0[\1\2]IM|[\1\2]\0MI)")


_OCTAVE_TEXT = re.compile(rb"(#.*\n)?# name: .*\n# type: ")


_R = re.compile(rb"RD[ABX][23]\r?\n|[BX]\n[\0\2\3]\0\0|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n")


_WORKBOOK = (b"PK\3\4", b"\xd0\xcf\x11\xe0")


def read_contents(
    path: str,
    variable: str | None,
    options: Options,
    read_plain_text: Callable[[DelimitedText], Contents],
) -> Contents:
    """Choose the reader by the first bytes. Each is imported only when its format turns up."""
    source = read_source(path)
    start = source.content[:1000]
    if _MAT.match(start):
        from ported.files.matfile import read_mat

        return read_mat(source, variable)
    if _OCTAVE_TEXT.match(start):
        from ported.files.matlab import find_table
        from ported.files.octave_text import read_variables

        return find_table(read_variables(source.content[:]), variable)
    if _R.match(start):
        from ported.files.guarded import guarded
        from ported.files.rfiles import read_r_file

        return guarded("R file", len(source.content), read_r_file, source.content[:], variable)
    if start.startswith(_WORKBOOK):
        from ported.files.guarded import guarded
        from ported.files.workbook import read_workbook

        return guarded(
            "workbook", len(source.content), read_workbook, source.content[:], variable, options
        )
    if start.startswith((b"Octave-1-", b"\x89HDF")):
        raise InputError("Octave's -binary and -hdf5 formats are not supported; save with -v7")
    if variable is not None:
        raise InputError(f"it is a text file, so it has no variable {variable!r}")
    text = DelimitedText(source, options)
    if irootlab.is_iroot(text.rows):
        return irootlab.read_iroot(text)
    if irootlab.is_pir(text.rows) and options.heading is None:
        return irootlab.read_pir(text)
    return read_plain_text(text)
