"""The objects in R's .rds and .RData files. Nothing in them is run.

rdata parses the stream. What it lacks for ordinary workspaces is added here: raw vectors, weak
references, packages, two markers, and byte code within a constant of byte code. Functions are
skipped.
"""

import sys
from collections import defaultdict, deque
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from rdata.parser import CharFlags, RObject, RObjectInfo, RObjectType
from rdata.parser._ascii import ParserASCII
from rdata.parser._binary import ParserBinary
from rdata.parser._parser import BYTECODE_SPECIAL_SET, Parser
from rdata.parser._xdr import ParserXDR

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.r_numbers import number_text
from ported.files.typed_table import check_cells

_PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND = 247, 248, 250, 252
_TEXT, _CLOSURE, _BYTE_CODE, _RAW, _WEAK_REFERENCE, _NULL, _REFERENCE = (
    RObjectType[name].value for name in ("STR", "CLO", "BCODE", "RAW", "WEAKREF", "NILVALUE", "REF")
)
_OWN_TYPES = {_TEXT, _CLOSURE, _BYTE_CODE, _RAW, _WEAK_REFERENCE}
_OWN_TYPES |= {_PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND}
_CELL_TYPES = {each.value for each in BYTECODE_SPECIAL_SET} - {_BYTE_CODE}
_HAS_ATTRIBUTES, _HAS_ENVIRONMENT = 1 << 9, 1 << 10
_NA_PAYLOAD = 1954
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
# The parser recurses for each variable of a workspace. Python's own frames cost no C stack.
_MOST_FRAMES = 200_000


def read_r_object(content: bytes, encoding: str | None = None) -> "RValue":
    """Return what `saveRDS` wrote, or the pairlist of what `save` wrote."""
    if content.startswith(b"RD"):
        content = content.partition(b"\n")[2]
    form, _, body = content.partition(b"\n")
    parser = _PARSERS[form[:1]](body, expand_altrep=False, altrep_constructor_dict={})
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _MOST_FRAMES))
    try:
        parsed = parser.parse_all()
    finally:
        sys.setrecursionlimit(limit)
    parser.check_complete()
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
        names = self.attribute("names", [""] * len(members))
        named = enumerate(zip(names, members, strict=True), 1)
        return [(name or f"V{i}", member) for i, (name, member) in named]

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
        if flags & (CharFlags.UTF8 | CharFlags.ASCII):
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
            patterns.view(np.float64).tolist(), patterns & 0xFFFFFFFF == _NA_PAYLOAD, strict=True
        )
    ]
    return np.array(texts, object)[places].tolist()


def _bare(kind: RObjectType) -> RObject:
    return RObject(RObjectInfo(kind, False, False, False, 0, 0), None, None)


_NULL_OBJECT = _bare(RObjectType.NILVALUE)


class _Mended(Parser):
    _put_back: int | None = None

    def parse_int(self) -> int:
        number, self._put_back = self._put_back, None
        return self._next_int() if number is None else number

    def _next_int(self) -> int:
        return super().parse_int()

    def _skip_bytes(self, count: int) -> None:
        self.parse_string(count)

    def parse_R_object(
        self, reference_list: Any = None, bytecode_rep_list: Any = None, info_int: Any = None
    ) -> RObject:
        references = [] if reference_list is None else reference_list
        flags = self.parse_int()
        code = flags & 0xFF
        if code == _NULL:
            return _NULL_OBJECT
        if code == _REFERENCE:
            return references[(flags >> 8) - 1]
        if code not in _OWN_TYPES:
            self._put_back = flags
            return super().parse_R_object(references)
        item = _bare(RObjectType.STR if code == _TEXT else RObjectType.ANY)
        if code == _CLOSURE:
            for _ in range((flags & (_HAS_ATTRIBUTES | _HAS_ENVIRONMENT)).bit_count()):
                self.parse_R_object(references)
            self._skip_arguments_and_body(references)
            return item
        if code == _TEXT:
            item.value = self._texts()
        elif code == _RAW:
            self._skip_bytes(self.parse_int())
        elif code == _BYTE_CODE:
            self.parse_int()  # The size of the table of shared cells.
            self._skip_byte_code(references)
        elif code in (_PERSISTENT, _PACKAGE):
            self.parse_int()
            self._texts()
            references.append(item)
        elif code == _WEAK_REFERENCE:
            references.append(item)
        if flags & _HAS_ATTRIBUTES:
            item.attributes = self.parse_R_object(references)
        return item

    def _texts(self) -> list[tuple[int, bytes | None]]:
        """Read each text's flags and bytes. An object for each would take ten times as long."""
        next_int, texts = self._next_int, []
        for _ in range(next_int()):
            flags, size = next_int(), next_int()
            texts.append((flags >> 12, None if size < 0 else self.parse_string(size)))
        return texts

    def _skip_arguments_and_body(self, references: list[RObject]) -> None:
        self.parse_R_object(references)
        self.parse_R_object(references)

    def _skip_byte_code(self, references: list[RObject]) -> None:
        self.parse_R_object(references)
        for _ in range(self.parse_int()):
            if (code := self.parse_int()) == _BYTE_CODE:
                self._skip_byte_code(references)
            else:
                self._skip_constant(code, references)

    def _skip_constant(self, code: int, references: list[RObject]) -> None:
        while code in _CELL_TYPES:
            if code == RObjectType.BCREPREF.value:
                self.parse_int()
                return
            if code == RObjectType.BCREPDEF.value:
                _, code = self.parse_int(), self.parse_int()
            if code in (RObjectType.ATTRLANG.value, RObjectType.ATTRLIST.value):
                self.parse_R_object(references)
            self.parse_R_object(references)  # The cell's tag, and then its head and tail.
            self._skip_constant(self.parse_int(), references)
            code = self.parse_int()
        self.parse_R_object(references)


class _Xdr(_Mended, ParserXDR):
    @cached_property
    def _functions(self) -> dict[bytes, deque[bytes]]:
        """The code of the latest functions, by how it starts."""
        return defaultdict(lambda: deque(maxlen=100))

    def _skip_arguments_and_body(self, references: list[RObject]) -> None:
        # Every node of a saved tree repeats its methods, which are nearly all of the file.
        content, start, count = self.file.getvalue(), self.file.tell(), len(references)
        alike = self._functions[content[start : start + 64]]
        for code in alike:
            if content.startswith(code, start):
                self.file.seek(start + len(code))
                return
        super()._skip_arguments_and_body(references)
        if len(references) == count:
            alike.append(content[start : self.file.tell()])

    def _next_int(self) -> int:
        if len(four := self.file.read(4)) < 4:
            raise EOFError("it ends early")
        return int.from_bytes(four, signed=True)


class _Ascii(_Mended, ParserASCII):
    def _skip_bytes(self, count: int) -> None:
        for _ in range(count):
            int(self._readline(), 16)


class _Native(_Mended, ParserBinary):
    pass


_PARSERS: dict[bytes, Any] = {b"X": _Xdr, b"A": _Ascii, b"B": _Native}
