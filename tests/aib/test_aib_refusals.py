"""Bad tables and bad trees are refused, and no argument is ever modified."""

from itertools import product

import numpy as np
import pytest
from scipy import sparse

from ported import InputError
from ported.vlfeat import to_linkage, vl_aib, vl_aibcut, vl_aibcuthist, vl_aibcutpush, vl_aibhist


@pytest.mark.parametrize("container", [np.array, sparse.csr_array])
@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ([[1, -1], [2, 3]], "negative"),
        ([[1, np.nan]], "finite"),
        ([[1, np.inf]], "finite"),
        ([[0, 0], [0, 0]], "all zero"),
        ([[1e308, 1e308]], "infinity"),
        ([[1j, 2]], "real numbers"),
        ([[]], "empty"),
    ],
)
def test_bad_numbers(table, cause, container):
    with pytest.raises(InputError, match=f"Pcx .*{cause}"):
        vl_aib(container(table))


@pytest.mark.parametrize(
    "table",
    [
        None,
        "table.csv",
        {"a": [1, 2]},
        [[1, 2], [3]],
        [["1", "2"]],
        np.ones((2, 2, 2)),
        np.ma.masked_equal([[1, 2]], 2),
        np.broadcast_to(1.0, (20_000, 20_000)),
        sparse.eye_array(20_000),
        sparse.coo_array((2, 10**12)),
    ],
)
def test_what_is_no_table_or_too_large(table):
    with pytest.raises(InputError, match="Pcx"):
        vl_aib(table)


def test_only_merge_trees_can_be_cut():
    """Among all vectors of length 5, cycles included, just these 9 are trees over 3 values."""
    lone = {(1, 0, 0, 0, 0), (0, 1, 0, 0, 0), (0, 0, 1, 0, 0)}
    pairs = {(4, 4, 0, 1, 0), (4, 0, 4, 1, 0), (0, 4, 4, 1, 0)}
    full = {(4, 4, 5, 5, 1), (4, 5, 4, 5, 1), (5, 4, 4, 5, 1)}
    accepted = set()
    for parents in product(range(7), repeat=5):
        try:
            vl_aibcut(parents, 1)
        except InputError:
            continue
        accepted.add(parents)
    assert accepted == lone | pairs | full


@pytest.mark.parametrize(
    "parents",
    [
        [4, 4, 5, 5, 4],
        [5, 5, 6, 6, 6, 5, 1],
        [3, 3, 9],
        [3, 3, -1],
        [3, 3.5, 1],
        [3, np.nan, 1],
        [[3, 3, 1], [3, 3, 1]],
        [],
        None,
    ],
)
@pytest.mark.parametrize("use", [vl_aibcut, vl_aibhist, to_linkage])
def test_cycles_and_other_bad_parents(use, parents):
    with pytest.raises(InputError, match="parents"):
        use(parents, 1)


def test_arguments_are_not_modified():
    def frozen(values, dtype):
        array = np.array(values, dtype)
        array.flags.writeable = False
        return array

    for dtype in (np.float64, np.int64):
        parents, cost = vl_aib(frozen([[3, 3, 0, 0], [0, 0, 2, 2]], dtype))
        parents, data = frozen(parents, dtype), frozen([1, 2, 2, 4], dtype)
        clusters = frozen(vl_aibcut(parents, 2)[1], dtype)
        assert vl_aibcutpush(clusters, data).tolist() == [1, 1, 1, 2]
        assert vl_aibcuthist(clusters, data).tolist() == [3, 1]
        assert vl_aibhist(parents, data).tolist() == [1, 2, 0, 1, 3, 1, 4]
        assert vl_aibhist(parents, data, "hist").tolist() == [1, 2, 2, 4, 3, 6, 9]
        assert to_linkage(parents, frozen(cost, float))[:, 3].tolist() == [2, 2, 4]
