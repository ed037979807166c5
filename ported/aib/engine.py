"""The agglomeration's driver: threads, progress, and the result."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ported._base.progress import progress_bar
from ported._base.threads import Workers, thread_count
from ported.aib.hierarchy import Hierarchy
from ported.aib.merging import advance, seat_values
from ported.aib.nearest import INTRODUCE, scan
from ported.aib.state import State, initial_state
from ported.aib.table import joint_masses

# Masses compared in one call of a kernel. Between calls, Ctrl-C is heard.
_WORK_PER_CALL = 30_000_000
_SLOTS_PER_BLOCK = 512
_INTRODUCING_SHARE = 0.3  # Of the progress bar.


def agglomerate(table: Any, n_jobs: int | None = None, *, name: str = "table") -> Hierarchy:
    """Merge the columns of a class-by-value table, least loss of information first.

    `table` holds counts or probabilities, as an array, a SciPy sparse matrix or a DataFrame, whose
    column labels become the values' names. `n_jobs` limits the threads, and never changes the
    result. Error messages call the table `name`.
    """
    threads = thread_count(n_jobs)
    joint, columns, width = joint_masses(table, name)
    count, classes = joint.shape
    masses = np.zeros(width)
    masses[columns] = joint.cumsum(axis=1)[:, -1]
    # With one class every loss is exactly 0, so equal masses give the same tree from one group.
    rows = np.column_stack([joint, masses[columns]]) if classes > 1 else np.ones((count, 2))
    state = initial_state(rows, columns)

    with progress_bar("Merging values") as report:
        seat_values(state)
        _introduce_groups(state, threads, lambda share: report(_INTRODUCING_SHARE * share))
        while left := count - 1 - state.counters["merges"][0]:
            report(1 - (1 - _INTRODUCING_SHARE) * (left / count) ** 2)
            advance(state, width, _WORK_PER_CALL)

    made, terms = state.nodes[count:], state.nodes["term"]
    halves = np.column_stack([made["lower"], made["upper"]])
    # Summed back from the root, which holds no information. Unlike the losses, these differences
    # telescope, so rounding does not pile up.
    drops = (terms[made["lower"]] - made["term"]) + terms[made["upper"]]
    information = np.maximum.accumulate(np.append(0.0, drops[::-1]).cumsum())[::-1]
    return Hierarchy(
        masses=masses,
        merges=np.append(columns, np.arange(width, width + count - 1))[halves],
        losses=made["loss"].copy(),
        information=information,
        orphans=made["orphans"].copy(),
        names=np.fromiter(table.columns, object) if hasattr(table, "columns") else None,
    )


def _introduce_groups(state: State, threads: int, report: Callable[[float], None]) -> None:
    """Compare every pair of groups once, as a round robin among blocks of slots."""
    slots, width = int(state.counters["slots"][0]), state.masses.shape[1]
    size = min(_SLOTS_PER_BLOCK, 1 + math.isqrt(_WORK_PER_CALL // width))
    blocks = [(start, min(start + size, slots)) for start in range(0, slots, size)]

    def introduce(pair: tuple[int, int]) -> None:
        scan(state, *blocks[pair[0]], *blocks[pair[1]], INTRODUCE)

    with Workers(threads) as workers:
        for turn in range(len(blocks)):
            pairs = ((a, (turn - a) % len(blocks)) for a in range(len(blocks)))
            workers.map(introduce, [(a, b) for a, b in pairs if a <= b])
            report((turn + 1) / len(blocks))
