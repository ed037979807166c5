import numpy as np
import pytest

from ported import InputError
from ported._base.threads import Workers
from ported.model.matrices import cells_of
from ported.tree import sorting
from ported.tree.entries import (
    MAX_CLASSES,
    MAX_ROWS,
    class_of,
    is_missing,
    rank_of,
    row_entries,
    row_of,
)
from ported.tree.frontier import Frontier
from ported.tree.sample import Sample
from ported.tree.sorting import Wanted, rising_order, sort_stretches

ULP = np.finfo(float).eps
COLUMNS = {
    "normal": lambda r, n: r.normal(size=n),
    "tied": lambda r, n: r.integers(-3, 3, n) / 10,
    "all in the last bits": lambda r, n: 1 + ULP * r.integers(0, 50, n),
    "some in the last bits": lambda r, n: r.integers(1, n, n) * (1 + ULP * r.integers(0, 3, n)),
    "special": lambda r, n: r.choice(
        [0.0, -0.0, np.inf, -np.inf, np.nan, -np.nan, 5e-324, -1e308], n
    ),
    "close and missing": lambda r, n: r.choice([1, 1 + ULP, 1 + 2 * ULP, np.nan], n),
}


@pytest.mark.parametrize("kind", COLUMNS)
@pytest.mark.parametrize("count", [2, 37, 5000])
def test_columns_sort_as_a_stable_argsort_does(kind, count):
    chance = np.random.default_rng(count)
    values, classes = COLUMNS[kind](chance, count), chance.integers(0, 5, count)
    entries = Frontier.root(Sample(values[:, None], classes, 5)).entries[0]
    order = np.argsort(values, kind="stable")
    assert row_of(entries).tolist() == rising_order(values).tolist() == order.tolist()
    assert class_of(entries).tolist() == classes[order].tolist()
    ordered = values[order]
    assert is_missing(entries).tolist() == np.isnan(ordered).tolist()
    equal = (ordered[1:] == ordered[:-1]) | np.isnan(ordered[:-1])
    assert (np.diff(rank_of(entries)) == 0).tolist() == equal.tolist()


@pytest.mark.parametrize("kind", COLUMNS)
def test_stretches_of_every_length_sort_apart(kind, monkeypatch):
    monkeypatch.setattr(sorting, "_CELLS_PER_SORT", 600)
    chance = np.random.default_rng(0)
    lengths = np.array([0, 1, 8, 9, 300, 256, 257, 257, 257, 257, 2, 1000, 0, 128, 129])
    X = COLUMNS[kind](chance, 2 * lengths.sum()).reshape(-1, 2)
    rows = row_entries(np.zeros(len(X), int), chance.permutation(len(X)))
    wanted = Wanted(rows, lengths.cumsum() - lengths, lengths, np.arange(len(lengths)) % 2)
    keys = sort_stretches(cells_of(X), wanted, (len(X), 1), Workers(1))
    for first, length, column, start in zip(*wanted[1:], keys.start, strict=True):
        own = np.sort(row_of(rows[first : first + length]))
        expected = own[X[own, column].argsort(kind="stable")]
        assert row_of(keys.cells[start : start + length]).tolist() == expected.tolist()


def test_the_last_class_fits_and_one_more_is_refused():
    X, classes = np.array([[1.0], [0.0]]), np.array([MAX_CLASSES - 1, 0])
    assert class_of(Frontier.root(Sample(X, classes, MAX_CLASSES)).entries[0]).tolist() == [0, 4095]
    with pytest.raises(InputError, match="4,097 classes; the limit is 4,096"):
        Sample(X, classes, MAX_CLASSES + 1)


def test_too_many_rows_are_refused():
    X = np.broadcast_to(0.0, (MAX_ROWS + 1, 1))
    with pytest.raises(InputError, match="the limit is 67,108,863"):
        Sample(X, X[:, 0], 2)


def test_the_last_row_and_class_fit_a_word_and_one_more_row_is_refused():
    entry = np.int64(-1)  # Every field is full.
    assert (row_of(entry), class_of(entry)) == (2**26 - 1, 4095)
    with pytest.raises(InputError, match="the limit is 67,108,863"):
        Sample(np.broadcast_to(0.0, (2**26, 1)), np.broadcast_to(0, 2**26), 1)
