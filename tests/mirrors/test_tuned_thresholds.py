"""The cost that annealing lowers ranks thresholds exactly as R's sum over the rows does."""

import numpy as np
import pytest

from ported._base.arithmetic import extended_sum
from ported.imbtree.threshold_cost import labellings, mean_cost


@pytest.mark.skipif(np.finfo(np.longdouble).nmant != 63, reason="needs x86's long double")
def test_rounding_decides_between_equal_costs_as_in_r():
    chance = np.random.default_rng(60_000)
    cost = np.array([[0, 0.4, 0.1], [0.7, 0, 0.2], [0.1, 0.4, 0]])
    # Leaves of one make-up, so that many labellings cost the same on paper.
    rows = chance.permutation(60_000)
    classes, leaves = rows % 3, rows // 3 % 10
    p = chance.dirichlet(np.ones(3), 10)
    task = labellings(p, np.full((10, 3), len(rows) / 30) @ cost, cost, classes, leaves)
    tried = chance.random((150, 3))
    ours = [mean_cost(task, each) for each in tried]
    theirs = [
        extended_sum(cost[classes, (p / x).argmax(axis=1)[leaves]]) / len(rows) for x in tried
    ]
    assert len(set(theirs)) > len(set(np.round(theirs, 10)))
    assert (
        np.sign(np.subtract.outer(ours, ours)) == np.sign(np.subtract.outer(theirs, theirs))
    ).all()
