"""Writing a command so that a shell passes each word on unchanged."""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from subprocess import list2cmdline

from ported._base.errors import InputError

_BARE = re.compile(r"--?[a-z][-a-z]*|\d+|(\./|[A-Za-z])[-\w=:./]*", re.ASCII)
_INERT = re.compile(r'[^"“”„$`\\!]*')
"""Text that means nothing between double quotes."""


def _quoting(quote: Callable[[str], str]) -> Callable[[Sequence[str]], str]:
    return lambda words: " ".join(word if _BARE.fullmatch(word) else quote(word) for word in words)


def _for_posix(word: str) -> str:
    return f'"{word}"' if "'" in word and _INERT.fullmatch(word) else shlex.quote(word)


def _for_powershell(word: str) -> str:
    """Curly quotes end a string too. A double quote passes whole from version 7.3."""
    if _INERT.fullmatch(word):
        return f'"{word}"'
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"


def _for_command_prompt(word: str) -> str:
    if "%" in word or not word.isprintable():
        raise InputError(f"the Command Prompt cannot pass on {word!r:.60}; use PowerShell")
    quoted = '"' + list2cmdline([" " + word])[2:]  # The space makes it quote any word.
    # A quote within would end the quoting, so then every special letter gets a caret.
    return re.sub(r'[\^"!&|<>()]', r"^\g<0>", quoted) if '"' in word else quoted


SHELLS = {
    "macOS and Linux": _quoting(_for_posix),
    "PowerShell": _quoting(_for_powershell),
    "Command Prompt": _quoting(_for_command_prompt),
}
OWN_SHELL = "PowerShell" if os.name == "nt" else "macOS and Linux"
