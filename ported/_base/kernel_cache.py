"""The disk cache of compiled kernels.

Numba's own notices changes only in a kernel's file, and fails on a damaged entry. Here an entry is
one file, named after everything that went into it, so it is either right or absent.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_DIGEST_BYTES = 32


class KernelCache(FunctionCache):
    def _load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            content = self._entry(sig, target_context.codegen()).read_bytes()
            digest, body = content[:_DIGEST_BYTES], content[_DIGEST_BYTES:]
            if digest == hashlib.sha256(body).digest():
                return self._impl.rebuild(target_context, pickle.loads(body))
        return None

    def _save_overload(self, sig: Any, data: Any) -> None:
        if self._impl.check_cachable(data):
            body = dumps(self._impl.reduce(data))
            with suppress(OSError):  # A full disk only costs the next run its head start.
                self._impl.locator.ensure_cache_path()
                self._entry(sig, data.codegen).write_bytes(hashlib.sha256(body).digest() + body)

    def _entry(self, sig: Any, codegen: Any) -> Path:
        machine = (
            sys.version,
            numba.__version__,
            vars(numba.config)["BOUNDSCHECK"],
            codegen.magic_tuple(),
        )
        types = tuple(getattr(sig, "args", sig))
        ingredients = [*self._ingredients, *_of_records(types, set())]
        key = hashlib.sha256(repr((types, machine, ingredients)).encode()).hexdigest()
        return Path(self._cache_path, f"{self._py_func.__name__}-{key[:24]}.nbc")

    @cached_property
    def _ingredients(self) -> list[str]:
        options = _file_digest(str(Path(__file__).with_name("compiled.py")))
        return [options, *_ingredients(self._py_func, set())]


def _ingredients(function: Callable[..., Any], seen: set[Any]) -> Iterator[str]:
    """Describe a function's file, its records, and the constants and subroutines that it names."""
    seen.add(function)
    code, scope = function.__code__, function.__globals__
    yield _file_digest(code.co_filename)
    yield repr([x._fields for x in scope.values() if isinstance(x, type) and hasattr(x, "_fields")])
    named = [scope[name] for name in code.co_names if name in scope]
    modules = [vars(each) for each in named if isinstance(each, ModuleType)]
    named += [module[name] for module in modules for name in code.co_names if name in module]
    for value in named + [cell.cell_contents for cell in function.__closure__ or ()]:
        value = getattr(value, "py_func", value)
        if hasattr(value, "is_compiled_code"):
            yield from () if value in seen else _ingredients(value, seen)
        elif isinstance(value, type) and hasattr(value, "_fields"):
            yield from _of_record(value, seen)
        elif isinstance(value, int | float | str | tuple):
            yield repr(value)
        elif isinstance(value, np.ndarray | np.generic):
            yield value.tobytes().hex()


def _of_records(types: Any, seen: set[Any]) -> Iterator[str]:
    """Describe the records among these Numba types, however deeply they are nested."""
    for each in types:
        if isinstance(each, numba.types.BaseNamedTuple):
            yield from _of_record(vars(each)["instance_class"], seen)
        if isinstance(each, numba.types.BaseTuple):
            yield from _of_records(each, seen)


def _of_record(record: Any, seen: set[Any]) -> Iterator[str]:
    yield repr((record.__module__, record.__name__, record._fields))
    for value in vars(record).values():
        if hasattr(value, "is_compiled_code") and value not in seen:
            yield from _ingredients(value, seen)


@cache
def _file_digest(path: str) -> str:
    return hashlib.sha256(Path(path).read_bytes()).hexdigest()
