"""New data are read as the training data were."""

import json
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from ported import InputError, read_table
from ported.files.new_data import read_for
from ported.model.frames import training_matrix
from ported.model.series import encode


def model_of(table, target, ignored=(), **members):
    """A stand-in with the members that a reader uses, which tests every feature."""
    _, columns = training_matrix(table.drop(columns=[target, *ignored]))
    known = {
        "columns": columns,
        "tested_columns": lambda: range(len(columns)),
        "by_position": False,
        "target": target,
        "classes": table[target].unique().tolist(),
        "reading": json.loads(json.dumps(table.attrs.get("reading"))),
    }
    return SimpleNamespace(**known | members)


@pytest.fixture
def file(tmp_path):
    def write(text):
        path = tmp_path / "table.csv"
        path.write_bytes(text if isinstance(text, bytes) else text.replace(" / ", "\n").encode())
        return path

    return write


@pytest.fixture
def new(file):
    def read(training, rows, target="y", ignored=(), **options):
        model = model_of(read_table(file(training), **options), target, ignored)
        return cells(read_for(file(rows), model))

    return read


def cells(table):
    return {name: each.to_numpy(object, na_value=None).tolist() for name, each in table.items()}


@pytest.mark.parametrize(
    ("rows", "a"),
    [
        ("a,b / 1,1 / , / 2,2 / 1,1", [1, None, 2, 1]),
        ("a,b / , / 2,2 /  / 1,1 / , / , / ", [None, 2, 1]),
        ("Title / , / b;a / 1;3 / ; / 2;4", [3, None, 4]),
        ("a,b / NA,NA", [None]),
    ],
)
def test_an_empty_row_keeps_its_place(new, rows, a):
    assert new("a,b,y / 1,1,p / 2,2,q", rows)["a"] == a


def test_a_blank_line_is_an_empty_row_of_one_column(new):
    assert new("a,y / 1,p / 2,q", 'a /  / 1 /  / "" / 2 /  / ') == {"a": [None, 1, None, None, 2]}
    assert new("leaf kind,y / red oak,p", "leaf kind / red oak") == {"leaf kind": ["red oak"]}


@pytest.mark.parametrize("forks", [sys.platform == "linux", False])
def test_an_empty_row_of_a_sheet_keeps_its_place(file, tmp_path, monkeypatch, forks):
    monkeypatch.setattr("ported.files.guarded._FORK", forks)
    model = model_of(read_table(file("a,b,y / 1,1,p / 2,2,q")), "y")
    pd.DataFrame({"a": [1, None, 2], "b": [1, None, 2]}).to_excel(
        tmp_path / "new.xlsx", index=False
    )
    assert cells(read_for(tmp_path / "new.xlsx", model))["a"] == [1, None, 2]


def test_a_stray_word_is_located_past_an_empty_row(new):
    with pytest.raises(InputError, match=r"row 3 \(line 4\), column 'a': 'x' is not a number"):
        new("a,b,y / 1,1,p / 2,2,q", "a,b / 1,1 / , / x,2 / x,1 / x,1")


HEADLESS = "p,1.5,7,0.1 / q,2.5,8,0.2 / p,3.5,9,0.3"


@pytest.mark.parametrize(
    "rows",
    ["q,2.5,8,0.2", ",2.5,8,", "2.5,8,0.2", "2.5,8,", "2.5,8", "V3,V2 / 8,2.5", "u,v / 2.5,8"],
)
def test_nameless_columns_keep_their_places(new, rows):
    found = new(HEADLESS, rows, "V1", ["V4"])
    assert (found["V2"], found["V3"]) == ([2.5], [8])


@pytest.mark.parametrize(("rows", "cause"), [("q,2.5,8", "no names"), ("2.5", "all 4 of training")])
def test_nameless_columns_that_cannot_be_placed_are_refused(new, rows, cause):
    with pytest.raises(InputError, match=cause):
        new(HEADLESS, rows, "V1", ["V4"])


def test_no_headless_row_is_taken_for_a_heading_or_a_title(new):
    training = "sunny,weak,p / rain,weak,q / sunny,strong,p"
    assert new(training, "rain,strong / sunny,weak", "V3")["V1"] == ["rain", "sunny"]
    assert new(training, "rain, / sunny,weak / sunny,weak", "V3")["V2"] == [None, "weak", "weak"]
    assert new("5,1,3,p / 2,8,1,q / 1,1,1,p", "0,1,2 / .5,.1,.7", "V4")["V1"] == [0, 0.5]


def test_named_columns_go_by_position_only_on_request(file):
    model = model_of(read_table(file("y,a,b / p,1,2 / q,3,4")), "y")
    with pytest.raises(InputError, match="no heading with 'a'"):
        read_for(file("p,5,6"), model)
    assert cells(read_for(file("p,5,6"), model, heading=False)) == {"y": ["p"], "a": [5], "b": [6]}


def test_numbers_are_written_as_in_training(new):
    assert new("a;y / 1,5;p / 2.500;q", "a / 1.200", decimal=",") == {"a": [1200]}
    assert new("a;y / 1,5;p / 2;q", "a,b / 1.25,0")["a"] == [1.25]  # This can be nothing else.
    assert new("a\ty / 1,5\tp / 2\tq", "a\tb / 1,200\t0")["a"] == [1.2]
    assert new("1,5;p / 2,5;q / 1;p", "1,5 / 2,5", "V2") == {"V1": [1.5, 2.5]}
    assert new("a,y / 9,p / 10,q", "a / 09 / 10") == {"a": [9, 10]}
    for training, rows in [("a;y / 1,5;p", "a / 1.200"), ("a;y / 1.5;p", "a;b / 1,200;0")]:
        with pytest.raises(InputError, match="set decimal"):
            new(training, rows)


def test_marks_dates_and_encoding_are_remembered(new):
    assert new("a,y / 1,p / -,q", "a / - / -99 / 2", missing=["-", "-99"])["a"] == [None, None, 2]
    assert new("a,y / 31/01/2024,p", "a / 01/02/2024")["a"] == [pd.Timestamp(2024, 2, 1)]
    czech = "a,y\nčaj,p\n".encode("cp1250")
    for rows in (czech, "a / čaj"):
        assert new(czech, rows, encoding="cp1250")["a"] == ["čaj"]


def test_labels_and_classes_stay_labels(new):
    found = new("a,y / 01,1.50 / 02,2.50", "a,y / 02,1.50 / 1,2.50", text_columns="y")
    assert found == {"a": ["02", "01"], "y": ["1.50", "2.50"]}
    assert new("07,1,p / 08,2,q / 07,3,p", "08,2", "V3")["V1"] == ["08"]


def test_levels_from_python_survive_pandas_csv(file):
    table = pd.DataFrame({"x": ["a", "a ", " a", "?", "NA", 'b "c"', "2024-01-02"], "y": "p"})
    model = model_of(table, "y")
    assert cells(read_for(file(table.to_csv(index=False)), model))["x"] == table["x"].tolist()
    with pytest.raises(InputError, match="could be ' a' or 'a '"):
        read_for(file("x / a"), model_of(table.iloc[1:], "y"))


def test_one_format_predicts_another(file, tmp_path):
    savemat(
        mat := tmp_path / "data.mat", {"X": [[0.5, 1.5], [2.5, 3.5], [4, 5]], "y": [[1], [2], [1]]}
    )
    from_mat = model_of(read_table(mat), "y")
    for rows in ("2.5,3.5,2", "u,v,kind / 2.5,3.5,2"):
        assert cells(read_for(file(rows), from_mat)) == {"V1": [2.5], "V2": [3.5], "y": ["2"]}
    named = model_of(read_table(file("kind,a,b / 1,1,2 / 2,3,4")), "kind")
    assert list(read_for(mat, named)) == ["a", "b", "kind"]


def test_a_model_fitted_on_an_array(file):
    table = pd.DataFrame({"x0": [1.0], "x1": [2.0], "y": ["p"]})
    model = model_of(table, "y", by_position=True)
    for rows in ("3,4", "u,v / 3,4", "3,4,p", "x1,x0 / 4,3", pd.DataFrame([[3.0, 4.0]]).to_csv()):
        assert np.array_equal(read_for(file(rows), model)[["x0", "x1"]], [[3, 4]])
    with pytest.raises(InputError, match="by position"):
        read_for(file("3,4,5"), model)


@pytest.mark.parametrize(
    "reading",
    [[], {"width": -1}, {"width": 10**9}, {"decimal": []}, {"date_orders": {"a": 1}}, {"new": 1}],
)
def test_a_damaged_record_is_refused(file, reading):
    path = file("a,y / 1,p")
    with pytest.raises(InputError, match="model's 'reading'"):
        read_for(path, model_of(read_table(path), "y", reading=reading))


@pytest.mark.parametrize(
    "rows", [[[3.0]], [[3.0, 4.5], [1.5, 2.0]], [[0.5, 4, 7], [1.5, 2, 2]], [[3, 4, 1, "u"]]]
)
def test_pandas_column_numbers_are_no_row(file, rows):
    table = pd.DataFrame(rows)
    model = model_of(table.add_prefix("x").assign(y="p"), "y", by_position=True)
    assert read_for(file(table.to_csv(index=False)), model).to_numpy().tolist() == rows


@pytest.mark.parametrize("rows", [[[3, 1, 4, 1]], [[3, 1, 4]] * 6, [[0.5, 1.5]] * 6])
def test_column_numbers_that_could_be_a_row_are_refused(file, rows):
    with pytest.raises(InputError, match="number the columns from 0, or be data; set heading"):
        read_table(file(pd.DataFrame(rows).to_csv(index=False)))


def test_a_row_that_counts_like_the_others_is_data(file):
    for text in ("0,1,2,3 / 4,5,6,7", "0,1 / " + "1,0 / " * 8, "0,1,2,p / 3,1,1,p / 2,2,1,q"):
        assert read_table(file(text)).iloc[0, 0] == 0
    assert list(read_table(file("0,1,2,y / 3,1,1,p / 2,2,1,q"))) == ["0", "1", "2", "y"]


def test_a_point_that_could_mark_thousands_is_refused(file):
    with pytest.raises(InputError, match=r"point in '1\.200' could mark"):
        read_table(file("a;y / 1.200;p / 950;q"))
    for text in ("a;y / 1.200;p / 950.000;q", "a;y / 1.234;p / 950;q", "a,y / 1.200,p / 950,q"):
        assert read_table(file(text))["a"][0] < 2


def test_a_level_is_found_however_a_program_spells_it(file):
    table = pd.DataFrame({"a": ["TRUE", "FALSE"], "b": ["1e+05", "2"], "c": ["'u'", "v'"]})
    model = model_of(table.astype("category").assign(y="p"), "y")
    assert cells(read_for(file("a,b,c / True,100000,'u' / false,2.0,'v'"), model)) == cells(table)
    for column, given in zip(model.columns, ([True, False], [1e5, 2]), strict=False):
        assert [column.levels[int(code)] for code in encode(pd.Series(given), column)] == list(
            table[column.name]
        )


DAYS = pd.DataFrame({"day": pd.to_datetime(["2024-01-31", "2024-02-01"]), "y": ["p", "q"]})
TEXT_DAYS = DAYS.assign(day=["31/01/2024", "01/02/2024"])


def test_dates_are_the_same_from_a_sheet_and_as_a_typed_files_text(tmp_path):
    DAYS.to_excel(tmp_path / "days.xlsx", index=False)
    TEXT_DAYS.to_stata(tmp_path / "days.dta", write_index=False)
    for name in ("days.xlsx", "days.dta"):
        assert cells(read_table(tmp_path / name)) == cells(DAYS)


def test_dates_that_were_trained_as_labels_are_found(tmp_path):
    model = model_of(DAYS.astype(str).astype("category"), "y")
    DAYS.to_excel(tmp_path / "days.xlsx", index=False)
    assert cells(read_for(tmp_path / "days.xlsx", model))["day"] == ["2024-01-31", "2024-02-01"]
    assert encode(DAYS["day"], model.columns[0]).tolist() == [0, 1]


def test_dates_may_come_as_categories_or_be_all_missing():
    (column,) = model_of(DAYS, "y").columns
    assert encode(TEXT_DAYS["day"].astype("category"), column).tolist() == [19753, 19754]
    assert np.isnan(encode(pd.Series([np.nan]), column)).all()


def test_a_column_that_is_not_tested_may_have_stray_words(new):
    assert new("a,b,y / 1,1,p", "a,b / 1,1.5 / 2,2.5 / 3,oops", ignored=["b"])["a"] == [1, 2, 3]
