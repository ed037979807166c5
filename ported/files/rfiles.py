"""R's .rds and .RData files."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd
from rdata.conversion import SimpleConverter
from rdata.parser import RObject, RObjectType, parse_data

from ported._base.errors import InputError
from ported.files.options import choose
from ported.files.table_building import are_row_numbers

_ATOMIC = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)


def read_r_file(content: bytes, variable: str | None) -> pd.DataFrame:
    """Read a data frame or a matrix, alone or from a workspace or a list."""
    parsed = parse_data(content)
    converter = SimpleConverter({}, default_encoding=parsed.extra.encoding or "utf-8")
    reader = _Reader(converter)
    tables = dict(reader.tables("", parsed.object))
    # A lone object has no name to ask for.
    return reader.table(choose("variable", tables, None if "" in tables else variable))


class _Reader:
    """Converts only the object asked for, as a workspace may hold things that cannot be."""

    def __init__(self, converter: SimpleConverter) -> None:
        self.converter = converter

    def tables(self, name: str, item: RObject) -> Iterator[tuple[str, RObject]]:
        """Yield every data frame and matrix, by R's name for it."""
        attributes = self._attributes(item)
        members: Any = ()
        if item.info.type is RObjectType.LIST and not name:
            members = self._pairs(item).items()
        elif "data.frame" in self._classes(item):
            yield name, item
        elif item.info.type in _ATOMIC and "dim" in attributes:
            if len(attributes["dim"].value) == 2:
                yield name, item
        elif item.info.type is RObjectType.VEC and not self._classes(item):
            members = zip(self._names(item, len(item.value)), item.value, strict=True)
        for key, member in members:
            yield from self.tables(f"{name}${key}" if name else key, member)

    def table(self, item: RObject) -> pd.DataFrame:
        """Convert a data frame or a matrix."""
        attributes = self._attributes(item)
        if item.info.type is RObjectType.VEC:
            columns = []
            for name, member in zip(self._names(item, len(item.value)), item.value, strict=True):
                if "dim" in self._attributes(member) and member.info.type in _ATOMIC:
                    inner = self._matrix_columns(member)
                    columns += [(f"{name}.{k}" if len(inner) > 1 else name, v) for k, v in inner]
                else:
                    columns.append((name, self._vector(name, member)))
            row_names = self._values(attributes["row.names"])
        else:
            columns = self._matrix_columns(item)
            row_names = self._dimnames(item)[0]
        if len(dict(columns)) < len(columns):
            names = pd.Index([name for name, _ in columns])
            raise InputError(f"two columns are called {names[names.duplicated()][0]!r}; rename one")
        frame = pd.DataFrame(dict(columns))
        # Automatic row names are stored as NA and a count.
        if row_names is not None and not np.ma.is_masked(row_names):
            index = pd.Index(np.asarray(row_names).tolist())
            if not are_row_numbers(index, frame.columns):
                frame.index = index
        return frame

    def _matrix_columns(self, item: RObject) -> list[tuple[str, Any]]:
        rows, *rest = map(int, self._attributes(item)["dim"].value)
        values, count = self._vector("", item), int(np.prod(rest))
        if rows * count != len(values) or not rows:
            raise InputError("it holds an empty or damaged matrix")
        names = self._dimnames(item)[1] if len(rest) == 1 else None
        return [
            (f"V{i + 1}" if names is None else str(names[i]), values[i * rows : (i + 1) * rows])
            for i in range(count)
        ]

    def _vector(self, name: str, item: RObject) -> Any:
        if item.info.type not in _ATOMIC:
            raise InputError(f"column {name!r} holds neither numbers, logical values nor text")
        values, classes = self._values(item), self._classes(item)
        if item.info.type is RObjectType.STR:
            return pd.Categorical(values)
        missing, values = np.ma.getmaskarray(values), np.ma.getdata(values)
        if "factor" in classes:
            levels = self._values(self._attributes(item)["levels"])
            levels = ["<NA>" if level is None else level for level in levels]
            codes = np.where(missing, 0, values) - 1
            return pd.Categorical.from_codes(codes, levels, ordered="ordered" in classes)
        if "integer64" in classes:  # bit64 keeps its integers in the bits of doubles.
            values = values.view(np.int64)
            missing = values == np.iinfo(np.int64).min
        if values.dtype.kind == "b":
            return pd.arrays.BooleanArray(values, missing) if missing.any() else values
        if values.dtype.kind == "i" and not missing.any():
            return values.astype(np.int64)
        return np.where(missing | np.isnan(values), np.nan, values)

    def _values(self, item: RObject) -> Any:
        if item.info.type is not RObjectType.STR:
            return item.value
        texts = {each.value: each for each in item.value}
        decoded = {key: self._text(each) for key, each in texts.items()}
        return [decoded[each.value] for each in item.value]

    def _text(self, item: RObject) -> str | None:
        text = self.converter.convert(item)
        # Files from before R 3.6 do not say what their native encoding was.
        return text.decode("cp1252") if isinstance(text, bytes) else text

    def _pairs(self, item: RObject | None) -> dict[str, RObject]:
        pairs = {}
        while item is not None and item.info.type is RObjectType.LIST:
            if item.tag is not None:
                pairs[str(self.converter.convert(item.tag))] = item.value[0]
            item = item.value[1]
        return pairs

    def _attributes(self, item: RObject) -> Mapping[str, RObject]:
        return self._pairs(item.attributes)

    def _classes(self, item: RObject) -> list[str]:
        classes = self._attributes(item).get("class")
        return [] if classes is None else self._values(classes)

    def _names(self, item: RObject, count: int) -> list[str]:
        names = self._attributes(item).get("names")
        given = [""] * count if names is None else self._values(names)
        return [name or f"V{i}" for i, name in enumerate(given, 1)]

    def _dimnames(self, item: RObject) -> list[Any]:
        names = self._attributes(item).get("dimnames")
        return [None, None] if names is None else [self._values(each) for each in names.value]
