"""`ported tune`."""

import json
from typing import Any

import click

from ported._base.errors import InputError, unknown_name
from ported._base.progress import progress_bar
from ported.cli.output import deliver, remark
from ported.cli.output_options import output_option, picture_option, suffix
from ported.cli.reading import what_was_read
from ported.cli.training import read_job, training_options
from ported.cli.values import named_texts

_FOLDS = click.IntRange(min=2)


@click.command("tune")
@click.argument("data")
@click.option(
    "-g",
    "--grid",
    multiple=True,
    required=True,
    callback=named_texts,
    metavar="NAME=VALUES",
    help="A parameter of the learner or its criterion, and the values to try: 1,5,20 or 1:8,None "
    "or, with a step, 0:0.01:0.05.",
)
@click.option(
    "-m",
    "--measure",
    default="accuracy",
    metavar="NAME",
    help="accuracy (the default), balanced_accuracy, kappa, auc or cost.",
)
@click.option("--cv", type=_FOLDS, default=5, metavar="K", help="The folds.  [default: 5]")
@click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="For the folds.")
@click.option(
    "--outer", type=_FOLDS, metavar="K", help="Repeat the search in K folds, for an honest score."
)
@output_option(
    "-o",
    "--output",
    metavar="MODEL",
    formats=["json"],
    help="Save the best tree, fitted to all rows.",
)
@output_option(
    "--table",
    formats=["csv", "json"],
    by_suffix=True,
    help="Write the whole ranked table, as .csv or .json.",
)
@picture_option("--plot", "the score")
@click.option("--against", metavar="NAME", help="The parameter to draw.  [default: the first]")
@click.option(
    "--top",
    type=click.IntRange(min=1),
    default=20,
    metavar="N",
    help="Rows of text.  [default: 20]",
)
@click.option("--csv", "as_csv", is_flag=True, help="Print the ranked table as CSV.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with each fold's scores.")
@training_options
def command(
    data: str,
    grid: dict[str, str],
    measure: str,
    cv: int,
    seed: int,
    outer: int | None,
    output: str | None,
    table: str | None,
    plot: str | None,
    against: str | None,
    top: int,
    as_csv: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Cross-validate a grid of settings, and rank them.

    Each --grid names a parameter; `ported plugins` lists them. The other options are those of
    `ported fit`, and hold for every setting.

    \b
    Examples:
      ported tune iris.csv -g max_depth=1:8 -g min_samples_leaf=1,5,20 -o best.json
      ported tune iris.csv -g criterion=Renyi,Tsallis -g alpha=0.5:0.5:3 -m kappa
      ported tune iris.rds --like ImbTreeEntropy -g cp=0:0.01:0.1 --plot cp.png
      ported tune visits.xlsx --group patient -g max_depth=1:6 --outer 5
    """
    if as_csv and as_json:
        raise InputError("give --csv or --json, not both")
    if against is not None and against not in grid:
        raise unknown_name("--against", against, grid)
    if against is not None and plot is None:
        raise InputError("--against is for --plot")

    from ported import workflow
    from ported.cli.prompting import with_answers
    from ported.workflow.saving import model_json

    job = with_answers(read_job(data, **options), cross_validates=True)
    for name in grid.keys() & job.asked:
        raise InputError(f"--grid {name} repeats what another option says")
    with progress_bar("Tuning") as report:
        found = workflow.tune(
            job.data,
            job.learner,
            job.settings,
            grid,
            folds=cv,
            seed=seed,
            measure=measure,
            outer_folds=outer,
            hooks=job.hooks,
            progress=report,
        )

    def written(form: str) -> str:
        if form == "csv":
            return found.csv()
        return (json.dumps(found.summary()) if form == "json" else found.text(top)) + "\n"

    if output is not None:
        deliver(model_json(found.best_model), output)
    if table is not None:
        deliver(written(suffix(table)), table)
    if plot is not None:
        deliver(found.plot(against).content(suffix(plot)), plot)
    remarks = [what_was_read(job.path, job.data.table), *job.data.remarks()]
    remark("\n".join(remarks + [found.verdict()] * as_csv))
    deliver(written("csv" if as_csv else "json" if as_json else "text"))
