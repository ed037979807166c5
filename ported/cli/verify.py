"""`ported verify`."""

import itertools
import os
from contextlib import nullcontext
from typing import Any

import click

from ported._base.errors import InputError
from ported._base.progress import progress_bar
from ported.cli.output import deliver, remark
from ported.cli.output_options import check_outputs, output_option
from ported.cli.reading import Command
from ported.cli.record import original_options


def report_options(command: Command) -> Command:
    """Add --json and --junit."""
    for name, kind in (("junit", "JUnit XML"), ("json", "JSON")):
        text = f"Also write {kind}; - prints only that."
        command = output_option(f"--{name}", f"{name}_path", may_print=True, help=text)(command)
    return command


def deliver_reports(outcomes: list[Any], json_path: str | None, junit_path: str | None) -> int:
    """Print the table, write the reports, and return the exit status."""
    from ported.verify import report

    for target, render in ((json_path, report.as_json), (junit_path, report.as_junit)):
        if target is not None:
            deliver(render(outcomes), target)
    if "-" not in (json_path, junit_path):
        deliver(report.as_text(outcomes) + "\n")
    return 0 if all(outcome.holds for outcome in outcomes) else 1


@click.command("verify")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--call", "calls", multiple=True, metavar="PATTERN", help="Only these calls.")
@click.option("--name", "names", multiple=True, metavar="PATTERN", help="Only these cases.")
@click.option("--function", metavar="MODULE:FUNCTION", help="Your port, for cases with no `call`.")
@report_options
@click.option(
    "--live",
    type=click.IntRange(1, 100_000),
    metavar="N",
    help="In place of fixtures, try N random cases per call against the running originals.",
)
@click.option("--seed", type=click.IntRange(min=0), metavar="N", help="For --live.  [default: 0]")
@output_option(
    "--save",
    help="Where --live saves disagreements.  [default: a new file disagreements-K.yaml]",
)
@original_options
def command(
    paths: tuple[str, ...],
    calls: tuple[str, ...],
    names: tuple[str, ...],
    function: str | None,
    json_path: str | None,
    junit_path: str | None,
    live: int | None,
    seed: int | None,
    save: str | None,
    **places: Any,
) -> int:
    """Check the port against fixtures; with no PATH, the bundled suite.

    A PATH is a fixture file or a folder of them. The exit status is 0 only if every case holds.

    \b
    Examples:
      ported verify
      ported verify my-cases.yaml --name "iris-*" --junit report.xml
      ported verify --live 200 --call "vl_*"
    """
    from ported.verify import check, load_cases
    from ported.verify.compiling import compiling_ahead

    if live is None:
        if seed is not None or save is not None:
            raise InputError("--seed and --save are for --live")
        cases = load_cases(paths, calls, names, function)
        check_outputs(*{str(case.file) for case in cases})
        outcomes = []
        ahead = nullcontext() if paths or calls or names else compiling_ahead()
        with ahead, progress_bar("Checking") as show:
            for case in cases:
                outcomes.append(check(case))
                show(len(outcomes) / len(cases))
    elif paths or function:
        raise InputError("--live makes its own cases, so give it no PATH and no --function")
    else:
        check_outputs()
        outcomes = _live(live, seed or 0, calls, names, save, places)
    return deliver_reports(outcomes, json_path, junit_path)


def _live(
    count: int,
    seed: int,
    calls: tuple[str, ...],
    names: tuple[str, ...],
    save: str | None,
    places: dict[str, Any],
) -> list[Any]:
    from ported.verify import Settings, run_live

    run = run_live(count, seed, calls, names, Settings(**places))
    for note in run.skipped:
        remark(f"Skipped {note}")
    if not all(outcome.holds for outcome in run.outcomes):
        usual = (f"disagreements-{number}.yaml" for number in itertools.count(1))
        path = save or next(name for name in usual if not os.path.exists(name))
        run.save_disagreements(path)
        remark(f"Saved the disagreements in {path}")
    return run.outcomes
