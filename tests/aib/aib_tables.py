"""Seeded tables that are hard on a screened search: full of ties, or of extreme masses."""

import numpy as np


def _small_counts(random, classes, values):
    return random.integers(0, random.integers(2, 5), (classes, values))


def _duplicates(random, classes, values):
    return random.random((classes, 6))[:, random.integers(6, size=values)]


def _proportional(random, classes, values):
    shapes = random.integers(0, 4, (classes, 3))
    return shapes[:, random.integers(3, size=values)] * random.integers(1, 50, values)


def _one_class_each(random, classes, values):
    masses = random.random(values) if random.random() < 0.5 else random.integers(1, 3, values)
    return np.eye(classes)[:, random.integers(classes, size=values)] * masses


def _mixed(random, classes, values):
    pure = _one_class_each(random, classes, values)
    return np.where(random.random(values) < 0.7, pure, _small_counts(random, classes, values))


def _extreme_values(random, classes, values):
    return random.random((classes, values)) * 10 ** random.uniform(-300, 0, values)


def _extreme_cells(random, classes, values):
    return 10 ** random.uniform(-random.choice([12, 35, 300]), 0, (classes, values))


def _nearly_alike(random, classes, values):
    noise = 10 ** random.uniform(-9, -1) * random.random((classes, values))
    return random.random((classes, 1)) * (1 + noise)


def _sparse(random, classes, values):
    return random.random((classes, values)) < 2 / (classes + 2)


def _dense(random, classes, values):
    return random.gamma(random.choice([0.1, 1, 10]), size=(classes, values))


KINDS = [
    _small_counts,
    _duplicates,
    _proportional,
    _one_class_each,
    _mixed,
    _extreme_values,
    _extreme_cells,
    _nearly_alike,
    _sparse,
    _dense,
]


def hard_table(kind, seed, most_values=90):
    """Return a table with at least two values that have mass, and often some that have none."""
    random = np.random.default_rng([KINDS.index(kind), seed])
    classes = random.choice([1, 2, 2, 3, 5, 12, 40])
    while True:
        table = kind(random, classes, random.integers(2, most_values)).astype(float)
        table[:, random.random(table.shape[1]) < random.choice([0, 0, 0.3])] = 0
        if table.any() and np.count_nonzero((table / table.sum()).any(axis=0)) > 1:
            return table
