import threading

import pytest

from ported._base.threads import Workers


def test_every_thread_takes_part_and_results_keep_their_order():
    together = threading.Barrier(3, timeout=60)

    def square(item):
        together.wait()
        return item * item

    with Workers(3) as workers:
        assert workers.map(square, range(9)) == [item * item for item in range(9)]


@pytest.mark.parametrize("caller_fails", [True, False])
def test_a_failure_in_any_thread_reaches_the_caller(caller_fails):
    together, caller = threading.Barrier(2, timeout=60), threading.current_thread()

    def work(_):
        together.wait()
        if (threading.current_thread() is caller) == caller_fails:
            raise KeyError("mine")

    with Workers(2) as workers, pytest.raises(KeyError, match="mine"):
        workers.map(work, range(2))
