"""`ported fit`."""

import json
from typing import Any

import click

from ported._base.errors import InputError
from ported._base.progress import progress_bar
from ported.cli.output import deliver, remark
from ported.cli.output_options import output_option
from ported.cli.reading import what_was_read
from ported.cli.score_pictures import deliver_pictures, picture_options
from ported.cli.training import read_job, training_options


@click.command("fit")
@click.argument("data")
@output_option("-o", "--output", metavar="MODEL", formats=["json"], help="Save the tree, as JSON.")
@click.option("--cv", type=click.IntRange(min=2), metavar="K", help="Cross-validate in K folds.")
@click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="For the folds.")
@picture_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON in place of text.")
@training_options
def command(
    data: str,
    output: str | None,
    cv: int | None,
    seed: int,
    roc: str | None,
    confusion: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Fit a tree to a table, and print it.

    DATA is any file that ported reads, or - for standard input. Options that take a NAME=VALUE or
    a list of columns may be repeated.

    \b
    Examples:
      ported fit iris.csv --target Species --output iris.json
      ported fit iris.rds --like ImbTreeEntropy -c Renyi -p alpha=2 --set cp=0.01
      ported fit iris.csv --like ImbTreeEntropyInter --max-depth 2
      ported fit spectra.mat --like clssr_tree -c fsgt_fisher --cv 10
      ported fit visits.xlsx --cost cost.csv --cv 5 --group patient
    """
    if (roc or confusion) and cv is None:
        raise InputError("--roc and --confusion are for --cv; for a test file, use ported score")
    if options["group"] is not None and cv is None:
        raise InputError("--group is for --cv; to leave a column out, use --ignore")

    from ported import workflow
    from ported.cli.prompting import with_answers
    from ported.workflow.folds import divide
    from ported.workflow.saving import model_json

    job = with_answers(read_job(data, **options), cv is not None)
    given = job.data, job.learner, job.settings
    folds = None if cv is None else divide(job.data, job.learner, cv, seed)
    with progress_bar("Fitting") as report:
        model = workflow.fit(*given, hooks=job.hooks, progress=report)
    validation = None
    if folds is not None:
        with progress_bar("Cross-validating") as report:
            validation = workflow.cross_validate(
                *given, folds=folds, hooks=job.hooks, progress=report
            )

    text, table = job.learner.text(model), job.data.table
    saved = model_json(model) if as_json or output is not None else ""
    if output is not None:
        deliver(saved, output)
    if validation is not None:
        deliver_pictures(validation.scores, roc, confusion)
    # Only now, so that a refusal is one line.
    remark("\n".join([what_was_read(job.path, table), *job.data.remarks()]))
    if as_json:
        results = {"target": model.target, "guesses": table.attrs["guesses"], "text": text}
        results["cross_validation"] = validation and validation.summary()
        deliver(json.dumps(results | {"model": json.loads(saved)}) + "\n")
    else:
        deliver(text + "\n" + ("" if validation is None else f"\n{validation.text()}\n"))
