"""`ported compare`."""

from typing import Any

import click

from ported.cli.output import remark
from ported.cli.output_options import check_outputs, output_option
from ported.cli.record import interpreter_options
from ported.cli.verify import deliver_reports, report_options


@click.command("compare")
@click.argument("function", metavar="MODULE:FUNCTION")
@click.option("--r", metavar="FILE.R:NAME", help="The original in R; or PACKAGE::NAME.")
@click.option("--m", metavar="FILE.m", help="The original in MATLAB; or a NAME on its path.")
@click.option("--cases", required=True, metavar="FILE", help="Cases, each with `name` and `args`.")
@output_option("-o", "--output", help="Keep the cases and answers as a fixture.")
@click.option(
    "--outputs",
    metavar="A,B",
    help="Compare only these entries of R's list, or this many of MATLAB's outputs, so named.",
)
@click.option("--relative", type=float, metavar="X", help="Accept this relative error.")
@click.option("--absolute", type=float, metavar="X", help="Accept this absolute error.")
@click.option("--ulps", type=float, metavar="N", help="Accept N units in the last place.")
@click.option("--na-is-nan", is_flag=True, help="Let NaN stand for R's NA, and NA for NaN.")
@report_options
@interpreter_options
def command(
    function: str,
    r: str | None,
    m: str | None,
    cases: str,
    output: str | None,
    outputs: str | None,
    relative: float | None,
    absolute: float | None,
    ulps: float | None,
    na_is_nan: bool,
    json_path: str | None,
    junit_path: str | None,
    **places: Any,
) -> int:
    """Check a Python function against its original in R or MATLAB.

    Without --r or --m, the cases must hold the original's answers, and no interpreter is needed.
    The exit status is 0 if the two agree, 1 if they do not, and 2 on misuse.

    \b
    A file of cases:
      cases:
        - {name: short, args: {x: [1, 2, 4], trim: 0.1}}
        - {name: real, args: {x: {file: data.csv, column: height}}}

    \b
    Examples:
      ported compare mystats:spread --r spread.R:spread --cases cases.yaml -o spread.yaml
      ported compare src/peaks.py:find --m find_peaks.m --cases cases.yaml --relative 1e-9
      ported compare mystats:spread --cases spread.yaml
    """
    from ported.verify import Settings, Tolerance, compare_port

    module = function.rpartition(":")[0]
    check_outputs(module, f"{module}.py", r, r and r.rpartition(":")[0], m, rewritten=cases)
    comparison = compare_port(
        function,
        cases,
        r=r,
        m=m,
        outputs=[name.strip() for name in outputs.split(",")] if outputs else (),
        tolerance=Tolerance(relative, absolute, ulps, na_is_nan or None),
        output=output,
        settings=Settings(**places),
    )
    if comparison and all("raises" in outcome.case.expected for outcome in comparison.outcomes):
        remark("The original refuses every case, so no result was compared.")
    return deliver_reports(comparison.outcomes, json_path, junit_path)
