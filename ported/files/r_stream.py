"""Parsing what R's `saveRDS` and `save` write. Nothing in it is run.

rdata parses the stream. What it lacks for ordinary workspaces is added here: raw vectors, weak
references, packages, two markers, and byte code within a constant of byte code. Functions are
skipped.
"""

import sys
from collections import defaultdict, deque
from functools import cached_property
from typing import Any

from rdata.parser import RData, RObject, RObjectInfo, RObjectType
from rdata.parser._ascii import ParserASCII
from rdata.parser._binary import ParserBinary
from rdata.parser._parser import BYTECODE_SPECIAL_SET, Parser
from rdata.parser._xdr import ParserXDR

_PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND = 247, 248, 250, 252
_TEXT, _CLOSURE, _BYTE_CODE, _RAW, _WEAK_REFERENCE, _NULL, _REFERENCE = (
    RObjectType[name].value for name in ("STR", "CLO", "BCODE", "RAW", "WEAKREF", "NILVALUE", "REF")
)
_OWN_TYPES = {_TEXT, _CLOSURE, _BYTE_CODE, _RAW, _WEAK_REFERENCE}
_OWN_TYPES |= {_PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND}
_CELL_TYPES = {each.value for each in BYTECODE_SPECIAL_SET} - {_BYTE_CODE}
_HAS_ATTRIBUTES, _HAS_ENVIRONMENT = 1 << 9, 1 << 10
# The parser recurses for each variable of a workspace. Python's own frames cost no C stack.
_MOST_FRAMES = 200_000


def parse(content: bytes) -> RData:
    """Return the one object of an .rds file, or the pairlist of a workspace, as rdata holds it."""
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
    return parsed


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
