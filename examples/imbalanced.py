"""Compare criteria and costs on imbalanced data, under cross-validation.

Both data sets ship with scikit-learn and come from the UCI Machine Learning Repository:
Breast Cancer Wisconsin (Diagnostic), by W. H. Wolberg, W. N. Street and O. L. Mangasarian, and
Optical Recognition of Handwritten Digits, by E. Alpaydin and C. Kaynak.
"""

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.metrics import make_scorer
from sklearn.model_selection import RepeatedStratifiedKFold, cross_validate
from sklearn.tree import DecisionTreeClassifier

from ported.sklearn import TreeClassifier

MISS = 10  # What missing a rare case costs, in false alarms.
COST = pd.DataFrame([[0, 1], [MISS, 0]], index=[False, True], columns=[False, True])
WEIGHTS = {False: 1, True: MISS}


def mean_cost(truth: np.ndarray, predicted: np.ndarray) -> float:
    return float(COST.to_numpy()[truth.astype(int), predicted.astype(int)].mean())


def learners() -> dict[str, object]:
    found = {
        f"scikit-learn{note}": DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=10, class_weight=weights, random_state=0
        )
        for note, weights in (("", None), (", weights", WEIGHTS))
    }
    for criterion in ("Shannon", "Renyi", "gain_ratio", "hellinger"):
        found[criterion] = TreeClassifier(criterion, min_samples_leaf=10)
        found[f"{criterion}, costs"] = TreeClassifier(criterion, min_samples_leaf=10, cost=COST)
    found["Shannon, weights"] = TreeClassifier(min_samples_leaf=10, class_weight=WEIGHTS)
    return found


def compare(X: np.ndarray, is_rare: np.ndarray) -> pd.DataFrame:
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=4, random_state=0)
    scoring = {"recall": "recall", "balanced": "balanced_accuracy", "cost": make_scorer(mean_cost)}
    rows = {}
    for name, learner in learners().items():
        scores = cross_validate(learner, X, is_rare, cv=folds, scoring=scoring)
        rows[name] = {measure: scores[f"test_{measure}"].mean() for measure in scoring}
        rows[name]["sd of cost"] = scores["test_cost"].std(ddof=1)
    return pd.DataFrame(rows).T.sort_values("cost")


def main() -> None:
    cancer, digits = load_breast_cancer(), load_digits()
    for title, X, is_rare in (
        ("Malignant tumours", cancer.data, cancer.target == 0),
        ("Eights among digits", digits.data, digits.target == 8),
    ):
        results = compare(X, is_rare)
        print(f"{title}: {is_rare.sum()} of {len(X)} rows\n{results.round(3)}")
        saving = 1 - results["cost"].iloc[0] / results["cost"]["scikit-learn"]
        print(f"Cheapest: {results.index[0]}, {saving:.0%} below scikit-learn's plain tree\n")


if __name__ == "__main__":
    main()
