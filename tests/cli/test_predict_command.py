import json
from pathlib import Path

import numpy as np
import pytest

import ported
from ported.imbtree import PredictTree
from ported.sklearn import TreeClassifier


@pytest.fixture
def predict(cli, tmp_path, monkeypatch):
    """Fit one text and predict another. Without a first, the model is already there."""
    monkeypatch.chdir(tmp_path)

    def run(training, new, *options, like=()):
        if training is not None:
            Path("train.csv").write_text(training, "utf-8")
            assert cli("fit", "train.csv", "-o", "model.json", *like)[0] == 0
        Path("new.csv").write_text(new, "utf-8")
        return cli("predict", "model.json", "new.csv", *options)

    return run


def test_columns_go_by_name_and_extra_ones_are_ignored(predict):
    extra = "".join(f"{i}.5,1,0\n" for i in range(30))
    new = f"extra,b,a\nlost,0,9\n{extra}"
    output = predict("a,b,unused,y\n1,0,5,no\n9,0,5,yes\n", new)[1]
    assert output == "no,yes,Class\n0.0,1.0,yes\n" + "1.0,0.0,no\n" * 30


def test_missing_columns_are_named(predict):
    status, _, errors = predict("a,b,y\n1,1,p\n1,9,q\n9,1,r\n9,9,s\n", "c,d\n1,2\n")
    assert (status, errors) == (2, "ported: new.csv has no column 'a', 'b'\n")
    assert "it has 'A', but case matters" in predict(None, "A,b\n1,2\n")[2]


def test_a_stray_word_in_a_tested_column_is_located(predict):
    errors = predict("a,y\n1,no\n9,yes\n", "a,b\n1.5,1\n2.5,1\nlost,1\n3.5,1\n")[2]
    assert "row 3" in errors and "'a'" in errors and "'lost'" in errors


def test_labels_that_look_like_numbers_stay_labels(predict):
    like = ("--text-columns", "dose")
    output = predict("dose,y\n1.50,a\n1.50,a\n2.0,b\n", "dose,x\n2.0,1\n1.50,1\n", like=like)[1]
    assert [line[-1] for line in output.splitlines()[1:]] == ["b", "a"]


def test_unseen_labels_are_remarked_on(predict):
    _, output, remarks = predict("f,y\nx,a\nx,a\nz,b\n", "f,n\nZ,1\nz,1\n")
    assert output.splitlines()[1:] == ["1.0,0.0,a", "0.0,1.0,b"]
    assert "'Z', in 1 of 2 rows" in remarks


def test_row_names_and_awkward_labels_stay_text(predict):
    output = predict("x,y\n1,=A1\n2,Class\n", ",x\nnörd,1\n@b,2\n")[1]
    assert output == ",'=A1,Class,Class (2)\nnörd,1.0,0.0,'=A1\n'@b,0.0,1.0,Class\n"


def test_json_is_chosen_by_the_suffix(predict):
    assert predict("x,y\n1,a\n2,b\n", "x,z\n2,0\n", "-o", "out.json")[:2] == (0, "")
    results = json.loads(Path("out.json").read_text())
    assert (results["predicted"], results["probabilities"]) == (["b"], [[0, 1]])


def test_nameless_columns_go_by_position(predict):
    training = "a,1.5,7.5\nb,2.5,7.5\na,0.5,7.5\n"  # The features are V2 and V3.
    assert predict(training, "2.5,0.5\n", like=("-t", "V1", "--no-heading"))[1].endswith(",b\n")
    ported.save(TreeClassifier().fit(np.array([[1, 0], [2, 0]]), ["a", "b"]), "model.json")
    assert predict(None, "p,q\n2,0\n")[1].endswith(",b\n")
    assert "by position" in predict(None, "p,q,r\n2,0,0\n")[2]


def test_an_r_tree_predicts_as_predicttree(predict, iris):
    text = iris.to_csv(index=False)
    predict(text, text, "-o", "out.csv", like=("--like", "ImbTreeEntropy"))
    expected = PredictTree(ported.load("model.json"), iris)
    assert ported.read_table("out.csv").to_dict("list") == expected.to_dict("list")


def test_an_irootlab_tree_gives_zeros_and_no_class_for_nan(predict):
    output = predict("x,y\n1,a\n2,b\n", "x,z\nNA,1\n2,1\n", like=("--like", "clssr_tree"))[1]
    assert output.splitlines()[1:] == ["0.0,0.0,", "0.0,1.0,b"]


@pytest.mark.parametrize("output", ["new.csv", "model.json", "out.xlsx"])
def test_an_output_that_would_do_harm_is_refused(predict, output):
    assert predict("x,y\n1,a\n2,b\n", "x,z\n2,0\n", "-o", output)[0] == 2
    assert predict(None, Path("new.csv").read_text())[1].endswith(",b\n")


def test_a_saved_model_reads_new_data_as_it_read_its_own(predict):
    training = "n;day;y\n900;31/01/2024;a\n1.500;31/01/2024;b\n900;15/03/2024;c\n900;31/01/2024;a\n"
    new = "day;n\n01/02/2024;1.300\n;\n01/03/2024;-\n"
    output = predict(training, new, like=("--decimal", ",", "--missing", "-"))[1]
    assert [line[-1] for line in output.splitlines()[1:]] == ["b", "a", "c"]


def test_codes_in_place_of_labels_are_refused(predict):
    assert "not their codes" in predict("f,y\nx,a\nz,b\n", "f\n0\n1\n")[2]
