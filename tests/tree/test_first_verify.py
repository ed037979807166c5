"""The first `ported verify` compiles in two processes."""

import sys

import numba
import pandas as pd
import pytest

from ported.imbtree import ImbTreeEntropy
from ported.tree.quick import screen
from ported.verify import compiling


@pytest.mark.parametrize(("compiles", "cores", "expected"), [(0, 2, 0), (2, 2, 1), (1, 1, 0)])
def test_one_process_is_started_only_to_compile_and_is_ended(
    compiles, cores, expected, monkeypatch
):
    started, popen = [], compiling.subprocess.Popen

    def idle(command, **streams):
        started.append(popen([sys.executable, "-c", "import time; time.sleep(60)"], **streams))
        return started[-1]

    monkeypatch.setattr(compiling.subprocess, "Popen", idle)
    monkeypatch.setattr(compiling, "thread_count", lambda _: cores)
    with compiling.compiling_ahead():
        for _ in range(compiles):
            numba.njit(lambda: 0)()
    assert [each.poll() is not None for each in started] == [True] * expected


def test_the_other_process_reaches_its_kernels():
    from ported.aib.merging import advance
    from ported.imbtree.annealing import _anneal

    compiling.compile_later_kernels()
    assert all(kernel.signatures for kernel in (_anneal, advance))


def test_the_other_process_sweeps_with_the_types_of_a_fit(monkeypatch):
    types = []

    def sweep(*given):
        types.append([numba.typeof(each) for each in given])
        return 0

    monkeypatch.setattr(screen, "sweep", sweep)
    compiling.compile_later_kernels()
    data = pd.DataFrame({"x": range(20), "y": pd.Categorical([0, 1] * 10)})
    ImbTreeEntropy("y", ["x"], data, type="Renyi", entropy_par=3)
    assert types[0] == types[-1]
    assert len(types) > 1
