"""Recognising R's and MATLAB's own files, which may hold tables or trees."""

import re

from ported.files.source import Source

_MAT = re.compile(rb"(?s)MATLAB \d\.\d MAT-file|.{124}(\0[\1\2]IM|[\1\2]\0MI)")
_OCTAVE_TEXT = re.compile(rb"(#.*\n)?# name: .*\n# type: ")
_R = re.compile(rb"RD[ABX][23]\r?\n|[BX]\n[\0\2\3]\0\0|A\r?\n[23]\r?\n\d{6}\r?\n\d{6}\r?\n")
_START = 1000


def is_r_file(source: Source) -> bool:
    """Whether `saveRDS` or `save` wrote it."""
    return bool(_R.match(source.content[:_START]))


def is_matlab_file(source: Source) -> bool:
    """Whether it is a MAT file, binary or in Octave's text."""
    return bool(_MAT.match(source.content[:_START])) or is_octave_text(source)


def is_octave_text(source: Source) -> bool:
    """Whether Octave's plain `save` wrote it."""
    return bool(_OCTAVE_TEXT.match(source.content[:_START]))
