"""`ported app`."""

from importlib.util import find_spec

import click

from ported._base.errors import InputError


@click.command("app")
@click.argument("data", required=False, type=click.Path(exists=True, dir_okay=False))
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

    import threading
    import webbrowser

    from ported.app.serving import serve

    def announce(address: str) -> None:
        click.echo(f"ported is at {address} (Ctrl-C ends it)")
        if not no_browser:  # Opening some browsers waits until they close.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    serve(data, port, announce)
