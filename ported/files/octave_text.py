"""The text that Octave's plain `save` writes."""

import re
from io import BytesIO
from math import prod
from typing import Any

import numpy as np

from ported._base.errors import InputError

_NUMERIC = re.compile(r"(float |u?int\d+ )?(scalar|matrix)|bool|bool matrix|null_matrix")
_DEEPEST = 50


def read_variables(content: bytes) -> dict[str, Any]:
    """Return arrays, sparse matrices, cell arrays and dictionaries; None for any other type."""
    parser = _Parser(content)
    variables = {}
    try:
        while variable := parser.variable(0):
            variables[variable[0]] = variable[1]
    except (ValueError, KeyError, IndexError, OverflowError) as error:
        line = content.count(b"\n", 0, parser.stream.tell())
        raise InputError(f"Octave's text format is broken near line {line}: {error}") from None
    return variables


class _Parser:
    def __init__(self, content: bytes) -> None:
        self.content = content
        self.stream = BytesIO(content)

    def variable(self, depth: int) -> tuple[str, Any] | None:
        """Read the next variable, if there is one."""
        if depth > _DEEPEST:
            raise ValueError("variables are nested too deeply")
        if not any((line := each).startswith(b"# name: ") for each in self.stream):
            return None
        name = line[8:].strip().decode()
        kind = self._setting("type").removeprefix("global ")
        return name, self._value(kind, depth + 1)

    def _value(self, kind: str, depth: int) -> Any:
        if _NUMERIC.fullmatch(kind):
            shape, order = self._shape() if kind.endswith("matrix") else ((1, 1), "C")
            values = self._numbers().reshape(shape, order=order)
            if kind.startswith("float"):  # Printed with just enough digits for a single.
                with np.errstate(over="ignore"):
                    return values.astype(np.float32)
            return values.astype(bool) if kind.startswith("bool") else values
        if kind in ("range", "double_range"):
            self.stream.readline()
            base, limit, step = map(float, self._numbers()[:3])
            count = int((limit - base) / step + 1 + 1e-10) if step else 0
            # A longer one could match no matrix in the file.
            return (base + step * np.arange(count))[None] if count <= len(self.content) else None
        if kind in ("sparse matrix", "sparse bool matrix"):
            from scipy.sparse import coo_array

            self._setting("nnz")
            shape, _ = self._shape()
            rows, columns, values = self._numbers().reshape(-1, 3).T
            places = (rows.astype(np.int64) - 1, columns.astype(np.int64) - 1)
            return coo_array((values, places), shape)
        if kind == "diagonal matrix":
            shape, _ = self._shape()
            values = self._numbers()
            return np.diag(values) if shape == (len(values),) * 2 and len(values) <= 1000 else None
        if kind.endswith("string"):
            if not self._comes("elements"):
                return np.array([], dtype=str)
            return np.array([self._text() for _ in range(int(self._setting("elements")))], str)
        if kind == "cell":
            shape, _ = self._shape()
            cells = np.fromiter((value for _, value in self._members(prod(shape), depth)), object)
            return cells.reshape(shape, order="F")
        if kind in ("scalar struct", "struct", "class"):
            self._setting("classname") if kind == "class" else self._shape()
            fields = dict(self._members(int(self._setting("length")), depth))
            if kind == "scalar struct":
                return fields
            # Each field of a struct array is a cell array.
            if not all(isinstance(each, np.ndarray) for each in fields.values()):
                return None
            rows = zip(*(each.ravel("F") for each in fields.values()), strict=True)
            structs = [dict(zip(fields, each, strict=True)) for each in rows]
            return structs[0] if len(structs) == 1 else np.array([structs], object)
        return None

    def _members(self, count: int, depth: int) -> list[tuple[str, Any]]:
        members = []
        for _ in range(count):
            if (member := self.variable(depth)) is None:
                raise ValueError("the file ends early")
            members.append(member)
        return members

    def _comes(self, key: str) -> bool:
        return self.content.startswith(f"# {key}:".encode(), self.stream.tell())

    def _setting(self, key: str) -> str:
        while line := self.stream.readline():
            if line.strip():
                break
        if not line.startswith(f"# {key}:".encode()):
            raise ValueError(f"'# {key}:' is missing")
        return line.partition(b":")[2].strip().decode()

    def _shape(self) -> tuple[tuple[int, ...], Any]:
        """The shape, and the order in which a matrix lists its numbers."""
        if self._comes("ndims"):
            self._setting("ndims")
            shape, order = tuple(map(int, self.stream.readline().split())), "F"
        else:
            shape, order = (int(self._setting("rows")), int(self._setting("columns"))), "C"
        if not 2 <= len(shape) <= 32 or min(shape) < 0:
            raise ValueError("a size is impossible")
        return shape, order

    def _numbers(self) -> Any:
        start = self.stream.tell()
        end = self.content.find(b"#", start)
        cells = self.stream.read(end - start if end >= 0 else -1).replace(b"NA", b"NaN").split()
        return np.fromiter(map(float, cells), np.float64, len(cells))

    def _text(self) -> str:
        length = int(self._setting("length"))
        if not 0 <= length <= len(self.content) - self.stream.tell():
            raise ValueError("the file ends early")
        return self.stream.read(length).decode()
