"""What a fixture's `call` stands for: the port, the original, and how to compare the two."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from ported._base.errors import InputError, unknown_name

if TYPE_CHECKING:
    from numpy.random import Generator

    from ported.verify.tolerance import Tolerance

Args = dict[str, Any]
"""A case's arguments as plain data, with datasets filled in."""

Answer = dict[str, Any]
"""Results by key; or the cause alone, under `raises` or `crashes`."""

Cause = Literal["departure", "not promised", "tie within rounding", "real difference"]


class FixtureError(InputError):
    """A fixture is malformed. Unlike other refusals, this never satisfies `raises`."""


def refuse_unknown(what: str, names: Iterable[str], known: Sequence[str], place: str = "") -> None:
    """Refuse a fixture that uses a name which is not among `known`."""
    for name in names:
        if name not in known:
            raise FixtureError(f"{place}{unknown_name(what, name, known)}")


@dataclass(frozen=True)
class Original:
    """The MATLAB or R function that `ported record` runs for a call.

    It gets the case's `args`: by name in R, and in MATLAB in the order of `run`'s parameters.
    """

    language: Literal["matlab", "r"]
    function: str
    outputs: Sequence[str] = ()
    """Keys for the values that it returns. Leave empty if it returns a struct or a named list."""
    file: str | os.PathLike[str] | None = None
    """The .m or .R file that defines the function."""
    package: str | None = None
    """An R package to attach, or a MATLAB toolbox: "IRootLab" or "VLFeat"."""
    reshape: Callable[[Args, Answer], Answer] | None = None
    """Mends the recorded results: neither language tells a number from a list of one."""
    built_in: bool = False
    """True for ported's own calls, which the recorders in conformance/drivers run themselves."""
    stand_ins: str = ""
    """What replaces functions that Octave lacks. It is noted in what Octave records."""

    @property
    def is_bundled(self) -> bool:
        """Tell whether ported ships the code that runs it, which answers in version 1's form."""
        from ported._base.bundled import BUNDLED

        return self.built_in or Path(self.file or "").resolve().is_relative_to(BUNDLED.resolve())


@dataclass(frozen=True)
class Explanation:
    """Why the port and the original differ."""

    cause: Cause
    text: str
    """For a departure, its name. Otherwise the first choice that differs, with its scores."""
    detour: Args | None = None
    """A case like this one that avoids the cause. A live run demands agreement there instead."""


@dataclass(frozen=True)
class FixtureCall:
    """A name that fixtures may use under `call`. Offer it through `ported_fixture_calls`."""

    name: str
    run: Callable[..., Mapping[str, Any]]
    """Takes the case's `args` as keywords and returns the keys of `expect`.

    Values may be NumPy's. A value that is a function is called only if its key is expected.
    """
    original: Original | None = None
    generate: Callable[[Generator], Args] | None = None
    """Makes the `args` of one random case, for `ported verify --live`."""
    explain: Callable[[Args, Answer, Answer], Explanation | None] | None = None
    """Takes the arguments, the original's answer and the port's, when the two differ."""
    tolerance: Callable[[Args], Tolerance | None] | None = None
    """Gives the tolerance for a case whose fixture sets none. In version 1 it has no `ulps`."""
    read_file: Callable[[Path], Any] | None = None
    """Turns the file of an argument `{file: NAME}`, which lies beside the fixture, into data."""


def refused(answer: Answer) -> bool:
    """Tell whether an answer holds a cause in place of results."""
    return "raises" in answer or "crashes" in answer
