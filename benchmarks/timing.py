"""How work is timed."""

import time
import tracemalloc
from collections.abc import Callable

Workload = tuple[str, Callable[[int], object], str, Callable[[], object]]
"""A name, our function of the thread count, and the peer's name and function."""

_MOST_RUNS = 200


class Seconds(float):
    """Returned by work that times itself, to leave out another program's start."""


def _once(work: Callable[[], object]) -> tuple[float, float]:
    """Return the time that counts, and the time spent."""
    start = time.perf_counter()
    result = work()
    spent = time.perf_counter() - start
    return (result if isinstance(result, Seconds) else spent), spent


def best_times(works: list[Callable[[], object]], budget: float) -> list[float]:
    """Run the works in turn, so that all meet the same noise, until each has spent its budget."""
    best, spent = [float("inf")] * len(works), [0.0] * len(works)
    for _ in range(_MOST_RUNS):
        for i, work in enumerate(works):
            if spent[i] < budget:
                counted, more = _once(work)
                best[i], spent[i] = min(best[i], counted), spent[i] + more
    return best


def peak_bytes(work: Callable[[], object]) -> int:
    """Return the most memory that Python, NumPy and Numba held at once for the work."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
