"""`ported record`, and the options that say where the originals are."""

from pathlib import Path
from typing import Any

import click

from ported._base.bundled import BUNDLED
from ported._base.errors import InputError
from ported.cli.output import deliver, remark
from ported.cli.output_options import check_outputs, output_option
from ported.cli.reading import Command

_TOOLBOXES = {
    "irootlab": "Folder of your IRootLab",
    "vlfeat": "Folder of your VLFeat; Debian's is found by itself",
}
_PROGRAMS = {
    "octave": "The Octave program",
    "matlab": "The MATLAB program, to use in place of Octave",
    "rscript": "The Rscript whose packages to use",
}


def interpreter_options(command: Command) -> Command:
    """Add the options that say how to run any original."""
    seconds = click.FloatRange(min=0, min_open=True)
    text = "Time limit for one case in an original.  [default: 120]"
    limit = click.option("--timeout", type=seconds, default=120, metavar="SECONDS", help=text)
    return _with_places(limit(command), _PROGRAMS)


def original_options(command: Command) -> Command:
    """Add one option for each field of `Settings`."""
    return _with_places(interpreter_options(command), _TOOLBOXES)


def _with_places(command: Command, places: dict[str, str]) -> Command:
    for name, meaning in reversed(places.items()):
        text = f"{meaning}.  [env: PORTED_{name.upper()}]"
        command = click.option(f"--{name}", metavar="PATH", help=text)(command)
    return command


@click.command("record")
@click.argument("cases", required=False)
@output_option("-o", "--output", help="The fixture to write.")
@click.option(
    "--recorders",
    metavar="FOLDER",
    help="Instead, copy the recorders for R and MATLAB, which need no Python, to FOLDER.",
)
@original_options
def command(cases: str | None, output: str | None, recorders: str | None, **places: Any) -> int:
    """Run the originals on CASES and write what they return.

    CASES is a fixture file whose cases need only name, call and args. A case that crashes or hangs
    the original is left out and named; the exit status is then 1.

    \b
    Examples:
      ported record cases.yaml --output recorded.yaml
      ported record --recorders .
    """
    if recorders is not None and cases is None and output is None:
        return _copy_recorders(Path(recorders))
    if cases is None or output is None or recorders is not None:
        raise InputError("give CASES and --output FILE, or only --recorders FOLDER")
    check_outputs()

    from ported.verify import Settings, record

    recording = record(cases, output, Settings(**places))
    for name, cause in recording.lost.items():
        remark(f"ported: case {name!r} was not recorded: {' '.join(cause.split())}")
    total = recording.count + len(recording.lost)
    deliver(f"Recorded {recording.count} of {total} cases in {output}\n")
    return 1 if recording.lost else 0


def _copy_recorders(folder: Path) -> int:
    from ported.files.atomic import write_whole

    folder.mkdir(parents=True, exist_ok=True)
    for name in ("ported_capture.R", "ported_capture.m", "ported_record.R", "ported_record.m"):
        write_whole(folder / name, (BUNDLED / "drivers" / name).read_bytes())
        deliver(f"{folder / name}\n")
    return 0
