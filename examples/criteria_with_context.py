"""A cost-aware, an ordinal and an uplift criterion, each on made-up data that needs it."""

import numpy as np
import pandas as pd

from ported.plugin import SplitScore, check_criterion
from ported.sklearn import TreeClassifier
from ported.views import tree_text


def cost_gini(p, cost):
    """The expected cost of labelling a node's rows at random by its own proportions."""
    return ((p @ cost) * p).sum(axis=1)


def ordinal_gini(p):
    """Gini's impurity of "at most this class", summed over the target's order."""
    at_most = p.cumsum(axis=1)
    return (at_most * (1 - at_most)).sum(axis=1)


def uplift(left, right, left_sums, right_sums):
    """How much the treatment's effect on the last class differs between the sides."""
    effects, sizes = [], []
    for everyone, treated in ((left, left_sums["treated"]), (right, right_sums["treated"])):
        groups = np.stack([treated, everyone - treated])
        rates = groups[:, :, -1] / groups.sum(axis=2)
        effects.append(rates[0] - rates[1])
        sizes.append(groups.sum(axis=2).min(axis=0))
    score = (effects[0] - effects[1]) ** 2 / (1 / sizes[0] + 1 / sizes[1])
    return np.where(np.minimum(*sizes) >= 10, score, -np.inf)


UPLIFT = SplitScore("uplift", uplift, vetoes=True)


def main():
    for criterion in (cost_gini, ordinal_gini, UPLIFT):
        check_criterion(criterion)
    chance = np.random.default_rng(0)
    X = pd.DataFrame(chance.random((4000, 2)).round(2), columns=["age", "income"])

    # Age tells the middle grade from the others, and income the lowest from the highest.
    grade = np.where(X.age > 0.6, "medium", np.where(X.income > 0.5, "high", "low"))
    grades = ["low", "medium", "high"]
    y = pd.Series(pd.Categorical(grade, grades, ordered=True))
    cost = pd.DataFrame([[0, 1, 9], [1, 0, 1], [9, 1, 0]], grades, grades)
    for tree in (TreeClassifier(cost_gini, cost=cost), TreeClassifier(ordinal_gini)):
        print(tree_text(tree.set_params(max_depth=1).fit(X, y)))

    # The old buy more in any case, but the offer moves only those of high income.
    treated = chance.random(len(X)) < 0.5
    buys = chance.random(len(X)) < 0.1 + 0.5 * (X.age > 0.5) + 0.3 * (treated & (X.income > 0.7))
    tree = TreeClassifier(UPLIFT, max_depth=1).fit(X, buys, side=pd.DataFrame({"treated": treated}))
    print(tree_text(tree))


if __name__ == "__main__":
    main()
