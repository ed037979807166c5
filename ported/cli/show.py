"""`ported show`."""

import sys
from pathlib import Path

import click

from ported._base.errors import InputError
from ported.cli.output import deliver
from ported.cli.output_options import PICTURES, check_outputs, output_option, suffix
from ported.cli.reading import file_and_variable

_FORMATS = ("text", "outline", "rules", "importance", "svg", "png", "matlab", "r", "json")
_BY_SUFFIX = {"": "text", "txt": "text", "csv": "rules", "m": "matlab"} | {
    each: each for each in (*PICTURES, "r", "json")
}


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
@output_option("-o", "--output", may_print=True, help="Write to FILE, not to standard output.")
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
    implied = _BY_SUFFIX.get(suffix(output))
    form = form or implied
    if form is None:
        raise InputError(f"the suffix of {output} names no format; give --format")
    if implied in PICTURES and form not in (implied, "importance"):
        raise InputError(f"--format {form} does not make a .{implied} file")
    if max_depth is not None and form not in PICTURES:
        raise InputError("--max-depth is for the formats svg and png")
    if form == "png" and output is None and sys.stdout.isatty():
        raise InputError("a PNG cannot be shown on a terminal; give --output FILE")

    model, variable = file_and_variable(model, variable)
    check_outputs(None if form == suffix(model) == "json" else model)

    from ported import views
    from ported.workflow.exports import exported, only_tree
    from ported.workflow.saving import load_model

    loaded = load_model(model, variable)
    if form in PICTURES:
        deliver(views.tree_picture(only_tree(loaded), form, max_depth), output)
    elif implied in PICTURES:
        deliver(views.importance_picture(only_tree(loaded), implied), output)
    else:  # MATLAB calls a function by the name of its file.
        name = Path(output).stem if output and form == implied == "matlab" else None
        deliver(exported(loaded, form, name), output)
