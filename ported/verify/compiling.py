"""Compiling on a second core, the first time that the bundled suite runs.

The suite starts with the kernels of a Shannon tree. Meanwhile another process compiles the largest
of the others into the cache, where the suite finds them. If it fails, the suite only takes longer.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import numpy as np
from numba.core import event

from ported._base.checks import Array
from ported._base.threads import thread_count


class _Starter(event.Listener):
    process: subprocess.Popen[bytes] | None = None

    def on_start(self, started: event.Event) -> None:
        if self.process is None and thread_count(None) > 1:
            with suppress(OSError):
                self.process = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                )

    def on_end(self, ended: event.Event) -> None:
        pass


@contextmanager
def compiling_ahead() -> Iterator[None]:
    """Start the other process if anything has to be compiled, and leave none behind."""
    starter = _Starter()
    try:
        with event.install_listener("numba:compile", starter):
            yield
    finally:
        if starter.process is not None:
            starter.process.kill()
            starter.process.wait()


def compile_later_kernels() -> None:
    """Call each on a tiny input, in the order in which the suite needs them."""
    from ported.imbtree.annealing import anneal
    from ported.imbtree.threshold_cost import labellings
    from ported.vlfeat import vl_aib

    square, classes = np.eye(3), np.arange(3)
    _sweep_power_sums(square, classes)
    anneal(labellings(square, 1 - square, 1 - square, classes, classes))
    vl_aib(square)


def _sweep_power_sums(X: Array, classes: Array) -> None:
    """Screen no stretch at all. A fit would first compile what the suite is busy compiling."""
    from ported.criteria.forms import PowerForm
    from ported.tree.frontier import Frontier
    from ported.tree.layouts.dense import Unsorted
    from ported.tree.quick.screen import Objective, Screen
    from ported.tree.sample import Sample
    from ported.tree.stretches import Stretches
    from ported.tree.weighing import RowWeights

    sample = Sample(X, classes, len(classes))
    root, weights = Frontier.root(sample, make_layout=Unsorted), RowWeights(sample)
    none = classes[:0]
    stretches = Stretches(none, none, none, none, none, *weights.weigh(root))
    if screen := Screen.make(PowerForm((3,), np.log), sample, weights, None, is_ratio=True):
        screen.contenders(root, stretches, Objective())


if __name__ == "__main__":
    compile_later_kernels()
