"""The criteria in examples/criteria_with_context.py."""

import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ported
from ported.sklearn import TreeClassifier

EXAMPLE = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "criteria_with_context.py"))
GRADES = ["low", "medium", "high"]


def test_their_values():
    p, cost = np.array([[0.5, 0.25, 0.25]]), np.array([[0, 1, 9], [2, 0, 1], [7, 1, 0]])
    assert EXAMPLE["cost_gini"](p, cost).tolist() == [3 / 8 + 16 / 8 + 2 / 16]
    assert EXAMPLE["ordinal_gini"](p).tolist() == [1 / 4 + 3 / 16]
    # On the left, 15 of 20 treated buy and 5 of 20 others; on the right, half of each.
    left, right, treated = np.array([[[20.0, 20]], [[10, 10]], [[5, 15]]])
    value = EXAMPLE["uplift"](left, right, {"treated": treated}, {"treated": right / 2})
    assert value == pytest.approx([0.5**2 / (1 / 20 + 1 / 10)])


def test_each_finds_the_column_that_was_planted_for_it(capsys):
    EXAMPLE["main"]()
    firsts = [line.split() for line in capsys.readouterr().out.splitlines() if " <= " in line]
    assert [words[0] for words in firsts] == ["income"] * 3
    assert [float(words[2]) for words in firsts] == pytest.approx([0.5, 0.5, 0.7], abs=0.03)


@pytest.mark.parametrize("cost", [None, [[0, 5, 5], [1, 0, 1], [1, 1, 0]]])
def test_an_ordered_target_reaches_the_criterion_in_its_order(cost, tmp_path):
    def impurity(p, labels):
        seen.append((labels, p[0].tolist()))
        return EXAMPLE["ordinal_gini"](p)

    seen, X = [], np.zeros((8, 1))
    y = pd.Series(pd.Categorical(np.repeat(GRADES, [4, 3, 1]), GRADES, ordered=True))
    fitted = TreeClassifier(impurity, cost=cost).fit(X, y)
    assert seen == [(tuple(GRADES), [4 / 8, 3 / 8, 1 / 8])]
    ported.save(fitted, tmp_path / "tree.json")
    loaded, refitted = (ported.load(tmp_path / "tree.json") for _ in range(2))
    for each in (fitted, loaded, refitted.set_params(criterion="gini").fit(X, y)):
        assert each.classes_.tolist() == ["high", "low", "medium"]
        assert each.predict_proba(X[:1]).tolist() == [[1 / 8, 4 / 8, 3 / 8]]
        assert each.predict(X[:1]).tolist() == ["low" if cost is None else "high"]


def test_side_columns_on_the_command_line(cli, tmp_path):
    ported.register(EXAMPLE["UPLIFT"])
    # The treatment reverses its effect at x = 2.5, where the rate of buying stays the same.
    x, treated = np.arange(6).repeat(20), np.arange(120) % 2
    table = pd.DataFrame({"x": x, "treated": treated, "buys": treated == (x > 2)})
    table.to_csv(tmp_path / "trial.csv", index=False)
    options = "--criterion", "uplift", "--side", "treated", "--max-depth", 1
    status, printed, _ = cli("fit", tmp_path / "trial.csv", *options)
    assert status == 0 and "\nx <= 2.5 " in printed
