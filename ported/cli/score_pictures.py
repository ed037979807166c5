"""The pictures of scores that commands write beside their report."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ported.cli.output import deliver
from ported.cli.output_options import picture_option, suffix
from ported.cli.reading import Command

if TYPE_CHECKING:
    from ported.scores import Scores


def picture_options(command: Command) -> Command:
    """Add --roc and --confusion."""
    command = picture_option("--confusion", "the confusion matrix")(command)
    return picture_option("--roc", "the ROC curves")(command)


def deliver_pictures(scores: Scores, roc: str | None, confusion: str | None) -> None:
    """Write those that were asked for, or none if one cannot be drawn."""
    from ported import views

    asked = ((roc, "roc_picture"), (confusion, "confusion_picture"))
    drawn = {path: getattr(views, draw)(scores, suffix(path)) for path, draw in asked if path}
    for path, content in drawn.items():
        deliver(content, path)
