"""The user's two functions: the port in Python, and its original in R or MATLAB."""

from __future__ import annotations

import inspect
import keyword
import os
import re
import sys
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from ported._base.errors import InputError, PluginError
from ported.verify.call import Answer, Args, FixtureCall, FixtureError, Original
from ported.verify.notation import fields_of
from ported.verify.python_values import to_python

Function = Callable[..., Any] | str
"""A Python function, or its name as MODULE:FUNCTION or FILE.py:FUNCTION."""

# These are faults of the port itself, so they never count as its refusal of an input.
_FAULTS = (
    AttributeError,
    ImportError,
    MemoryError,
    NameError,
    NotImplementedError,
    RecursionError,
    SyntaxError,
)


class _Arguments(NamedTuple):
    positional: list[Any]
    named: Args


@dataclass(frozen=True)
class Port:
    """A user's function as a call's `run`: it takes a fixture's arguments, and gives `value`."""

    function: Callable[..., Any]

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    def __call__(self, /, **args: Any) -> Answer:
        parameters = self._parameters()
        by_position = [p for p in parameters.values() if p.kind <= p.POSITIONAL_OR_KEYWORD]
        positional, named = self.split({k: to_python(v) for k, v in fields_of(args, "").items()})
        positional[: len(by_position)] = map(_as_annotated, positional, by_position)
        named = {name: _as_annotated(value, parameters.get(name)) for name, value in named.items()}
        try:
            with np.errstate(all="ignore"):  # R and MATLAB give Inf and NaN in silence.
                return {"value": self.function(*positional, **named)}
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)[1:2]
            where = "".join(f" ({Path(f.filename).name}, line {f.lineno})" for f in frames)
            kind = PluginError if isinstance(error, _FAULTS) else InputError
            raise kind(f"{type(error).__name__}: {error}{where}") from error

    def _signature(self) -> inspect.Signature | None:
        try:
            return inspect.signature(self.function)
        except ValueError:  # Some compiled functions have none.
            return None

    def _parameters(self) -> dict[str, inspect.Parameter]:
        signature = self._signature()
        return dict(signature.parameters) if signature else {}

    def split(self, args: Args) -> _Arguments:
        """Return the arguments by position and by Python's names, if the function takes them."""
        positional = [args[key] for key in sorted(filter(str.isdecimal, args), key=int)]
        named = {self._python_name(k): v for k, v in args.items() if not k.isdecimal()}
        if signature := self._signature():
            try:
                signature.bind(*positional, **named)
            except TypeError as error:
                raise FixtureError(
                    f"{self.name}({', '.join(signature.parameters)}) cannot take the arguments "
                    f"{', '.join(args)}: {error}. Use the same names on both sides, or write "
                    "`args` as a list"
                ) from None
        return _Arguments(positional, named)

    def _python_name(self, name: str) -> str:
        """Return na_rm for na.rm, lambda_ for lambda, and x for X if the function has no X."""
        name = name.replace(".", "_") + "_" * keyword.iskeyword(name)
        parameters = self._parameters()
        return name.lower() if name not in parameters and name.lower() in parameters else name

    def in_order(self, args: Args) -> list[str] | None:
        """Return the keys in the order of the parameters, or None if one of those is left out."""
        keys = sorted(filter(str.isdecimal, args), key=int)
        by_name = {self._python_name(key): key for key in args if not key.isdecimal()}
        wanted = list(self._parameters())[len(keys) :][: len(by_name)]
        return keys + [by_name[name] for name in wanted] if set(wanted) == set(by_name) else None


def _as_annotated(value: Any, parameter: inspect.Parameter | None) -> Any:
    """Give a list, an array or a float to a parameter that is annotated as one."""
    annotation = str(parameter.annotation if parameter else "").lower()
    kind = re.sub(r"^<class '|(\[|'| \|).*", "", annotation).rpartition(".")[2]
    if value is None or isinstance(value, dict):
        return value
    if kind in ("list", "sequence") and not isinstance(value, list):
        return np.atleast_1d(value).tolist()
    if kind == "ndarray":
        array = np.atleast_1d(value)
        return array.astype(float) if "float" in annotation else array
    return float(value) if kind == "float" and type(value) is int else value


def port_call(function: Function, original: Original | None = None) -> FixtureCall:
    """Return the call that runs a user's function."""
    port = Port(function if callable(function) else _imported(function))
    return FixtureCall(port.name, port, original)


def _imported(name: str) -> Callable[..., Any]:
    module, _, attribute = str(name).rpartition(":")
    if not module or not attribute:
        raise InputError(f"name the port as MODULE:FUNCTION or FILE.py:FUNCTION, not {name!r}")
    file = Path(module if module.endswith(".py") else f"{module}.py").resolve()
    if module.endswith(".py") and not file.is_file():
        raise InputError(f"cannot find {module}")
    if str(file.parent) not in sys.path:  # It stays, for what the port imports when it is called.
        sys.path.insert(0, str(file.parent))
    try:
        function = attrgetter(attribute)(_loaded(file) if file.is_file() else import_module(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"cannot import {name}: {type(error).__name__}: {error}") from None
    if not callable(function):
        raise InputError(f"{name} is not a function")
    return function


def _loaded(file: Path) -> ModuleType:
    """Run the user's file, even if a module of its name has been imported from elsewhere."""
    name = f"{file.stem} (port)" if file.stem in sys.modules else file.stem
    spec = spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def r_original(name: str | os.PathLike[str], outputs: Sequence[str] = ()) -> Original:
    """Return the function named as FILE.R:NAME, FILE.R, PACKAGE::NAME or NAME."""
    name = os.fspath(name)
    if in_package := re.fullmatch(r"([\w.]+):::?(.+)", name):
        return Original("r", in_package[2], outputs, package=in_package[1])
    if name.lower().endswith(".r"):
        return Original("r", Path(name).stem, outputs, name)
    file, _, function = name.rpartition(":")
    return Original("r", function, outputs, file or None)


def matlab_original(name: str | os.PathLike[str], outputs: Sequence[str] = ()) -> Original:
    """Return the function named as FILE.m, or as NAME if it is on the interpreter's path."""
    name = os.fspath(name)
    file = Path(name) if name.endswith(".m") else None
    function = file.stem if file else name
    if not re.fullmatch(r"[A-Za-z][\w.]*", function, re.ASCII):
        raise InputError(f"name the MATLAB function as FILE.m or NAME, not {name!r}")
    return Original("matlab", function, outputs, file)
