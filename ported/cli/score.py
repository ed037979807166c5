"""`ported score`."""

import json
from typing import Any

import click

from ported.cli.output import deliver, remark
from ported.cli.output_options import check_outputs
from ported.cli.reading import file_and_variable, reading_options, what_was_read
from ported.cli.score_pictures import deliver_pictures, picture_options


@click.command("score")
@click.argument("model")
@click.argument("data")
@click.option(
    "-t", "--target", metavar="NAME", help="The column of true classes.  [default: as in training]"
)
@click.option(
    "--cost",
    metavar="FILE",
    help="A table of costs: true classes by predicted ones.  [default: the tree's, or 1 per error]",
)
@picture_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of text.")
@reading_options
def command(
    model: str,
    data: str,
    target: str | None,
    cost: str | None,
    roc: str | None,
    confusion: str | None,
    as_json: bool,
    variable: str | None,
    **reading: Any,
) -> None:
    """Score a saved tree on rows whose classes are known.

    It prints the confusion matrix, accuracy, kappa, cost and AUC, and each class's sensitivity,
    specificity and precision.

    \b
    Examples:
      ported score iris.json test.csv
      ported score tree.rds test.xlsx --target Species --roc roc.png
    """
    model, tree = file_and_variable(model)
    data, variable = file_and_variable(data, variable)
    costs = file_and_variable(cost)
    check_outputs(model, data, costs[0])

    from dataclasses import replace

    from ported.files.new_data import read_for
    from ported.workflow.inputs import read_costs
    from ported.workflow.saving import load_model
    from ported.workflow.scoring import score_table

    loaded = load_model(model, tree)
    table = read_for(data, replace(loaded, target=target or loaded.target), variable, **reading)
    prices = None if cost is None else read_costs(*costs)
    scores, remarks = score_table(loaded, table, target, prices, data)
    deliver_pictures(scores, roc, confusion)
    remark("\n".join([what_was_read(data, table), *remarks]))
    deliver((json.dumps(scores.summary()) if as_json else scores.text()) + "\n")
