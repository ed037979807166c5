"""The objects in R's .rds and .RData files, converted as far as they are asked for."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from rdata.parser import CharFlags, RObject, RObjectType

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.r_numbers import NA_PAYLOAD, number_text
from ported.files.names import with_stand_ins
from ported.files.r_stream import parse
from ported.files.typed_table import check_cells

_VECTOR_KINDS = {
    RObjectType.LGL: "logical",
    RObjectType.INT: "integer",
    RObjectType.REAL: "double",
    RObjectType.STR: "character",
}
_KINDS = _VECTOR_KINDS | {
    RObjectType.VEC: "list",
    RObjectType.LIST: "pairlist",
    RObjectType.ENV: "environment",
    RObjectType.NILVALUE: "NULL",
}
_UNICODE = int(CharFlags.UTF8 | CharFlags.ASCII)  # Arithmetic on an enumeration is slow.


def read_r_object(content: bytes, encoding: str | None = None) -> "RValue":
    """Return what `saveRDS` wrote, or the pairlist of what `save` wrote."""
    parsed = parse(content)
    return RValue(parsed.object, encoding or parsed.extra.encoding or "UTF-8")


class RValue:
    """An R object, converted only as far as it is asked, since a workspace may hold anything."""

    def __init__(self, item: RObject, encoding: str) -> None:
        self.item = item
        self._encoding = encoding

    @cached_property
    def kind(self) -> str:
        """R's `typeof`, or "other"."""
        if self.item.info.type is RObjectType.ALTREP:  # It names the type that it stands for.
            code = self.item.value[0].value[1].value[1].value[0].value[0]
            return _KINDS.get(RObjectType(code), "other")
        return _KINDS.get(self.item.info.type, "other")

    @property
    def is_atomic(self) -> bool:
        """Whether it holds logical values, numbers or text."""
        return self.kind in _VECTOR_KINDS.values()

    @cached_property
    def attributes(self) -> dict[str, "RValue"]:
        """R's `attributes`."""
        is_compact = self.item.info.type is RObjectType.ALTREP
        return dict(self._pairs(self.item.value[2] if is_compact else self.item.attributes))

    @property
    def classes(self) -> list[str]:
        """R's `oldClass`."""
        return self.attribute("class", [])

    def attribute(self, name: str, default: Any = None) -> Any:
        """Return the values of an attribute."""
        return self.attributes[name].values() if name in self.attributes else default

    def members(self) -> list[tuple[str, "RValue"]]:
        """The named contents of a list, a pairlist or an environment."""
        if self.kind == "environment":
            buckets = self.item.value.hash_table.value or []
            return [
                pair for each in (self.item.value.frame, *buckets) for pair in self._pairs(each)
            ]
        if self.kind != "list":
            return list(self._pairs(self.item))
        members = self.values()
        names = with_stand_ins(self.attribute("names", [None] * len(members)))
        return list(zip(names, members, strict=True))

    def values(self) -> Any:
        """An array, masked where whole numbers are NA; or a list of text or of objects."""
        if self.item.info.type is RObjectType.ALTREP:
            return self._expanded()
        if self.kind == "character":
            decoded = {each: self._decoded(*each) for each in set(self.item.value)}
            return list(map(decoded.__getitem__, self.item.value))
        if self.kind == "list":
            return [RValue(each, self._encoding) for each in self.item.value]
        return self.item.value

    def length(self) -> int:
        """The length of a vector. That of `1:1e9` is known without writing it out."""
        if self.item.info.type is not RObjectType.ALTREP:
            return len(self.item.value)
        if self._form.startswith("compact_"):
            return int(self.item.value[1].value[0])
        return self._wrapped.length() if self._wrapped else 0

    @property
    def _form(self) -> str:
        """The name of the way in which R stores a vector that it has not written out."""
        return self._symbol(self.item.value[0].value[0])

    @property
    def _wrapped(self) -> "RValue | None":
        is_known = self._form.startswith("wrap_") or self._form == "deferred_string"
        return RValue(self.item.value[1].value[0], self._encoding) if is_known else None

    def _expanded(self) -> Any:
        form, state = self._form, self.item.value[1]
        if form.startswith("compact_"):
            count, start, step = state.value
            check_cells(count)
            return (start + step * np.arange(count)).astype(int if "int" in form else float)
        if self._wrapped is None:
            raise InputError(f"it holds a vector of the kind {form!r}, which only R can expand")
        values = self._wrapped.values()
        if form.startswith("wrap_"):
            return values
        if values.dtype.kind == "i":
            return [None if number is None else str(number) for number in values.tolist()]
        return _number_texts(values, int(state.value[1].value[0]))

    def _pairs(self, item: RObject | None) -> Iterator[tuple[str, "RValue"]]:
        while item is not None and item.info.type is RObjectType.LIST:
            if item.tag is not None:
                yield self._symbol(item.tag), RValue(item.value[0], self._encoding)
            item = item.value[1]

    def _symbol(self, item: RObject) -> str:
        characters = item.value
        return str(self._decoded(characters.info.gp, characters.value))

    def _decoded(self, flags: int, text: bytes | None) -> str | None:
        encoding = self._encoding
        if flags & _UNICODE:
            encoding = "UTF-8"
        elif flags & CharFlags.LATIN1:
            encoding = "Latin-1"
        try:
            return None if text is None else text.decode(encoding)
        except (UnicodeDecodeError, LookupError):
            raise InputError(
                f"its text {text!r:.40} is not in {encoding}; set encoding, such as cp1252"
            ) from None


def _number_texts(numbers: Array, scipen: int) -> list[str | None]:
    """What `as.character` gives. R saves the numbers, and writes them out when they are read."""
    patterns, places = np.unique(numbers.view(np.int64), return_inverse=True)
    texts = [
        number_text(number, scipen) if number == number else None if is_na else "NaN"
        for number, is_na in zip(
            patterns.view(np.float64).tolist(), patterns & 0xFFFFFFFF == NA_PAYLOAD, strict=True
        )
    ]
    return np.array(texts, object)[places].tolist()
