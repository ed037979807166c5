import io
import json

import pandas as pd
import pytest
from sklearn import metrics

import ported
from ported.imbtree import CrossValid
from ported.sklearn import TreeClassifier


@pytest.fixture(autouse=True)
def _files(iris, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    iris.to_csv("iris.csv", index=False)
    iris[::2].to_csv("train.csv", index=False)
    iris[1::2].to_csv("test.csv", index=False)
    names = iris["Species"].cat.categories
    pd.DataFrame([[0, 1, 1], [2, 0, 3], [7, 7, 0]], names, names).to_csv("cost.csv")


def test_tune_writes_the_table_the_plot_and_the_best_tree(cli, iris, tmp_path):
    files = "-o", "best.json", "--table", "all.csv", "--plot", "plot.svg", "--against", "ccp_alpha"
    grid = "-g", "max_depth=1:2", "-g", "max_depth=None", "-g", "ccp_alpha=0:0.25:0.5"
    status, text, _ = cli("tune", "iris.csv", *grid, "--top", 2, *files)
    assert status == 0
    assert text.startswith("9 settings in 5-fold cross-validation\n")
    assert "... and 7 more" in text
    assert "optimistic" in text
    table = pd.read_csv("all.csv", keep_default_na=False)
    assert set(table["max_depth"]) == {"1", "2", "None"}
    assert table["accuracy"].round(12).is_monotonic_decreasing
    assert ported.load("best.json").ccp_alpha == table["ccp_alpha"][0]
    assert "ccp_alpha" in (tmp_path / "plot.svg").read_text("utf-8")

    _, printed, remarks = cli("tune", "iris.csv", *grid, "--csv")
    assert printed == (tmp_path / "all.csv").read_text("utf-8")
    assert "optimistic" in remarks
    found = json.loads(cli("tune", "iris.csv", *grid, "--json", "--outer", 2)[1])
    assert [row["leaves"] for row in found["ranking"]] == pytest.approx(table["leaves"])
    assert (len(found["details"]), found["honest"]["folds"]) == (45, 2)


def test_like_imbtree_uses_carets_folds(cli, iris):
    like = "iris.csv", "--like", "ImbTreeEntropy", "--seed", 7, "--cv", 3
    tables = CrossValid("Species", iris.columns[:4], iris, depth=[2, 5], k_fold=3, seed=7)
    printed = cli("tune", *like, "-g", "depth=2,5", "--csv")[1]
    table = pd.read_csv(io.StringIO(printed)).sort_values("depth")
    assert table["kappa"].tolist() == pytest.approx(tables["ValidAgg"]["Kappa"])
    assert table["train_kappa"].tolist() == pytest.approx(tables["TrainAgg"]["Kappa"])
    assert "createFolds after set.seed(7)" in cli("fit", *like)[1]


@pytest.mark.parametrize("like", ["TreeClassifier", "ImbTreeEntropy"])
def test_score_uses_the_trees_own_costs(cli, like):
    cli("fit", "train.csv", "--like", like, "--cost", "cost.csv", "--max-depth", 1, "-o", "m.json")
    found = json.loads(cli("score", "m.json", "test.csv", "--json")[1])
    prices = pd.read_csv("cost.csv", index_col=0).to_numpy()
    assert found["cost"] == (prices * found["confusion"]).sum() > 25


def test_score_agrees_with_scikit_learn(cli, iris, tmp_path):
    tree = TreeClassifier(max_depth=2).fit(iris.iloc[::2, :4], iris["Species"][::2])
    ported.save(tree, "m.json")
    X, y = iris.iloc[1::2, :4], iris["Species"][1::2]
    pictures = "--roc", "roc.svg", "--confusion", "confusion.png"
    found = json.loads(cli("score", "m.json", "test.csv", "--json", *pictures)[1])
    assert found["confusion"] == metrics.confusion_matrix(y, tree.predict(X)).tolist()
    auc = metrics.roc_auc_score(y, tree.predict_proba(X), multi_class="ovr")
    assert found["auc"] == pytest.approx(auc)
    assert "versicolor (AUC" in (tmp_path / "roc.svg").read_text("utf-8")
    assert (tmp_path / "confusion.png").read_bytes().startswith(b"\x89PNG")


def test_score_with_another_column_or_a_new_class(cli, iris):
    iris[50:].to_csv("two.csv", index=False)
    iris.rename(columns={"Species": "truth"}).to_csv("renamed.csv", index=False)
    cli("fit", "two.csv", "--like", "clssr_tree", "-o", "m.json")
    assert "give --target" in cli("score", "m.json", "renamed.csv")[2]
    _, text, remarks = cli("score", "m.json", "renamed.csv", "-t", "truth", "--json")
    assert "never saw the class setosa" in remarks
    assert json.loads(text)["sensitivity"][2] == 0
    assert (
        "none of the tree's classes" in cli("score", "m.json", "iris.csv", "-t", iris.columns[0])[2]
    )


def test_score_skips_rows_without_a_class(cli, iris):
    iris.assign(Species=iris["Species"].mask(iris.index < 4)).to_csv("gaps.csv", index=False)
    cli("fit", "iris.csv", "-o", "m.json")
    _, text, remarks = cli("score", "m.json", "gaps.csv", "--json", "--missing", "NA")
    assert sum(map(sum, json.loads(text)["confusion"])) == 146
    assert "Left out 4" in remarks


def test_fit_draws_its_cross_validation(cli, tmp_path):
    assert cli("fit", "iris.csv", "--cv", 3, "--roc", "a.svg", "--confusion", "b.svg")[0] == 0
    assert "Sensitivity" in (tmp_path / "a.svg").read_text("utf-8")
    assert "Predicted class" in (tmp_path / "b.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("tune iris.csv", "--grid"),
        ("tune iris.csv -g max_depth", "NAME=VALUE"),
        ("tune iris.csv -g max_depth=1:3 --max-depth 2", "repeats"),
        ("tune iris.csv -g max_depth=1:3 -m acuracy", "did you mean 'accuracy'"),
        ("tune iris.csv -g max_depth=1:3 --table iris.csv", "overwrite"),
        ("tune iris.csv -g max_depth=1:3 --table a.json -o a.json", "same file"),
        ("tune iris.csv -g max_depth=1:3 --plot a.jpg", ".svg or .png"),
        ("tune iris.csv -g max_depth=1:3 --plot a.png --against cp", "--against"),
        ("tune iris.csv -g max_depth=1:3 --outer 151", "151 folds"),
        ("fit iris.csv --roc a.png", "--cv"),
    ],
)
def test_refusals(cli, words, cause):
    status, text, message = cli(*words.split())
    assert (status, text, message.count("\n")) == (2, "", 1)
    assert cause in message
