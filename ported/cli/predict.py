"""`ported predict`."""

from __future__ import annotations

import json
from typing import Any

import click

from ported.cli.output import deliver, remark
from ported.cli.output_options import check_outputs, output_option, suffix
from ported.cli.reading import file_and_variable, reading_options, what_was_read


@click.command("predict")
@click.argument("model")
@click.argument("data")
@output_option(
    "-o",
    "--output",
    formats=["csv", "json"],
    may_print=True,
    help="Write to FILE, not to standard output.",
)
@click.option("--json", "as_json", is_flag=True, help="Write JSON, as for a FILE ending in .json.")
@reading_options
def command(
    model: str, data: str, output: str | None, as_json: bool, variable: str | None, **reading: Any
) -> None:
    """Classify the rows of DATA with a saved tree.

    The result is CSV: each class's probability, then the class. Columns are matched by name, and
    those that the tree does not test may be absent.

    \b
    Examples:
      ported predict iris.json new.csv
      ported predict iris.json new.xlsx --output classes.csv
    """
    model, tree = file_and_variable(model)
    data, variable = file_and_variable(data, variable)
    check_outputs(model, data)

    from ported.files.new_data import read_for
    from ported.files.spreadsheet import csv_text, has_row_names
    from ported.workflow.predicting import predict_table
    from ported.workflow.saving import load_model

    loaded = load_model(model, tree)
    table = read_for(data, loaded, variable, **reading)
    predictions, remarks = predict_table(loaded, table, data)
    remark("\n".join([what_was_read(data, table), *remarks]))
    is_named = has_row_names(table)
    if as_json or suffix(output) == "json":
        results = {
            "classes": predictions.columns[:-1].tolist(),
            "rows": list(map(str, table.index)) if is_named else None,
            "probabilities": predictions.iloc[:, :-1].to_numpy().tolist(),
            "predicted": predictions.iloc[:, -1].to_numpy(object, na_value=None).tolist(),
        }
        deliver(json.dumps(results) + "\n", output)
    else:
        deliver(csv_text(predictions, index=is_named), output)
