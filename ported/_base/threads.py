"""Threads for kernels that release the GIL."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Self, TypeVar

from ported._base.checks import whole_number
from ported._base.errors import InputError

Item = TypeVar("Item")
Result = TypeVar("Result")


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

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """Apply `function` to every item and return the results in order."""
        items = list(items)
        if self.count == 1 or len(items) <= 1:
            return [function(item) for item in items]
        if self._pool is None:
            self._pool = ThreadPoolExecutor(self.count, thread_name_prefix="ported")
        return list(self._pool.map(function, items))
