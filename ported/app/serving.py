"""Running the app on this computer alone, and leaving nothing behind."""

import os
import signal
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import uvicorn

from ported._base.errors import InputError
from ported.app.guard import Guard
from ported.app.pages import make_app
from ported.workflow.chosen_data import NamedFile


def serve(first: NamedFile | None, port: int, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C or a signal to end. `announce` is told the address."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise InputError(f"cannot use port {port}: {cause}; leave out --port") from None
    with suppress(KeyboardInterrupt), listener, _ending_as_by_ctrl_c(), _own_temporary_folder():
        port = listener.getsockname()[1]
        config = uvicorn.Config(
            Guard(make_app(first), port),
            log_level="warning",
            proxy_headers=False,
            ws_ping_interval=None,  # A tab keeps its work while the computer sleeps, or is busy.
            ws_per_message_deflate=False,
            timeout_graceful_shutdown=2,
        )
        announce(f"http://127.0.0.1:{port}/")
        uvicorn.Server(config).run([listener])


@contextmanager
def _ending_as_by_ctrl_c() -> Iterator[None]:
    """Uvicorn repeats a signal once it has stopped, which by default would skip the cleaning."""
    names = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
    numbers = [getattr(signal, name) for name in names if hasattr(signal, name)]
    before = {
        number: signal.signal(number, signal.default_int_handler)
        for number in numbers
        if signal.getsignal(number) is not signal.SIG_IGN
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


@contextmanager
def _own_temporary_folder() -> Iterator[None]:
    """Shiny keeps uploads in the temporary folder, and removes them only when a tab closes."""
    before = tempfile.tempdir
    with tempfile.TemporaryDirectory(prefix="ported-app-", ignore_cleanup_errors=True) as folder:
        tempfile.tempdir = folder
        try:
            yield
        finally:
            tempfile.tempdir = before
