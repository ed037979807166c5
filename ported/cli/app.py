"""`ported app`."""

import os
from importlib.util import find_spec

import click

from ported._base.errors import InputError
from ported.cli.reading import file_and_variable


@click.command("app")
@click.argument("data", required=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=0, metavar="N", help="[default: a free one]"
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(data: str | None, port: int, no_browser: bool) -> None:
    """Fit, tune and apply trees in a browser.

    The app runs on this computer alone, until Ctrl-C. DATA is a table to start with.

    \b
    Examples:
      ported app
      ported app iris.csv --port 8000 --no-browser
    """
    if not (find_spec("shiny") and find_spec("matplotlib")):
        raise InputError('the app needs the extra app: pip install "ported[app]"')
    path, variable = file_and_variable(data)
    if data is not None and not os.path.isfile(path):
        raise InputError(f"cannot read {path}: there is no such file")

    import threading
    import webbrowser

    from ported.app.serving import serve
    from ported.workflow.chosen_data import NamedFile

    def announce(address: str) -> None:
        click.echo(f"ported is at {address} (Ctrl-C ends it)")
        if not no_browser:  # Opening some browsers waits until they close.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    options = {"variable": variable} if variable else {}
    serve(NamedFile(os.path.abspath(path), path, options) if data else None, port, announce)
