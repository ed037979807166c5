"""The options of every command that learns from a table."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from ported._base.errors import InputError, unknown_name
from ported.cli.reading import Command, read_data, reading_options
from ported.cli.values import criterion_values, named_values

if TYPE_CHECKING:
    import pandas as pd

    from ported.learning.learner import Learner
    from ported.workflow.roles import Roles

_COUNT = click.IntRange(min=1)
_SHARED = ("criterion", "param", "max_depth", "min_leaf", "pruning", "cost", "jobs")
_OPTIONS = [
    click.option("-t", "--target", metavar="NAME", help="The class column.  [default: the last]"),
    click.option(
        "--features", multiple=True, metavar="NAME,...", help="Use these columns alone, even ids."
    ),
    click.option("--ignore", multiple=True, metavar="NAME,...", help="Columns to leave out."),
    click.option("--weights", metavar="NAME", help="The column of the rows' weights."),
    click.option("--group", metavar="NAME", help="Keep rows that share this column in one fold."),
    click.option(
        "--side",
        multiple=True,
        metavar="NAME,...",
        help="Columns for a criterion that asks for them.",
    ),
    click.option(
        "--like",
        metavar="LEARNER",
        help="ImbTreeEntropy or clssr_tree, for that original's tree and text; or any learner in "
        "`ported plugins`.",
    ),
    click.option("-c", "--criterion", metavar="NAME", help="A name from `ported plugins`."),
    click.option(
        "-p",
        "--param",
        multiple=True,
        callback=criterion_values,
        metavar="NAME=VALUE",
        help="A parameter of the criterion; or their values in order, as 0.5,1.",
    ),
    click.option("--max-depth", type=_COUNT, metavar="N", help="The most splits on a path."),
    click.option("--min-leaf", type=_COUNT, metavar="N", help="The fewest rows in a leaf."),
    click.option(
        "--pruning",
        metavar="KIND",
        help="none, pessimistic or chi2. Like ImbTreeEntropy: none, leafcut, prune or avoid. "
        "Like clssr_tree: none, levels or chi2.",
    ),
    click.option(
        "--cost", metavar="FILE", help="A table of costs: true classes by predicted ones."
    ),
    click.option(
        "--set",
        "others",
        multiple=True,
        callback=named_values,
        metavar="NAME=VALUE",
        help="Any other setting, by the learner's name for it, such as ccp_alpha or cp.",
    ),
    click.option(
        "--hook",
        "hooks",
        multiple=True,
        metavar="NAME[:KEY=VALUE,...]",
        help="A tree-builder hook.",
    ),
    click.option("--jobs", type=_COUNT, metavar="N", help="Threads.  [default: every core]"),
]


def training_options(command: Command) -> Command:
    """Add the options that `read_job` takes, those for reading included."""
    command = reading_options(command)
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True)
class Job:
    """What the options ask for."""

    learner: Learner
    settings: dict[str, Any]
    hooks: tuple[str, ...]
    data: Roles
    asked: set[str]
    """The parameters that an option named."""


def read_job(
    path: str,
    like: str | None,
    others: dict[str, Any],
    hooks: tuple[str, ...],
    target: str | None,
    features: tuple[str, ...],
    ignore: tuple[str, ...],
    weights: str | None,
    group: str | None,
    side: tuple[str, ...],
    **rest: Any,
) -> Job:
    """Check the settings, and then read the table and give its columns their roles."""
    from ported.learning.learner import find_learner
    from ported.workflow.roles import assign_roles

    options = {name.replace("_", "-"): rest.pop(name) for name in _SHARED}
    if options["cost"] is not None:
        options["cost"] = read_costs(options["cost"])
    learner = find_learner(like)
    given = {option: value for option, value in options.items() if value is not None}
    settings = learner.from_options(given)
    by_option = {each.name for each in learner.parameters if each.option in given}
    for name in others:
        if name not in learner.defaults:
            raise unknown_name("name in --set", name, learner.defaults)
        if name in by_option:
            raise InputError(f"--set {name} repeats what another option says")
    settings |= others
    learner.settings(settings)

    used = _with_parts(*features, *side, target, weights) if features else None
    table = read_data(path, ignored=_with_parts(*ignore, group), used=used, **rest)
    roles = assign_roles(
        table,
        target,
        features=features,
        ignore=ignore,
        weights=weights,
        group=group,
        side=side,
        labels=rest["text_columns"],
    )
    return Job(learner, settings, hooks, roles, by_option | others.keys())


def _with_parts(*names: str | None) -> tuple[str, ...]:
    """Before the table is read, a name with commas may be one column or several."""
    return tuple(part.strip() for name in names if name for part in (name, *name.split(",")))


def file_and_variable(path: str | None) -> tuple[str, str | None]:
    """Split FILE:NAME, which picks a table in a workspace or workbook."""
    file, sign, variable = (path := path or "").rpartition(":")
    picks = sign and not os.path.exists(path) and os.path.exists(file)
    return (file, variable) if picks else (path, None)


def read_costs(path: str) -> pd.DataFrame:
    """Read the table of `--cost`, labelled by class on both axes."""
    from ported.files.spreadsheet import has_row_names
    from ported.files.tables import read_table

    table = read_table(*file_and_variable(path))
    texts = table.select_dtypes("category").columns.tolist()
    return table.set_index(texts[0]) if texts and not has_row_names(table) else table
