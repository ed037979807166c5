import gzip
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from pandas.testing import assert_frame_equal
from scipy.io import savemat
from scipy.sparse import csc_matrix

from ported import InputError, read_table

SAMPLES = Path(__file__).with_name("samples")
X = np.array([[1.5, 3], [2.25, 5], [0.1, 8], [4, 2], [1e-7, 9], [6.125, 4]])
PLANTS = pd.DataFrame(
    {
        "height": X[:, 0],
        "leaves": X[:, 1].astype(np.int64),
        "kind": pd.Categorical(["oak", "None", "oak", "érable", "None", "érable"]),
    }
)
CLASSES = [0, 2, 0, 1, 2, 1]
LABELS = ["oak", "it's maple", "None"]
MATRIX = pd.DataFrame(X, columns=["V1", "V2"])
LABELLED = MATRIX.assign(classes=pd.Categorical.from_codes(CLASSES, LABELS))
ROWS = [list(PLANTS.columns), *PLANTS.astype(object).to_numpy().tolist()]


def same(table, expected):
    assert_frame_equal(table, expected, check_exact=True)
    assert {type(name) for name in table.columns} == {str}


@pytest.fixture
def mat(tmp_path):
    def read(variable=None, **variables):
        savemat(tmp_path / "data.mat", variables, oned_as="column")
        return read_table(tmp_path / "data.mat", variable)

    return read


@pytest.fixture
def workbook(tmp_path):
    def read(variable=None, **sheets):
        book = Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return read_table(tmp_path / "book.xlsx", variable)

    return read


@pytest.mark.parametrize(
    "path", [*SAMPLES.glob("write_*"), *SAMPLES.glob("plants*.[rR]*")], ids=lambda path: path.name
)
def test_every_file_from_r_gives_the_same_table(path):
    table = read_table(path)
    table["kind"] = table["kind"].cat.reorder_categories(PLANTS["kind"].cat.categories)
    same(table, PLANTS)


def test_r_types_are_kept():
    levels = ["small", "medium", "large"]
    expected = {
        "size": pd.Categorical(["small", "large", None], levels, ordered=True),
        "region": pd.Categorical(["NA", None, "EU"]),
        "wide": [True, False, True],
        "seen": pd.array([True, None, False]),
        "count": [1, np.nan, 3],
        "ratio": [1 / 3, np.nan, np.pi],
        "day": np.array(["1970-01-02", "NaT", "1970-02-01"], "datetime64[us]"),
        "spectrum.900": [0.5, 1, 1.5],
        "spectrum.910": [2, 2.5, 3],
    }
    same(read_table(SAMPLES / "rich.rds"), pd.DataFrame(expected, ["first", "second", "third"]))


def test_a_workspace_lists_its_tables_and_ignores_the_rest():
    path = SAMPLES / "workspace.RData"
    for variable in (None, "fit"):
        with pytest.raises(InputError, match=r"one of 'odd', 'cost', 'counts', 'split\$test'$"):
            read_table(path, variable)
    assert read_table(path, "odd")["leaves"].to_dict() == {1: 3, 3: 8, 5: 9}
    assert len(read_table(path, "split$test")) == 2
    same(read_table(path, "counts"), pd.DataFrame({"x": [1, 0], "y": [1, 1]}, ["a", "b"]))
    cost = pd.DataFrame({"1": [0.0, 1], "2": [5.0, 0]}, ["1", "2"])
    same(read_table(path, "cost"), cost)
    same(read_table(SAMPLES / "cost.csv").astype(float), cost)


@pytest.mark.parametrize("name", ["plants_v6", "plants_v7", "plants_text", "struct_v7"])
def test_every_file_from_octave_gives_the_same_table(name, tmp_path):
    table = read_table(SAMPLES / f"{name}.mat")
    same(table, LABELLED)
    assert table.attrs["target"] == "classes"
    packed = tmp_path / "packed"
    packed.write_bytes(gzip.compress((SAMPLES / f"{name}.mat").read_bytes()))
    same(read_table(packed), LABELLED)


@pytest.mark.parametrize("variable", [None, "ds", "ds.X"])
def test_octave_text_skips_what_is_no_table(variable):
    same(read_table(SAMPLES / "struct_text.mat", variable), LABELLED)


@pytest.mark.parametrize("name", ["csvwrite.csv", "save_ascii.txt"])
def test_octaves_bare_numbers(name):
    table = read_table(SAMPLES / name)
    same(table.astype(float), MATRIX.assign(V3=np.array(CLASSES, float)))
    assert "target" not in table.attrs


def test_one_label_per_row():
    labels = pd.Categorical([LABELS[number] for number in CLASSES])
    same(read_table(SAMPLES / "labels_v7.mat"), MATRIX.assign(species=labels))
    with pytest.raises(InputError, match="one of 'meas,padded', 'meas,batch'"):
        read_table(SAMPLES / "labels_text.mat")
    same(read_table(SAMPLES / "labels_text.mat", "meas,padded"), MATRIX.assign(padded=labels))


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_matlab_tables_and_matrices(tmp_path, version):
    path = tmp_path / "data.mat"
    sizes = pd.Categorical(list("sslsll"), ["s", "m", "l"], ordered=True)
    seen = np.array([0, 1, 2, 3, "NaT", 20_000], "datetime64[D]").astype("datetime64[ns]")
    table = PLANTS.assign(size=sizes, seen=seen)
    variables = {
        "T": table.astype({"kind": "string"}),
        "X": X,
        "classes": np.array(CLASSES, float),
        "classlabels": np.array(LABELS, np.dtypes.StringDType()),
    }
    pytest.importorskip("matio").save_to_mat(path, variables, version=version)
    same(read_table(path, "T"), table)
    same(read_table(path, "X"), LABELLED)
    with pytest.raises(InputError, match="one of 'T', 'X'"):
        read_table(path)


def test_class_vectors(mat):
    labels = np.array(LABELS, object)
    numbers = np.array(CLASSES)
    same(mat(X=X, classes=numbers + 1, classlabels=labels), LABELLED)
    same(mat(X=X, y=numbers + 1, classlabels=labels), LABELLED.rename(columns={"classes": "y"}))
    assert list(mat(X=X, y=numbers * 5 - 1)["y"].cat.categories) == ["-1", "4", "9"]
    assert mat(X=X, y=numbers[None], weights=numbers).attrs["target"] == "y"
    same(mat(X=csc_matrix(X), weights=X[:, 0]), MATRIX)
    same(mat(X=X[:1]), MATRIX[:1])
    assert mat(X=X[:, 0], y=numbers).shape == (6, 2)
    assert mat(s={"a": X[:, 0], "b": X[:, 1]}).to_numpy().tolist() == X.tolist()
    both = {"Xtrain": X, "ytrain": numbers, "Xtest": X[:2], "ytest": numbers[:2]}
    assert mat("Xtest", **both).attrs["target"] == "ytest"


def test_observations_in_columns(mat):
    expected = MATRIX.assign(y=pd.Categorical(list(map(str, CLASSES))))
    same(mat(X=X.T, y=CLASSES), expected)
    same(mat(X=X.T, classes=CLASSES, classlabels=np.array(LABELS, object)), LABELLED)
    same(mat("X,batch", X=X.T, batch=CLASSES), expected.rename(columns={"y": "batch"}))
    same(mat(X=X, names=np.array(["height", "leaves"], object)), MATRIX)
    assert mat("X,", X=X.T, batch=CLASSES).shape == (2, 6)


def test_equal_vectors_are_a_table_beside_strays(mat):
    table = mat(a=X[:, 0], b=X[:, 1], edges=[1, 2, 3], n=6, settings={"depth": 3})
    same(table, MATRIX.set_axis(["a", "b"], axis=1))


def test_a_cell_array_is_a_table(mat):
    same(mat(raw=np.array(ROWS, object)), PLANTS.astype({"leaves": float}))
    table = mat(raw=np.array(ROWS[1:], object))
    assert list(table) == ["V1", "V2", "V3"] and table.to_numpy().tolist() == ROWS[1:]


def test_a_sparse_matrix_in_octaves_text():
    table = read_table(SAMPLES / "sparse_text.mat")
    assert table.to_dict("list") == {"V1": [1, 2, 0, 0], "V2": [0, 0, 3, 4], "y": list("0011")}


def test_text_of_two_bytes_a_letter(tmp_path):
    # MATLAB writes text as 16-bit numbers (type 4), where SciPy writes UTF-8 (type 16).
    savemat(tmp_path / "data.mat", {"X": X[:2], "y": np.array(["oak", "abcd"], object)})
    content = (tmp_path / "data.mat").read_bytes()
    text, size = b"\x10\0\4\0abcd", b"\1\0\0\0\4\0\0\0\1\0\0\0\0\0\0\0"
    wide = size.replace(b"\4", b"\2") + b"\4\0\4\0" + "Łé".encode("utf-16-le")
    (tmp_path / "data.mat").write_bytes(content.replace(size + text, wide))
    assert read_table(tmp_path / "data.mat")["y"].tolist() == ["oak", "Łé"]


def test_text_beyond_16_bits(tmp_path):
    variables = {"X": X[:2], "y": np.array(["oak 🌳", "fir"], object)}
    pytest.importorskip("matio").save_to_mat(tmp_path / "data.mat", variables, version="v7")
    assert read_table(tmp_path / "data.mat")["y"].tolist() == ["oak 🌳", "fir"]


def test_only_objects_and_version_7_3_need_mat_io(tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "ported.files.mat_objects", raising=False)
    monkeypatch.setitem(sys.modules, "matio", None)
    same(read_table(SAMPLES / "plants_v7.mat"), LABELLED)
    (tmp_path / "data.mat").write_bytes(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM")
    with pytest.raises(InputError, match=r'needs mat-io: pip install "ported\[matlab\]"'):
        read_table(tmp_path / "data.mat")


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"n": 3, "note": "text"}, "no table"),
        ({"X": X, "y": CLASSES[1:]}, "'y' is no vector with a label for each of the 6 rows"),
        ({"X": X.T, "batch": CLASSES}, "'X,batch' to transpose it"),
        ({"a": X[:, 0], "b": X[:, 1], "cost": np.eye(2)}, "one of 'cost', 'all'"),
        ({"X": csc_matrix((10**6, 10**4))}, "10,000,000,000 cells, and the limit"),
        ({"X": X + 1j}, "no table"),
        ({"X": X, "classes": [0, 1]}, "classes has 2 entries, but X has 6 rows"),
        ({"X": X, "classes": X[:, 0]}, "whole numbers"),
        ({"X": X, "classes": [0, 0, 0, 0, 0, 1e12]}, "too high"),
    ],
)
def test_faults_in_mat_files_are_named(mat, variables, cause):
    with pytest.raises(InputError, match=cause):
        mat(**variables)


def test_workbooks(workbook):
    same(workbook(plants=ROWS), PLANTS)
    moved = [[], [None, "Plants"], [], *([None, *row] for row in ROWS)]
    same(workbook(notes=[["Read me"], ["Counted in May"]], plants=moved), PLANTS)
    typed = [[f" {cell} ".replace(".", ",") for cell in row] for row in ROWS[:3]]
    same(workbook(plants=[*typed, [], *ROWS[3:]]), PLANTS)
    cost = [[None, 1, 2], [1, 0, 5], [2, 1, 0]]
    expected = pd.DataFrame({"1": [0, 1], "2": [5, 0]}, ["1", "2"])
    same(workbook("cost", plants=ROWS, cost=cost), expected)
    with pytest.raises(InputError, match=r"several sheets .* one of 'plants', 'cost'"):
        workbook(plants=ROWS, cost=cost)
    with pytest.raises(InputError, match=r"row 7 \(row 8 of the sheet\), column 'height': 'tall'"):
        workbook(plants=[*ROWS, ["tall", 1, "oak"]])
    assert np.isnan(workbook(plants=[*ROWS, ["#DIV/0!", 1, "oak"]])["height"].iloc[-1])


def test_reading_a_mat_file_leaves_pandas_options_alone_and_warns_of_nothing(tmp_path):
    pytest.importorskip("matio").save_to_mat(tmp_path / "data.mat", {"X": X})
    code = f"""
import warnings, pandas, ported
with warnings.catch_warnings(action="ignore"):
    pandas.options.future.infer_string = False
with warnings.catch_warnings(record=True, action="always") as caught:
    ported.read_table({str(tmp_path / "data.mat")!r})
print([str(each.message) for each in caught if "infer_string" in str(each.message)])
print(pandas.options.future.infer_string)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["[]", "False"]


def test_a_timetables_times_are_a_column(tmp_path):
    table = PLANTS[["height"]].set_axis(pd.date_range("2024-01-31", periods=6, name="Time"))
    pytest.importorskip("matio").save_to_mat(tmp_path / "data.mat", {"T": table}, version="v7")
    assert read_table(tmp_path / "data.mat")["Time"].tolist() == table.index.tolist()
