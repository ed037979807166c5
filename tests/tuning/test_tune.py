"""`workflow.tune`, its grids, and `CrossValid`, against fits of their own and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from search_tables import costs, random_table
from sklearn import metrics

from ported import InputError, r, workflow
from ported.imbtree import CrossValid, ImbTreeEntropy, PredictTree
from ported.learning.grid import UNUSED, expand, grid_values
from ported.learning.learner import find_learner
from ported.sklearn import TreeClassifier

GRID = {"max_depth": "1:3,None", "ccp_alpha": [0, 0.04], "min_samples_leaf": [1, 6]}


def roles(seed, **kind):
    X, y = random_table(seed, **kind)
    return workflow.assign_roles(X.assign(y=y), "y"), X, y


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1:3, 8,None", [1, 2, 3, 8, None]),
        ("0:0.1:0.3", [0.0, 0.1, 0.2, 0.3]),
        ("0:0.3:0.1", [0.0, 0.1, 0.2, 0.3]),
        ("10:20:55", [10, 30, 50]),
        ("4:4,1e-3,-1", [4, 0.001, -1]),
        ("Sharma-Mittal,sqrt", ["Sharma-Mittal", "sqrt"]),
        ("[0.5, 1],[[0,1],[5,0]],{'a': 1, 'b': 2}", [[0.5, 1], [[0, 1], [5, 0]], {"a": 1, "b": 2}]),
    ],
)
def test_values_as_text(text, values):
    assert repr(grid_values(text)) == repr(values)


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ({"max_depth": "8:1"}, "must rise"),
        ({"max_depth": "1:0:8"}, "must rise"),
        ({"max_depth": "1-8"}, "no range"),
        ({"max_depth": "1:1e9"}, "100,000"),
        ({"max_depth": range(1, 10**12)}, "100,000"),
        ({"max_depth": "1:400", "min_samples_leaf": "1:400"}, "100,000"),
        ({"max_depth": "0:2"}, "max_depth"),
        ({"max_depth": ""}, "no value"),
        ({"ccp_alpha": "0,01"}, "decimal comma"),
        ({"ccp_alpha": "-9:1:2"}, "step from its end"),
        ({"max-depth": [1]}, "did you mean 'max_depth'"),
        ({"alpha": [1]}, "unknown parameter"),
        ({}, "at least one"),
    ],
)
def test_bad_grids(grid, cause):
    with pytest.raises(InputError, match=cause):
        expand(find_learner(), {}, grid)


def test_each_criterion_gets_the_parameters_that_it_has():
    given = {"criterion": "Shannon,Renyi,Kapur", "alpha": "2,3", "pruning": "none"}
    grid = expand(find_learner(), {"criterion_params": {"beta": 4}}, given)
    assert grid.points[:2] == [("Shannon", UNUSED, None), ("Renyi", 2, None)]
    assert [each["criterion_params"] for each in grid.settings] == [
        None,
        *({"alpha": alpha} for alpha in (2, 3)),
        *({"alpha": alpha, "beta": 4} for alpha in (2, 3)),
    ]
    bound = expand(find_learner("clssr_tree"), {"fsgt": "Renyi"}, {"alpha": [3]}).settings[0]
    assert bound["fsgt"].arguments == {"alpha": 3}


@pytest.mark.parametrize("class_count", [2, 3])
def test_every_figure_is_that_of_a_fit_of_its_own(class_count):
    data, X, y = roles(class_count, gaps=True, class_count=class_count)
    folds, cost = np.arange(len(y)) // class_count % 3, costs(y)
    found = workflow.tune(data, None, {"cost": cost}, GRID, folds=folds, measure="auc")
    assert len(found.details) == 16 * 3
    for row in found.details.iloc[::5].to_dict("records"):
        own = folds != row["fold"] - 1
        tree = TreeClassifier(cost=cost, **{name: row[name] for name in GRID}).fit(X[own], y[own])
        assert row["leaves"] == tree.get_n_leaves()
        for prefix, part in (("train_", own), ("", ~own)):
            actual, predicted, p = y[part], tree.predict(X[part]), tree.predict_proba(X[part])
            expected = {
                "accuracy": metrics.accuracy_score(actual, predicted),
                "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted),
                "kappa": metrics.cohen_kappa_score(actual, predicted),
                "auc": metrics.roc_auc_score(
                    actual, p[:, 1] if class_count == 2 else p, multi_class="ovr"
                ),
                "cost": np.mean([cost.loc[pair] for pair in zip(actual, predicted, strict=True)]),
            }
            assert {name: row[prefix + name] for name in expected} == pytest.approx(expected)
    assert found.ranking["auc"].round(12).is_monotonic_decreasing
    assert found.ranking["auc"].tolist() == pytest.approx(
        found.details.groupby("rank")["auc"].mean()
    )
    alone = TreeClassifier(cost=cost, **found.best).fit(X, y)
    assert np.array_equal(found.best_model.predict(X).probabilities, alone.predict_proba(X))


def test_the_cheapest_wins_and_then_the_smallest():
    ranking = workflow.tune(roles(1)[0], grid=GRID, measure="cost").ranking
    keys = list(zip(ranking["cost"].round(12), ranking["leaves"], strict=True))
    assert keys == sorted(keys)


def test_outer_folds_remove_the_optimism():
    chance = np.random.default_rng(0)
    table = pd.DataFrame(chance.normal(size=(60, 30))).add_prefix("x").assign(y=np.arange(60) % 2)
    data = workflow.assign_roles(table, "y")
    grid = {"random_state": "0:40", "max_features": [1]}
    found = workflow.tune(data, grid=grid, folds=2, outer_folds=3)
    assert found.ranking["accuracy"][0] > 0.6 > found.honest.scores.accuracy
    correct = 0
    for rest, held_out in found.honest.folds.parts:
        inner = workflow.tune(workflow.assign_roles(table.iloc[rest], "y"), grid=grid, folds=2)
        predicted = inner.best_model.predict(table.iloc[held_out]).labels
        correct += (predicted == table["y"].iloc[held_out]).sum()
    assert found.honest.scores.accuracy == correct / 60


def test_groups_stay_together():
    X, y = random_table(2)
    data = workflow.assign_roles(X.assign(y=y, who=np.arange(len(y)) // 6), "y", group="who")
    found = workflow.tune(data, "ImbTreeEntropy", grid={"depth": "1:2"}, folds=3, outer_folds=2)
    for rest, held_out in found.folds.parts + found.honest.folds.parts:
        assert not set(rest // 6) & set(held_out // 6)
    with pytest.raises(InputError, match="divide a group"):
        workflow.tune(data, grid=GRID, folds=np.arange(len(y)) % 2)


@pytest.mark.parametrize("stop", [KeyError, InputError])
def test_progress_rises_to_one_and_may_cancel(stop):
    data, shares = roles(3)[0], []
    workflow.tune(data, grid=GRID, folds=2, outer_folds=2, progress=shares.append)
    assert (np.diff(shares) > -1e-12).all()
    assert shares[-1] == pytest.approx(1)

    def cancel(share):
        raise stop("enough")

    with pytest.raises(stop, match=r"^'?enough"):
        workflow.tune(data, grid=GRID, progress=cancel)


def test_failures_are_ranked_last_unless_all_fail():
    data = roles(4)[0]
    found = workflow.tune(data, None, {"criterion": "Kapur"}, {"alpha": [1, 2]})
    assert found.ranking["alpha"].tolist() == [2, 1]
    assert "1 setting failed: Kapur needs" in found.text()
    with pytest.raises(InputError, match="Kapur needs"):
        workflow.tune(data, None, {"criterion": "Kapur"}, {"alpha": [1]})
    with pytest.raises(InputError, match="undefined in every fold"):
        workflow.tune(data, grid={"max_depth": [1]}, folds=len(data.target), measure="auc")


def test_costs_without_labels_follow_the_sorted_classes():
    X, y = random_table(5, class_count=3)
    data = workflow.assign_roles(X.assign(y=pd.Categorical(y, list("cab"), ordered=True)), "y")
    labelled, bare = ({"cost": each, "max_depth": 1} for each in (costs(y), costs(y).to_numpy()))
    totals = [workflow.cross_validate(data, None, each).scores.cost for each in (labelled, bare)]
    assert totals[0] == totals[1]
    scores, _ = workflow.score_table(workflow.fit(data, None, bare), data.table)
    assert scores.cost == (scores.confusion * costs(y).loc[list("cab"), list("cab")]).sum(axis=None)


def test_imbtree_takes_costs_as_a_dict_of_dicts():
    data, _, y = roles(5)
    given = costs(y), costs(y).to_dict("index")
    frame, nested = (workflow.fit(data, "ImbTreeEntropy", {"cost": each}) for each in given)
    assert np.array_equal(frame.probabilities, nested.probabilities)


def test_cross_valid_gives_each_training_row_its_weight():
    X, y = random_table(6)
    table, weights = X.assign(y=pd.Categorical(y)), np.where(y == "a", 9.0, 1.0)
    found = CrossValid("y", X.columns, table, depth=[1, 3], weights=weights, k_fold=3, seed=5)
    assert list(found) == ["Train", "TrainAgg", "Valid", "ValidAgg"]
    folds = r.createFolds(table["y"], 3, list=False, rng=r.set_seed(5))
    for row in found["Valid"].itertuples():
        own = folds != row.Cross
        tree = ImbTreeEntropy("y", X.columns, table[own], row.Depth, weights=weights[own])
        predicted = PredictTree(tree, table[~own])["Class"].astype(str).to_numpy()
        assert row.Accuracy == (predicted == y[~own]).mean()


def test_cross_valid_repeats_every_type_but_shannon_as_r_does(iris):
    found = CrossValid("Species", iris.columns[:4], iris, ["Renyi", "Shannon"] * 2, k_fold=2)
    assert found["Train"]["Type"].tolist() == ["Shannon", "Renyi", "Renyi"] * 2


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"type": ["Shannon", "Reny"]}, "did you mean 'Renyi'"),
        ({"type": "Kapur", "Alpha": 1}, "grid is empty"),
        ({"depth": []}, "grid is empty"),
        ({"overfit": "pruned"}, "overfit"),
        ({"k_fold": 1}, "k_fold"),
        ({"overfit": "prune", "cf": [0.25, 0]}, "cf"),
    ],
)
def test_cross_valid_refuses(iris, given, cause):
    with pytest.raises(InputError, match=cause):
        CrossValid("Species", iris.columns[:4], iris, **given)
