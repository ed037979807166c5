"""The pictures that commands write beside their report."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ported._base.errors import InputError
from ported.cli.output import check_output
from ported.cli.reading import Command

if TYPE_CHECKING:
    from ported.scores import Scores

PICTURES = ("png", "svg")


def picture_options(command: Command) -> Command:
    """Add --roc and --confusion."""
    for name, what in (("--confusion", "the confusion matrix"), ("--roc", "the ROC curves")):
        command = click.option(name, metavar="FILE", help=f"Draw {what}, as .png or .svg.")(command)
    return command


def suffix(path: str) -> str:
    """Return a file's extension in lower case, without the dot."""
    return Path(path).suffix[1:].lower()


def check_outputs(outputs: dict[str, tuple[str | None, Any]], *inputs: str | None) -> None:
    """Before any work, check each option's file, and its extension if only some will do."""
    taken: dict[Path, str] = {}
    for option, (path, endings) in outputs.items():
        if path is None:
            continue
        if path == "-":
            raise InputError(f"{option} needs a file's name; --json prints to standard output")
        check_output(path, *inputs, option=option)
        if endings and suffix(path) not in endings:
            raise InputError(f"{option} {path} must end in .{' or .'.join(endings)}")
        if (other := taken.setdefault(Path(path).resolve(), option)) != option:
            raise InputError(f"{other} and {option} name the same file")
        if endings is PICTURES:
            import ported._base.figures  # noqa: F401  # It says what to install.


def score_pictures(scores: Scores, roc: str | None, confusion: str | None) -> dict[str, bytes]:
    """Return the content of each picture that was asked for, by its file."""
    from ported import views

    asked = ((roc, "roc_picture"), (confusion, "confusion_picture"))
    return {path: getattr(views, draw)(scores, suffix(path)) for path, draw in asked if path}
