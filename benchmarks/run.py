"""Time ported beside its peers, and print Markdown tables. See docs/performance.md."""

import os
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path

import click
from timing import Workload, best_times, peak_bytes

from ported._base.threads import thread_count

_SUITES = sorted(
    path.stem
    for path in Path(__file__).parent.glob("*.py")
    if "\ndef workloads(" in path.read_text("utf-8")
)


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(_SUITES))
@click.option("--quick", is_flag=True, help="Use smaller inputs.")
@click.option("--only", default="", metavar="TEXT", help="Only work whose name has this text.")
@click.option("--budget", default=2.0, help="Seconds to spend on each figure.")
def main(suites: tuple[str, ...], quick: bool, only: str, budget: float) -> None:
    """Run these SUITES, or all. A ratio is the peer's time over ours."""
    cores = thread_count(-1)
    for suite in suites or _SUITES:
        print(f"\n| {suite} | Peer | Its time | 1 thread | Ratio | {cores} threads | Ratio | MB |")
        print("|---|---|--:|--:|--:|--:|--:|--:|")
        for workload in import_module(suite).workloads(quick):
            if only in f"{workload[0]} {workload[2]}":
                print("|", " | ".join(_row(workload, cores, budget)), "|", flush=True)


def _row(workload: Workload, cores: int, budget: float) -> list[str]:
    name, ours, peer_name, peer = workload
    serial, parallel = (partial(_with_threads, ours, count) for count in (1, cores))
    serial()  # Compiles, or loads the cache.
    theirs, *own = best_times([peer, serial, parallel], budget)
    cells = [cell for time in own for cell in (_duration(time), f"{_rounded(theirs / time)}x")]
    return [name, peer_name, _duration(theirs), *cells, _rounded(peak_bytes(parallel) / 1e6)]


def _with_threads(ours: Callable[[int], object], count: int) -> object:
    os.environ["OMP_NUM_THREADS"] = str(count)  # For functions without an argument for it.
    return ours(count)


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:.1f}" if value >= 1 else f"{value:.2f}"


def _duration(seconds: float) -> str:
    return f"{_rounded(seconds)} s" if seconds >= 1 else f"{_rounded(1000 * seconds)} ms"


if __name__ == "__main__":
    main()
