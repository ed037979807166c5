"""Small tables with ties, labels and gaps, and grids for each learner."""

import numpy as np
import pandas as pd


def random_table(seed, labels=True, gaps=False, class_count=None):
    chance = np.random.default_rng(seed)
    size, count = chance.integers(40, 140), class_count or chance.integers(2, 5)
    y = np.arange(size) % count
    X = pd.DataFrame({f"x{j}": chance.normal(y * j / 3).round(j % 3) for j in range(4)})
    if labels:
        X["kind"] = pd.Categorical.from_codes(
            (y + chance.integers(3, size=size)) % 5, list("vwxyz")
        )
    if gaps:
        X["x3"] = X["x3"].mask(chance.random(size) < 0.15)
    return X, pd.Series(np.array(list("abcd"))[y], name="y")


def costs(y):
    classes = sorted(set(y))
    prices = (1 + np.arange(len(classes)) * 2.0)[:, None] * (1 - np.eye(len(classes)))
    return pd.DataFrame(prices, classes, classes)
