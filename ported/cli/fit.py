"""`ported fit`."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from ported._base.errors import InputError
from ported._base.progress import progress_bar
from ported.cli.output import check_output, deliver, remark
from ported.cli.reading import has_row_names, read_data, reading_options, what_was_read

if TYPE_CHECKING:
    import pandas as pd

    from ported.model.model import Model
    from ported.workflow.roles import Training

_COUNT = click.IntRange(min=1)


def _value(text: str) -> Any:
    """Read a number, and leave a word as it is."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            pass
    return text


def _named_values(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    """Read NAME=VALUE pairs. Parameters may instead be values in their order."""
    pairs = [text.partition("=") for text in texts]
    if all(sign for _, sign, _ in pairs):
        return {name.strip(): _value(value.strip()) for name, _, value in pairs}
    if option.name == "parameters" and not any(sign for _, sign, _ in pairs):
        return list(map(_value, texts))
    raise click.BadParameter("write NAME=VALUE")


@click.command("fit")
@click.argument("data")
@click.option("-t", "--target", metavar="NAME", help="The class column.  [default: the last]")
@click.option(
    "--like",
    type=click.Choice(("ImbTreeEntropy", "clssr_tree")),
    help="Give this original's tree and text, with its defaults and quirks.",
)
@click.option("-o", "--output", metavar="MODEL", help="Save the tree, as JSON.")
@click.option("-c", "--criterion", metavar="NAME", help="A name from `ported plugins`.")
@click.option(
    "-p",
    "--param",
    "parameters",
    multiple=True,
    callback=_named_values,
    metavar="NAME=VALUE",
    help="A parameter of the criterion.",
)
@click.option("--max-depth", type=_COUNT, metavar="N", help="The most splits on a path.")
@click.option("--min-leaf", type=_COUNT, metavar="N", help="The fewest rows in a leaf.")
@click.option(
    "--pruning",
    metavar="KIND",
    help="none, pessimistic or chi2. Like ImbTreeEntropy: none, leafcut, prune or avoid. "
    "Like clssr_tree: none, levels or chi2.",
)
@click.option("--cost", metavar="FILE", help="A table of costs: true classes by predicted ones.")
@click.option("--weights", metavar="NAME", help="The column of the rows' weights.")
@click.option("--ignore", multiple=True, metavar="NAME", help="A column to leave out.")
@click.option(
    "--set",
    "others",
    multiple=True,
    callback=_named_values,
    metavar="NAME=VALUE",
    help="Any other setting, by the learner's name for it, such as ccp_alpha or cp.",
)
@click.option("--hook", "hooks", multiple=True, metavar="NAME", help="A tree-builder hook.")
@click.option("--cv", type=click.IntRange(min=2), metavar="K", help="Cross-validate in K folds.")
@click.option("--group", metavar="NAME", help="Keep rows that share this column in one fold.")
@click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="For the folds.")
@click.option("--jobs", type=_COUNT, metavar="N", help="Threads.  [default: every core]")
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of text.")
@click.option(
    "--text-columns", multiple=True, metavar="NAME", help="A column of labels, not of numbers."
)
@reading_options
def command(
    data: str,
    target: str | None,
    like: str | None,
    output: str | None,
    criterion: str | None,
    parameters: Any,
    max_depth: int | None,
    min_leaf: int | None,
    pruning: str | None,
    cost: str | None,
    weights: str | None,
    ignore: tuple[str, ...],
    others: dict[str, Any],
    hooks: tuple[str, ...],
    cv: int | None,
    group: str | None,
    seed: int,
    jobs: int | None,
    as_json: bool,
    text_columns: tuple[str, ...],
    **reading: Any,
) -> None:
    """Fit a tree to a table, and print it.

    DATA is a text, Excel, MATLAB, R or IRootLab file. Options that take a NAME=VALUE or a column
    to leave out may be repeated.

    \b
    Examples:
      ported fit iris.csv --target Species --output iris.json
      ported fit iris.rds --like ImbTreeEntropy -c Renyi -p alpha=2 --set cp=0.01
      ported fit spectra.mat --like clssr_tree -c fsgt_fisher --cv 10
      ported fit visits.xlsx --cost cost.csv --cv 5 --group patient
    """
    cost_file, cost_variable = _file_and_variable(cost or "")
    check_output(output, data, cost_file)
    if output == "-":
        raise InputError("--output needs a file's name; --json prints the model")
    if group is not None and cv is None:
        raise InputError("--group is for --cv; to leave a column out, use --ignore")

    from ported.cli.learners import Choices, learner
    from ported.cli.show import model_text
    from ported.workflow.cross_validation import assign_folds, cross_validate
    from ported.workflow.roles import assign_roles
    from ported.workflow.saving import model_json

    costs = None if cost is None else _read_costs(cost_file, cost_variable)
    settings = criterion, parameters or None, max_depth, min_leaf, pruning, costs, jobs, others
    fit = learner(like, Choices(*settings))
    table = read_data(
        data,
        is_used=lambda name: name not in (*ignore, group),
        text_columns=text_columns,
        **reading,
    )
    rows, remarks = assign_roles(table, target, weights, group, ignore, text_columns)

    folds = None if cv is None else assign_folds(rows, cv, seed)
    with progress_bar("Fitting") as report:
        fits = _Fits(fit, hooks, report, 1 + (cv or 0))
        model = fits.fit(rows)
        validation = None if folds is None else cross_validate(rows, folds, fits.fit, costs)

    text = model_text(model)
    saved = model_json(model) if as_json or output is not None else ""
    if output is not None:
        deliver(saved, output)
    remark("\n".join([what_was_read(data, table), *remarks]))  # Only now: a refusal is one line.
    if as_json:
        results = {"target": rows.target.name, "guesses": table.attrs["guesses"], "text": text}
        results["cross_validation"] = validation and validation.summary()
        deliver(json.dumps(results | {"model": json.loads(saved)}) + "\n")
    else:
        deliver(text + "\n" + ("" if validation is None else f"\n{validation.text()}\n"))


@dataclass
class _Fits:
    """Runs several fits under one progress bar, as whose hook it serves."""

    learner: Callable[[Training, Any], Model]
    hooks: tuple[str, ...]
    report: Callable[[float], None]
    count: int
    done: int = 0

    def fit(self, rows: Training) -> Model:
        model = self.learner(rows, [*self.hooks, self])
        self.done += 1
        return model

    def ported_progress(self, share: float) -> None:
        self.report((self.done + share) / self.count)


def _file_and_variable(path: str) -> tuple[str, str | None]:
    """Split FILE:NAME, which picks a table in a workspace or workbook."""
    file, sign, variable = path.rpartition(":")
    picks = sign and not os.path.exists(path) and os.path.exists(file)
    return (file, variable) if picks else (path, None)


def _read_costs(path: str, variable: str | None) -> pd.DataFrame:
    from ported.files.tables import read_table

    table = read_table(path, variable)
    texts = table.select_dtypes("category").columns.tolist()
    return table.set_index(texts[0]) if texts and not has_row_names(table) else table
