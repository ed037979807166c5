"""`ported verify`."""

import click


@click.command("verify")
@click.argument("paths", nargs=-1, metavar="[PATH]...")
@click.option("--call", "calls", multiple=True, help="Only this call; * is a wildcard.")
@click.option("--name", "names", multiple=True, help="Only cases of this name; * is a wildcard.")
def command(paths: tuple[str, ...], calls: tuple[str, ...], names: tuple[str, ...]) -> int:
    """Check the port against fixtures; with no PATH, the bundled suite."""
    from ported.verify import check, load_cases, report

    outcomes = [check(case) for case in load_cases(paths, calls, names)]
    click.echo(report.as_text(outcomes))
    return 0 if all(outcome.holds for outcome in outcomes) else 1
