"""The variables of a MAT file: of versions 5 to 7.3, or in Octave's text."""

from functools import partial
from typing import Any

from ported._base.errors import InputError
from ported.files import octave_text
from ported.files.guarded import guarded
from ported.files.on_disk import on_disk
from ported.files.signatures import is_octave_text
from ported.files.source import Source

_OBJECTS_OFFSET = slice(116, 124)
_VERSION = slice(124, 126)


def read_variables(source: Source) -> dict[str, Any]:
    """Return arrays, tables, and dictionaries for structs and objects."""
    if is_octave_text(source):
        return octave_text.read_variables(source.content[:])
    header = source.content[:128]
    with on_disk(source) as path:
        read = partial(guarded, "MAT file", len(source.content))
        if b"\2" not in header[_VERSION] and not header[_OBJECTS_OFFSET].strip(b"\0 "):
            from ported.files.mat_variables import ordinary_variables

            text_encoding = "utf-16-le" if header.endswith(b"IM") else "utf-16-be"
            if (variables := read(ordinary_variables, path, text_encoding)) is not None:
                return variables
        try:
            from ported.files.mat_objects import object_variables
        except ModuleNotFoundError:
            raise InputError(
                "a MAT file of version 7.3, or with tables, strings, other objects or emoji, needs"
                ' mat-io: pip install "ported[matlab]"; or save plain matrices and cells with -v7'
            ) from None
        return read(object_variables, path)
