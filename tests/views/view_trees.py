"""Trees, and rows that probe them, for the tests of the views."""

from functools import cache

import numpy as np
import pandas as pd

from ported.imbtree import ImbTreeEntropy
from ported.irootlab import clssr_tree, irdata
from ported.model.arrays import RIGHT, STOP, Rules, Tree
from ported.model.columns import Column
from ported.model.model import Model
from ported.sklearn import TreeClassifier

KINDS = ["TreeClassifier", "ImbTreeEntropy", "clssr_tree"]
AWKWARD = ["it's", 'a "b"', "$x^2$", "<b>&amp;", "=1+1", "дуб", "%} \\n", "木", "two\nlines"]


@cache
def mixed(kind):
    """A tree on noisy classes, with every kind of column that its learner takes."""
    random, rows = np.random.default_rng(0), 240
    X = pd.DataFrame(random.normal(size=(rows, 3)) * [1, 1e-308, 1e300], columns=list("abc"))
    y = pd.Categorical(random.choice(["oak", "elm", "ash"], rows))
    if kind == "clssr_tree":
        return clssr_tree(pruningtype=0).boot().train(irdata(X, y.codes, y.categories)).to_model()
    X["soil"] = pd.Categorical(random.choice(["clay", "sand", "peat", "loam", "silt"], rows))
    X["size"] = pd.Categorical.from_codes(random.integers(4, size=rows), list("SMLX"), ordered=True)
    y[X["size"] == "X"] = "oak"
    if kind == "ImbTreeEntropy":
        return ImbTreeEntropy("y", list(X), X.assign(y=y), depth=30, min_obs=2).to_model()
    cost = [[0, 3, 1], [1, 0, 1], [1, 1, 0]]
    gappy = X.mask(random.random(X.shape) < 0.1)
    return TreeClassifier(min_samples_leaf=2, cost=cost).fit(gappy, y).to_model()


@cache
def awkward():
    """A tree in which each awkward text is a tested column, a level and a class."""
    random, rows = np.random.default_rng(0), 60
    X = pd.DataFrame(random.normal(size=(rows, len(AWKWARD))), columns=AWKWARD)
    X[AWKWARD[0]] = random.choice(AWKWARD, rows)
    y = pd.Series(random.choice(AWKWARD, rows), name="</div>$")
    model = TreeClassifier().fit(X, y).to_model()
    assert len(set(model.tree.rules.column)) == len(AWKWARD) + 1
    return model


def chain(depth, kind="TreeClassifier"):
    """The tree that gives the whole numbers from 0 to `depth` their parity, one at a time."""
    nodes = np.arange(2 * depth + 1)
    is_leaf, first = (nodes % 2 == 1) | (nodes == nodes[-1]), nodes // 2
    count = np.where(is_leaf, 1, depth + 1 - first)
    odd = (first + count) // 2 - first // 2
    masses = np.column_stack([count - odd, odd]).astype(float)
    missing = RIGHT if kind == "TreeClassifier" else STOP
    rules = Rules.numeric(np.where(is_leaf, -1, 0), np.where(is_leaf, 0, first + 0.5), missing)
    tree = Tree(rules, np.where(is_leaf, -1, nodes + 2), count, masses)
    shares = masses / count[:, None]
    rule = {"TreeClassifier": "routed", "ImbTreeEntropy": "refused"}.get(kind, "unclassified")
    named = (Column("n"),), ("even", "odd")
    return Model(kind, tree, *named, shares, shares.argmax(axis=1), on_missing=rule)


def probes(model):
    """Rows of values and level codes that meet each split at and beside its threshold."""
    tree, rules, rows = model.tree, model.tree.rules, []
    reaching = {0: np.zeros(len(model.columns))}
    for node in np.flatnonzero(~tree.is_leaf):
        j, threshold = rules.column[node], rules.threshold[node]
        if (levels := model.columns[j].levels) is None:
            values = [threshold, *np.nextafter(threshold, [np.inf, -np.inf]), np.nan]
            values += [np.inf, -np.inf]
        else:
            values = [*range(len(levels)), np.nan]
        block = np.tile(reaching[node], (len(values), 1))
        block[:, j] = values
        rows.append(block)
        sides = [0, 1] if levels is None else [0, -2]
        if rules.level_count[node]:
            sides = [codes[0] if codes else -1 for codes in rules.level_sides(node)]
        if threshold == np.inf:
            sides = [0, values.index(np.nan)]
        reaching[node + 1], reaching[tree.right[node]] = block[sides]
    return np.concatenate(rows)
