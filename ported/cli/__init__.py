"""The `ported` command. Commands import the library inside their bodies, to keep --help quick."""

import gc
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from ported._base.errors import InputError, unknown_name

_COMMANDS = (
    "fit",
    "tune",
    "predict",
    "score",
    "show",
    "app",
    "aib",
    "verify",
    "compare",
    "record",
    "plugins",
)


class _Commands(click.Group):
    """Finds the command NAME as `command` in the module `ported.cli.NAME`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _COMMANDS:
            return import_module(f"ported.cli.{cmd_name}").command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        raise unknown_name("command", cmd_name, _COMMANDS)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ported")
def commands() -> None:
    """Decision trees and AIB with the answers of IRootLab, ImbTreeEntropy and VLFeat.

    \b
    Examples:
      ported fit iris.csv --target Species --output iris.json
      ported predict iris.json new.csv
      ported verify
    """


def run() -> NoReturn:
    """Run as a process. Scanning the libraries for garbage would take a third of a short run."""
    gc.set_threshold(1_000_000)
    status = main()
    gc.freeze()
    sys.exit(status)


def main(arguments: list[str] | None = None) -> int:
    """Run a command and return its exit status. A refusal is one line, with no traceback."""
    try:
        status = commands.main(
            arguments, prog_name="ported", standalone_mode=False, windows_expand_args=False
        )
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        return _refuse(error.format_message(), 2)
    except click.Abort:
        return _refuse("interrupted", 130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (InputError, OSError, ImportError) as error:
        return _refuse(str(error), 2)
    except MemoryError:
        return _refuse("not enough memory for this job", 2)
    return status or 0


def _refuse(cause: str, status: int) -> int:
    click.echo("ported: " + " ".join(cause.splitlines()), err=True)
    return status
