"""The options of every command that learns from a table."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from ported._base.errors import InputError, unknown_name
from ported.cli.output_options import check_outputs
from ported.cli.reading import Command, file_and_variable, reading_options
from ported.cli.values import criterion_values, named_values

if TYPE_CHECKING:
    from ported.learning.learner import Learner
    from ported.workflow.roles import Roles

_COUNT = click.IntRange(min=1)
_SHARED = ("criterion", "param", "max_depth", "min_leaf", "pruning", "cost", "jobs")
_ROLES = ("target", "features", "ignore", "weights", "group", "side")
_OPTIONS = [
    click.option("-t", "--target", metavar="NAME", help="The class column.  [default: a guess]"),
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
    path: str
    asked: set[str]
    """The parameters that an option named."""


def read_job(
    data: str,
    variable: str | None,
    like: str | None,
    others: dict[str, Any],
    hooks: tuple[str, ...],
    **rest: Any,
) -> Job:
    """Check the outputs and settings, and then read the table and give its columns their roles."""
    path, variable = file_and_variable(data, variable)
    costs = file_and_variable(rest["cost"])
    check_outputs(path, costs[0])

    from ported.learning.learner import find_learner
    from ported.workflow.inputs import read_costs, read_roles

    options = {name.replace("_", "-"): rest.pop(name) for name in _SHARED}
    if options["cost"] is not None:
        options["cost"] = read_costs(*costs)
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

    named = {role: rest.pop(role) for role in _ROLES}
    roles = read_roles(path, variable, rest, **named)
    return Job(learner, settings, hooks, roles, path, by_option | others.keys())
