"""`ported show`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ported._base.errors import InputError
from ported.cli.output import check_output, deliver
from ported.cli.training import file_and_variable

if TYPE_CHECKING:
    from ported.model.model import Model

_FORMATS = ("text", "outline", "rules", "importance", "svg", "png", "matlab", "r", "json")
_BY_SUFFIX = {
    "": "text",
    ".txt": "text",
    ".csv": "rules",
    ".svg": "svg",
    ".png": "png",
    ".m": "matlab",
    ".r": "r",
    ".json": "json",
}
_PICTURES = ("svg", "png")


@click.command("show")
@click.argument("model")
@click.option(
    "-f",
    "--format",
    "form",
    type=click.Choice(_FORMATS, case_sensitive=False),
    metavar="FORMAT",
    help="One of the formats above.  [default: by the suffix of FILE, or text]",
)
@click.option("-o", "--output", metavar="FILE", help="Write to FILE, not to standard output.")
@click.option(
    "--max-depth",
    type=click.IntRange(min=1),
    metavar="N",
    help="Draw only down to depth N.",
)
@click.option("--variable", metavar="NAME", help="The tree, if an R or MAT file has several.")
def command(
    model: str, form: str | None, output: str | None, max_depth: int | None, variable: str | None
) -> None:
    """Print, draw or export a tree that ported, R or MATLAB saved.

    \b
    Formats:
      text        the tree; a tree fitted --like an original has that one's text
      outline     the same plain text for every tree, with the columns' names
      rules       CSV, a rule per leaf
      importance  CSV, a row per column; a bar chart if FILE is .svg or .png
      svg, png    a drawing
      matlab, r   a function that predicts without Python
      json        the model file

    \b
    Examples:
      ported show iris.json
      ported show iris.json --output iris.svg
      ported show iris.json --format rules > rules.csv
      ported show iris.json --output predict_iris.m
    """
    output = None if output == "-" else output
    implied = _BY_SUFFIX.get(Path(output or "").suffix.lower())
    form = form or implied
    if form is None:
        raise InputError(f"the suffix of {output} names no format; give --format")
    if implied in _PICTURES and form not in (implied, "importance"):
        raise InputError(f"--format {form} does not make a .{implied} file")
    if max_depth is not None and form not in _PICTURES:
        raise InputError("--max-depth is for the formats svg and png")
    if form == "png" and output is None and sys.stdout.isatty():
        raise InputError("a PNG cannot be shown on a terminal; give --output FILE")

    model, named = file_and_variable(model)
    is_rewritten = form == "json" and model.lower().endswith(".json")
    check_output(output, None if is_rewritten else model)

    from ported import views
    from ported.model.model import Model
    from ported.workflow.saving import load_model

    loaded = load_model(model, variable or named)
    if not isinstance(loaded, Model) and form != "json":
        if form in ("text", "outline"):
            return deliver(loaded.text() + "\n", output)
        if form in ("matlab", "r"):
            raise InputError("a cascade or bag is not exported: its preprocessing would be lost")
        loaded = loaded.only_tree()
    if form in _PICTURES:
        deliver(views.tree_picture(loaded, form, max_depth), output)
    elif implied in _PICTURES:
        deliver(views.importance_picture(loaded, implied), output)
    else:
        deliver(_text(loaded, form, output), output)


def model_text(model: Model) -> str:
    """Return a tree's text, in its learner's own form."""
    from ported.learning.learner import learner_of

    return learner_of(model).text(model)


def _text(model: Any, form: str, output: str | None) -> str:
    from ported import views

    if form in ("text", "outline"):
        return (model_text if form == "text" else views.tree_text)(model) + "\n"
    if form == "json":
        from ported.workflow.saving import model_json

        return model_json(model)
    if form == "r":
        return views.r_function(model)
    if form == "matlab":  # MATLAB calls a function by the name of its file.
        is_named = output is not None and output.endswith(".m")
        return views.matlab_function(model, *[Path(output or "").stem] * is_named)
    from ported.files.spreadsheet import csv_text

    return csv_text((views.rules_table if form == "rules" else views.importance_table)(model))
