"""Threads for kernels that release the GIL."""

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise
from typing import Any, Self, TypeVar

from ported._base.checks import Array, whole_number
from ported._base.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")

CELLS_WORTH_A_THREAD = 120_000
_CELLS_PER_CALL = 50_000_000  # Between calls of a kernel, Python can notice Ctrl-C.


def thread_count(requested: int | None, name: str = "n_jobs") -> int:
    """Resolve a request as joblib does: -1 is every core, -2 all but one.

    None is every core too, but no more than `OMP_NUM_THREADS`, which joblib and Dask set in
    their workers to share a machine.
    """
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    if requested is None:
        limit = os.environ.get("OMP_NUM_THREADS", "")
        return max(1, min(cores, int(limit))) if limit.isdecimal() else cores
    count = whole_number(requested, name)
    if count == 0:
        raise InputError(f"{name} must not be 0")
    return min(count, 4 * cores) if count > 0 else max(1, cores + 1 + count)


def is_worth_threads(cells: int) -> bool:
    """Tell whether work on so many cells can keep more than one thread busy."""
    return cells >= 2 * CELLS_WORTH_A_THREAD


def batches(lengths: Array, size: int) -> list[range]:
    """Group consecutive items until their lengths add up to about `size`. A longer one is alone."""
    stops = lengths.cumsum()
    if not len(stops) or stops[-1] <= size:
        return [range(len(stops))]
    crosses = stops // size != (stops - lengths) // size
    edges = (crosses[1:] | (lengths[:-1] > size)).nonzero()[0] + 1
    return [range(a, b) for a, b in pairwise([0, *edges.tolist(), len(stops)])]


class Workers:
    """A pool that lives for one job, so that none is left over to trouble a fork."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._pool: ThreadPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(cancel_futures=True)
            self._pool = None

    def parts(self, length: int, cells: int) -> list[range]:
        """Divide `range(length)` among as many threads as work on so many cells can keep busy."""
        if not is_worth_threads(cells):
            return [range(length)]
        threads = min(self.count, cells // CELLS_WORTH_A_THREAD)
        count = min(length, threads * (1 + cells // (_CELLS_PER_CALL * self.count)))
        if count <= 1:
            return [range(length)]
        return [range(a, b) for a, b in pairwise(length * i // count for i in range(count + 1))]

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Apply `function` to every item and return the results in order."""
        items = list(items)
        if self.count == 1 or len(items) <= 1:
            return [function(item) for item in items]
        self._pool = self._pool or ThreadPoolExecutor(self.count - 1, thread_name_prefix="ported")
        results: list[Any] = [None] * len(items)
        waiting = deque(enumerate(items))

        def work() -> None:
            try:
                for place, item in iter(take, None):
                    results[place] = function(item)
            finally:
                waiting.clear()  # After a failure or Ctrl-C, nothing more is begun.

        def take() -> tuple[int, Item] | None:
            with suppress(IndexError):
                return waiting.popleft()
            return None

        # The caller works too, and so has often finished short items before another thread wakes.
        helpers = [self._pool.submit(work) for _ in range(min(self.count, len(items)) - 1)]
        work()
        for helper in helpers:
            if not helper.cancel():
                helper.result()
        return results
