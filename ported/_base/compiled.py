"""The one place that sets Numba's options."""

import gc
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite.ir import FunctionType, IntType, VoidType
from numba.core import event
from numba.core.imputils import impl_ret_borrowed
from numba.core.types import BaseNamedTuple, CPointer, boolean, int64, void
from numba.extending import intrinsic, overload_method, register_jitable

from ported._base.checks import Array, read_only
from ported._base.kernel_cache import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: ties depend on every rounding. NumPy's error model gives IEEE results for x / 0.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
_METHOD_NAMES: set[str] = set()

as_int = cast(Callable[[Any], int], np.int64)
"""Numba compiles a subroutine again for each type of integer, so arguments are widened to one."""


def kernel(function: Function, **options: Any) -> Function:
    """Compile `function` on first use, with a disk cache, to run without the GIL."""
    compiled = numba.njit(**_OPTIONS, **options)(_marked(function))
    with suppress(RuntimeError):  # Numba found no writable folder for the cache.
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def bare_kernel(function: Function) -> Function:
    """Make a kernel that creates and returns no array. With no references to count, it compiles
    and runs sooner."""
    return kernel(function, _nrt=False)


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call. Its code is cached with theirs."""
    return cast(Function, register_jitable(**_INNER_OPTIONS)(_marked(function)))


def method(function: Function) -> Function:
    """Make a method of a `NamedTuple` a subroutine.

    A kernel is compiled for each class of record that it is given, so choosing costs nothing. The
    record needs at least one field, and no record may have a field with the method's name.
    """
    name = function.__name__
    if name not in _METHOD_NAMES:  # Numba allows one overload per name, so it serves every class.
        _METHOD_NAMES.add(name)
        find = wraps(function)(lambda record, *_: getattr(record.instance_class, name, None))
        options: dict[str, Any] = {"jit_options": _INNER_OPTIONS, "strict": False}
        overload_method(BaseNamedTuple, name, **options)(find)
    return cast(Function, _marked(function))


def _raw(typing: Any, array: Any) -> Any:
    """In a kernel, return a pointer to a C-ordered array's items, unless bounds are being checked.

    It has no length and no negative indexes, and is much less to compile and to keep in registers.
    """
    if cast(Any, numba.config).BOUNDSCHECK and array.ndim == 1:
        return array(array), lambda context, builder, _, given: impl_ret_borrowed(
            context, builder, array, given[0]
        )

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return context.make_array(array)(context, builder, given[0]).data

    return (CPointer(array.dtype)(array), generate) if array.layout == "C" else None


def _likely(typing: Any, condition: Any) -> Any:
    """In a kernel, return `condition`, and have the code laid out for its being true."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        bit = given[0].type
        expect = builder.module.declare_intrinsic(
            "llvm.expect", [bit], FunctionType(bit, [bit] * 2)
        )
        return builder.call(expect, [given[0], bit(1)])

    return boolean(boolean), generate


def _prefetch(typing: Any, array: Any, place: Any) -> Any:
    """In a kernel, start to bring an array's or a pointer's item at this place into the cache."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        data, number = given[0], IntType(32)
        if not isinstance(array, CPointer):
            data = context.make_array(array)(context, builder, data).data
        item = builder.bitcast(builder.gep(data, [given[1]]), IntType(8).as_pointer())
        kind = FunctionType(VoidType(), [item.type, number, number, number])
        fetch = builder.module.declare_intrinsic("llvm.prefetch.p0i8", fnty=kind)
        builder.call(fetch, [item, number(0), number(3), number(1)])  # To read and keep, as data.

    return void(array, int64), generate


prefetch: Any = intrinsic(_prefetch)
raw: Any = intrinsic(_raw)
likely: Any = intrinsic(_likely)


def _marked(function: Any) -> Any:
    function.is_compiled_code = True  # The cache follows such functions from the kernels' source.
    return function


def kernel_matrix(X: Array) -> Array:
    """Return a read-only view in one of the few layouts that kernels are compiled for."""
    if not (X.flags.c_contiguous or X.flags.f_contiguous) or not X.flags.aligned:
        X = X.copy()
    return read_only(X)


class _CompileNotice(event.Listener):
    """Tells a person at a terminal why the first run pauses."""

    shown = False

    def on_start(self, started: event.Event) -> None:
        ours = hasattr(started.data["dispatcher"].py_func, "is_compiled_code")
        if ours and not self.shown and sys.stderr is not None and sys.stderr.isatty():
            self.shown = True
            print("ported: compiling for first use; this takes a few seconds", file=sys.stderr)

    def on_end(self, ended: event.Event) -> None:
        pass


class _NoCollecting(event.Listener):
    """Pauses the garbage collector, which would take an eighth of the time and find little."""

    paused_for: Any = None

    def on_start(self, started: event.Event) -> None:
        if gc.isenabled() and hasattr(started.data["dispatcher"].py_func, "is_compiled_code"):
            self.paused_for = started.data
            gc.disable()

    def on_end(self, ended: event.Event) -> None:
        if ended.data is self.paused_for:
            self.paused_for = None
            gc.enable()


event.register("numba:compile", _CompileNotice())
event.register("numba:compile", _NoCollecting())
