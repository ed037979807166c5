"""The one place that sets Numba's options."""

import sys
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: ties depend on every rounding. NumPy's error model gives IEEE results for x / 0.
_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile `function` on first use, with a disk cache, to run without the GIL."""
    try:
        return cast(Function, numba.njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # Numba found no writable folder for its cache.
        return cast(Function, numba.njit(**_OPTIONS)(function))


def subroutine(function: Function) -> Function:
    """Compile a function that only kernels call. Its code is cached with theirs."""
    options = _OPTIONS | {"no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, numba.extending.register_jitable(**options)(function))


class _CompileNotice(event.Listener):
    """Tells a person at a terminal why the first run pauses."""

    shown = False

    def on_start(self, started: event.Event) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("ported")
        if ours and not self.shown and sys.stderr is not None and sys.stderr.isatty():
            self.shown = True
            print("ported: compiling for first use; this takes a few seconds", file=sys.stderr)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _CompileNotice())
