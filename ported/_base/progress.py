"""A progress bar that appears only on a terminal, and only once work proves long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_PATIENCE_SECONDS = 0.5


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Yield a function to call with the share of the work done, from 0 to 1."""
    on_terminal = sys.stderr is not None and sys.stderr.isatty()
    due = time.monotonic() + _PATIENCE_SECONDS
    bar = None

    with ExitStack() as cleanup:

        def report(share: float) -> None:
            nonlocal bar
            if bar is None and on_terminal and time.monotonic() >= due:
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                cleanup.enter_context(bar).add_task(description, total=1)
            if bar is not None:
                bar.update(bar.task_ids[0], completed=share)

        yield report
