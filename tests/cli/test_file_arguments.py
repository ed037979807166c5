"""All commands take the names of their inputs and outputs alike."""

import json
from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, iris, cli):
    monkeypatch.chdir(tmp_path)
    iris.to_csv("iris.csv", index=False)
    with pd.ExcelWriter("book.xlsx") as book:
        iris.to_excel(book, sheet_name="all", index=False)
        iris[::5].to_excel(book, sheet_name="some", index=False)
    assert cli("fit", "iris.csv", "--max-depth", 2, "-o", "model.json")[0] == 0


@pytest.mark.parametrize(
    "words", ["fit", "tune -g max_depth=1:2", "predict model.json", "score model.json", "aib"]
)
def test_a_colon_picks_the_table_of_data(cli, words):
    status, output, remarks = cli(*words.split(), "book.xlsx:some")
    assert (status, output, remarks) == cli(*words.split(), "book.xlsx", "--variable", "some")
    assert status == 0 and "Read book.xlsx: " in remarks


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("fit iris.csv -o tree.png", "--output writes JSON, not tree.png"),
        ("fit iris.csv -o tree.RDS", "--output writes JSON, not tree.RDS"),
        ("fit iris.csv -o book.xlsx", "--output writes JSON"),
        ("tune iris.csv -g max_depth=1:2 -o best.csv", "--output writes JSON"),
        ("predict model.json iris.csv -o classes.png", "--output writes CSV or JSON"),
        ("predict model.json book.xlsx:all -o book.xlsx", "overwrite the input book.xlsx"),
        ("fit book.xlsx:all --variable some", "FILE:NAME or --variable, not both"),
        ("verify --call vl_aibcut --json report --junit report", "same file"),
        ("verify --call vl_aibcut --json absent/report.json", "a folder that exists"),
        ("verify --call vl_aibcut --save failures.yaml", "are for --live"),
        ("verify --call vl_aibcut --seed 1", "are for --live"),
        ("fti iris.csv", "did you mean 'fit'"),
    ],
)
def test_a_refusal_comes_before_anything_is_written(cli, words, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, output, errors = cli(*words.split())
    assert (status, output) == (2, "") and cause in errors
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("name", ["mat", "json"])
def test_a_name_without_a_dot_has_no_suffix(cli, name):
    assert cli("predict", "model.json", "iris.csv", "-o", name)[0] == 0
    assert Path(name).read_text("utf-8").startswith("setosa,versicolor,virginica,Class")


def test_a_model_may_have_a_suffix_of_its_own(cli):
    assert cli("fit", "iris.csv", "-o", "iris.model")[0] == 0
    assert json.loads(Path("iris.model").read_bytes())["format"] == "ported-model"


def test_a_matlab_function_is_named_after_its_file_in_any_case(cli):
    assert cli("show", "model.json", "-o", "classify.M")[0] == 0
    assert "= classify(" in Path("classify.M").read_text("ascii")
