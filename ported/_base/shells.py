"""Writing a command so that a shell passes each word on unchanged."""

import re
import shlex
from collections.abc import Callable, Sequence
from subprocess import list2cmdline

from ported._base.errors import InputError

_BARE = re.compile(r"--?[a-z][-a-z]*|\d+|(\./|[A-Za-z])[-\w=:./\\]*", re.ASCII)


def _powershell(words: Sequence[str]) -> str:
    """Curly single quotes end a string too. Double quotes pass whole from version 7.3."""
    return " ".join(
        word if _BARE.fullmatch(word) else "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) + "'"
        for word in words
    )


def _command_prompt(words: Sequence[str]) -> str:
    return " ".join(map(_for_command_prompt, words))


def _for_command_prompt(word: str) -> str:
    if _BARE.fullmatch(word):
        return word
    if not word.isprintable():
        raise InputError(f"the Command Prompt cannot pass on {word!r:.60}")
    quoted = '"' + list2cmdline([" " + word])[2:]  # The space makes it quote any word.
    # Quotes stop neither %NAME% nor a quote, so then every special letter gets a caret.
    return re.sub(r'[\^"%!&|<>()]', r"^\g<0>", quoted) if re.search('["%!]', word) else quoted


SHELLS: dict[str, Callable[[Sequence[str]], str]] = {
    "macOS and Linux": shlex.join,
    "PowerShell": _powershell,
    "Command Prompt": _command_prompt,
}
