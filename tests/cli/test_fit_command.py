import json
import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, confusion_matrix
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import ported
from ported.cli import main
from ported.imbtree import ImbTreeEntropy, PrintTree
from ported.irootlab import clssr_tree, irdata
from ported.sklearn import TreeClassifier
from ported.views import tree_text
from ported.workflow.folds import assign_folds
from ported.workflow.roles import Roles

SAMPLES = Path(__file__).parents[1] / "files" / "samples"
COST = pd.DataFrame([[0, 1, 9], [1, 0, 1], [1, 1, 0]], *[["virginica", "setosa", "versicolor"]] * 2)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, iris):
    monkeypatch.chdir(tmp_path)
    iris.to_csv("iris.csv", index=False)
    COST.to_csv("cost.csv")


@pytest.fixture
def fit(cli):
    """Fit a table, and return the output and the remarks."""

    def run(table, options=""):
        table.to_csv("data.csv", index=False)
        status, output, remarks = cli("fit", "data.csv", *options.split())
        assert status == 0, remarks
        return output, remarks

    return run


@pytest.mark.parametrize(
    ("options", "settings"),
    [
        ("", {}),
        ("-c Renyi -p alpha=0.5", {"criterion": "Renyi", "criterion_params": {"alpha": 0.5}}),
        ("-c Kapur -p 3 -p 2", {"criterion": "Kapur", "criterion_params": [3, 2]}),
        ("--max-depth 2 --min-leaf 48", {"max_depth": 2, "min_samples_leaf": 48}),
        ("--pruning chi2 --set confidence=0.001", {"pruning": "chi2", "confidence": 0.001}),
        ("--cost cost.csv --max-depth 1", {"cost": COST, "max_depth": 1}),
    ],
)
def test_the_tree_is_tree_classifiers(fit, iris, options, settings):
    expected = TreeClassifier(**settings).fit(iris.iloc[:, :4], iris.Species)
    assert fit(iris, options)[0] == tree_text(expected) + "\n"


def test_weights_and_ignored_columns_are_no_features(fit, iris):
    weights = 1.0 + iris.Species.cat.codes
    table = iris.assign(w=weights, note=["lost", *np.linspace(0, 1, 149)])
    expected = TreeClassifier().fit(iris.iloc[:, :4], iris.Species, weights)
    assert fit(table, "--weights w --ignore note")[0] == tree_text(expected) + "\n"


def test_like_imbtreeentropy_gives_its_text(fit, iris, capsys):
    settings = {"depth": 3, "min_obs": 2, "cost": COST, "class_th": "theoretical"}
    PrintTree(ImbTreeEntropy("Species", iris.columns[:4], iris, overfit="prune", **settings))
    expected = capsys.readouterr().out
    options = (
        "--max-depth 3 --min-leaf 2 --cost cost.csv --pruning prune --set class_th=theoretical"
    )
    assert fit(iris, f"--like ImbTreeEntropy {options}")[0] == expected


def test_like_imbtreeentropy_sorts_text_as_r_does(fit):
    output, _ = fit(pd.DataFrame({"x": [1, 2, 3], "y": ["B", "a", "a"]}), "--like ImbTreeEntropy")
    assert "a (0.67, 0.33)" in output


def test_like_clssr_tree_gives_its_text(fit, iris):
    data = irdata(iris.iloc[:, :4], iris.Species.cat.codes, iris.Species.cat.categories)
    expected = clssr_tree("fsgt_maxentr", no_levels_max=3).boot().train(data).get_treedescription()
    assert fit(iris, "--like clssr_tree -c fsgt_maxentr --max-depth 2")[0] == expected + "\n"


def test_it_says_what_it_took_and_left(fit, iris):
    table = pd.concat([iris.Species, iris.iloc[:, :4]], axis=1)
    table.insert(0, "Id", range(1, 151))
    table.insert(1, "name", [f"flower {i}" for i in range(150)])
    output, remarks = fit(table)
    assert output == fit(iris)[0]
    assert "Target: Species" in remarks
    assert "Left out 'Id'" in remarks and "Left out 'name'" in remarks


@pytest.mark.parametrize("remarks", [["checked"] * 150, ["wilted", "torn"] + [None] * 148])
def test_a_last_column_of_remarks_is_not_the_target(fit, iris, remarks):
    assert "Target: Species" in fit(iris.assign(Remarks=remarks))[1]


def test_a_cost_file_may_have_its_labels_last_and_further_columns(fit, iris):
    COST.assign(true=COST.index, remark="checked").to_csv("other.csv", index=False)
    assert fit(iris, "--cost other.csv --max-depth 1") == fit(iris, "--cost cost.csv --max-depth 1")


def test_cross_validation_by_group_equals_scikit_learns(fit, iris):
    groups = np.arange(150) % 4
    options = "-t Species --cv 4 --group patient --cost cost.csv --max-depth 2 --json"
    found = json.loads(fit(iris.assign(patient=groups), options)[0])["cross_validation"]
    tree, y = TreeClassifier(max_depth=2, cost=COST), iris.Species
    predicted = cross_val_predict(tree, iris.iloc[:, :4], y, groups=groups, cv=LeaveOneGroupOut())
    assert found["confusion"] == confusion_matrix(y, predicted).tolist()
    assert found["balanced_accuracy"] == pytest.approx(balanced_accuracy_score(y, predicted))
    assert found["cost"] == sum(COST.loc[pair] for pair in zip(y, predicted, strict=True))


@pytest.mark.parametrize("like", ["", "--like ImbTreeEntropy", "--like clssr_tree"])
def test_a_class_that_a_fold_lacks_counts_as_missed(fit, like):
    table = pd.DataFrame({"x": [0] * 20 + [1] * 20 + [2], "y": [*"b" * 20, *"c" * 20, "a"]})
    output, _ = fit(table, f"--cv 2 {like}")
    assert "Balanced accuracy: 0.6667\nCost: 1 in all" in output


@pytest.mark.parametrize("grouped", [False, True])
def test_folds_spread_classes_and_keep_groups_whole(grouped):
    y = pd.Series(pd.Categorical([0] * 80 + [1] * 20))
    groups = pd.Series(np.arange(100) // 2) if grouped else None
    folds = assign_folds(Roles(pd.DataFrame(), [], y, None, groups), 5, seed=3)
    assert pd.crosstab(folds, y).to_numpy().tolist() == [[16, 4]] * 5
    assert (folds[::2] == folds[1::2]).all() == grouped


def test_the_saved_model_predicts(cli, iris):
    assert cli("fit", "iris.csv", "-o", "model.json")[0] == 0
    assert ported.load("model.json").predict(iris.iloc[:, :4]).tolist() == iris.Species.tolist()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("absent.csv", "absent.csv"),
        ("iris.csv -t species", "did you mean 'Species'"),
        ("iris.csv -t Petal.Length", "measurements"),
        ("iris.csv --ignore Species", "give --target"),
        ("iris.csv --ignore Petal", "'Petal'"),
        ("iris.csv -t Species --weights Species", "one role"),
        ("iris.csv -c Gini", "did you mean 'gini'"),
        ("iris.csv -p alpha=2", "parameter of Shannon"),
        ("iris.csv --pruning leafcut", "--pruning"),
        ("iris.csv --set cp=1", "--set"),
        ("iris.csv --set max_depth=1 --max-depth 2", "repeats"),
        ("iris.csv --max-depth 0", "--max-depth"),
        ("iris.csv --cv 151", "150 rows"),
        ("iris.csv --cv 99 --group Petal.Width", "22 groups"),
        ("iris.csv --group Petal.Width", "--cv"),
        ("iris.csv --cost iris.csv", "cost"),
        ("iris.csv --like clssr_tree --cost cost.csv", "costs"),
        ("iris.csv --like clssr_tree --weights Petal.Width", "weights"),
        ("iris.csv -o iris.csv", "overwrite"),
        ("iris.csv -o absent/model.json", "folder"),
    ],
)
def test_a_refusal_is_one_line_and_nothing_is_lost(cli, words, cause):
    before = Path("iris.csv").read_bytes()
    status, output, errors = cli("fit", *words.split())
    assert (status, output, errors.count("\n")) == (2, "", 1), errors
    assert errors.startswith("ported: ") and cause in errors
    assert Path("iris.csv").read_bytes() == before


def test_a_workbook_of_costs_is_read_by_sheet_and_never_overwritten(cli):
    COST.to_excel("book.xlsx", sheet_name="cost")
    before, words = Path("book.xlsx").read_bytes(), ("fit", "iris.csv", "--max-depth", 1, "--cost")
    assert cli(*words, "book.xlsx:cost") == cli(*words, "cost.csv")
    assert "overwrite" in cli(*words, "book.xlsx:cost", "-o", "book.xlsx")[2]
    assert Path("book.xlsx").read_bytes() == before


def test_a_missing_class_is_located(cli):
    Path("gap.csv").write_text("x,y\n1,a\n2,\n3,b\n")
    assert "'y' has a missing value in row 2" in cli("fit", "gap.csv")[2]


def test_rows_that_surely_have_no_class_are_left_out(cli):
    Path("gap.csv").write_text("x,y\n1,a\n2,NA\n3,b\n")
    assert "--missing NA" in cli("fit", "gap.csv")[2]
    status, output, remarks = cli("fit", "gap.csv", "--missing", "NA")
    assert status == 0 and "x <= 2 -> a (1 row" in output and "1 further row without" in remarks
    status, output, remarks = cli("fit", SAMPLES / "na_class.rds", "--cv", 5)
    assert status == 0 and "y: 20 rows" in output and "10 further rows without" in remarks


def test_a_column_of_lists_is_named_with_its_remedy(cli):
    assert "'notes' holds lists or records; leave" in cli("fit", SAMPLES / "list_column.rds")[2]
    assert cli("fit", SAMPLES / "list_column.rds", "--ignore", "notes")[0] == 0


def test_windows_leaves_options_unexpanded(capsys, monkeypatch):
    class Windows:
        name = "nt"

        def __getattr__(self, name):
            return getattr(os, name)

    monkeypatch.setattr("click.core.os", Windows())
    monkeypatch.setenv("temp", "elsewhere")
    for target in ("iris.*", "split$temp"):
        monkeypatch.setattr("sys.argv", ["ported", "fit", "iris.csv", "--target", target])
        assert main() == 2 and repr(target) in capsys.readouterr().err


@pytest.mark.parametrize("classes", [("10%", "20%"), ("1:10", "1:20"), ("2024Q1", "2024Q2")])
def test_classes_keep_their_spelling(cli, classes):
    Path("doses.csv").write_text("x,y\n1,{0}\n2,{1}\n3,{1}\n".format(*classes))
    assert cli("fit", "doses.csv", "--target", "y", "-o", "model.json")[0] == 0
    assert cli("predict", "model.json", "doses.csv")[1].startswith(",".join(classes))
    assert "Accuracy: 1.0" in cli("score", "model.json", "doses.csv")[1]
