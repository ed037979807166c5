"""The errors that callers are meant to catch."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any

from ported._base.text import listed


class InputError(ValueError):
    """An argument or a file cannot be used. The message names it and the cause."""


class PluginError(InputError):
    """A criterion or hook failed or broke its contract. The message names it."""


def call_plugin(owner: str, function: Callable[..., Any], /, *inputs: Any, **named: Any) -> Any:
    """Call a user's function. If it fails, say whose it is."""
    try:
        return function(*inputs, **named)
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise PluginError(f"{owner} raised {type(error).__name__}: {error}") from error


def unknown_name(what: str, name: object, known: Iterable[object]) -> InputError:
    """Build the error for a name that is not among `known`, suggesting the nearest."""
    names = [str(each) for each in known]
    by_lower_case = {each.lower(): each for each in names}
    nearest = get_close_matches(str(name).lower(), by_lower_case, n=1)
    if nearest:
        return InputError(f"unknown {what} {name!r}; did you mean {by_lower_case[nearest[0]]!r}?")
    return InputError(f"unknown {what} {name!r}; choose from {listed(names, 20) or 'nothing'}")
