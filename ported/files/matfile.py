"""The variables of a MAT file: of versions 5 to 7.3, or in Octave's text."""

from collections.abc import Callable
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
    read: Callable[[str], dict[str, Any]]
    if b"\2" in header[_VERSION] or header[_OBJECTS_OFFSET].strip(b"\0 "):
        try:
            from ported.files.mat_objects import object_variables
        except ModuleNotFoundError:
            raise InputError(
                "a MAT file of version 7.3, or with tables, strings or other objects, needs mat-io:"
                " pip install 'ported[matlab]'; or save plain matrices and cells with -v7"
            ) from None
        read = object_variables
    else:
        from ported.files.mat_variables import ordinary_variables

        text_encoding = "utf-16-le" if header.endswith(b"IM") else "utf-16-be"
        read = partial(ordinary_variables, text_encoding=text_encoding)
    with on_disk(source) as path:
        return guarded("MAT file", len(source.content), read, path)
