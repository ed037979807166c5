"""Weka's ARFF and KEEL's dialect."""

import pandas as pd
import pytest

from ported import InputError, read_table

HEAD = "@relation plants\n@attribute height numeric\n@attribute kind {oak,fir}\n@data\n"


@pytest.fixture
def read(tmp_path):
    def read_text(text, encoding="utf-8"):
        (tmp_path / "data").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "data")

    return read_text


def cells(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_declared_names_types_and_level_order(read, encoding, line_end):
    text = "% A long description.\n" * 200 + (
        r"""
@RELATION 'two plants'
@ATTRIBUTE 'leaf size'	REAL % in cm
@attribute note string
@attribute seen date "dd/MM/yyyy HH:mm"
@attribute sown date
@attribute kind {oak, 'érable, red', '?', unused}
@DATA
0.1, 'it\'s 5% {sic}', "01/02/2024 10:30", 2020-01-02T03:04:05, 'érable, red' % so they say

?	?	?	?	'oak',
-2e3,"a\tb",'13/02/2024 00:00',?,'?'
"""
    )
    table = read(text.replace("\n", line_end), encoding)
    assert cells(table) == {
        "leaf size": [0.1, None, -2000],
        "note": ["it's 5% {sic}", None, "a\tb"],
        "seen": [pd.Timestamp(2024, 2, 1, 10, 30), None, pd.Timestamp(2024, 2, 13)],
        "sown": [pd.Timestamp(2020, 1, 2, 3, 4, 5), None, None],
        "kind": ["érable, red", "oak", "?"],
    }
    assert list(table["kind"].cat.categories) == ["oak", "érable, red", "?", "unused"]
    assert table.attrs["target"] == "kind"


def test_plain_rows_are_read_exactly(read):
    table = read(HEAD + "0.30000000000000004,fir\n\n98.784084 oak\n-1e-320, ?\n")
    assert cells(table) == {"height": [0.1 + 0.2, 98.784084, -1e-320], "kind": ["fir", "oak", None]}


def test_sparse_rows_leave_out_zeros_and_the_first_level(read):
    table = read(HEAD + "{0 1.5, 1 fir}\n{}\n{1 'fir'}\n{0 ?}\n2,fir\n")
    assert cells(table) == {
        "height": [1.5, 0, 0, None, 2],
        "kind": ["fir", "oak", "fir", "oak", "fir"],
    }


def test_row_weights_weigh_the_fit(read, cli, tmp_path):
    table = read(HEAD + "1,oak,{3}\n1,fir\n{0 1, 1 fir}, {0.5}\n")
    assert table[table.attrs["weights"]].tolist() == [3, 1, 0.5]
    status, tree, _ = cli("fit", tmp_path / "data")
    assert status == 0 and "weight <=" not in tree and "oak" in tree and "66.7%" in tree


def test_keel_names_its_inputs_and_output(read):
    table = read(
        "@relation plants\n@attribute Class{positive, negative}\n@attributeHeight real[1.5, 8.5]\n"
        "@attribute Id integer [1, 2]\n@attribute Soil {clay, sand}\n"
        "@inputs Height, Soil\n@output Class\n@data\n"
        "negative, <null>, 1, sand\npositive , 2.5, 2, ?"
    )
    expected = {"Class": ["negative", "positive"], "Height": [None, 2.5], "Soil": ["sand", None]}
    assert (cells(table), table.attrs["target"]) == (expected, "Class")
    assert list(table["Class"].cat.categories) == ["positive", "negative"]


def test_an_attribute_called_class_is_the_target_wherever_it_stands(read):
    table = read("@relation r\n@attribute class {1,2}\n@attribute wide {no,yes}\n@data\n2,no\n")
    assert table.attrs["target"] == "class"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEAD + "1,oak\n2,elm\n", "line 6, column 'kind': 'elm' is not a declared level"),
        (HEAD + "tall,oak\n", "line 5, column 'height': 'tall' is not a number"),
        (HEAD + "1,5,oak\n", "line 5, with 3 values, does not fit the 2 attributes"),
        (HEAD + ",oak\n", "write [?] for a missing value"),
        (HEAD + "{2 1}\n", "up to index 1"),
        (HEAD + "{0 1, 1}\n", "sparse row"),
        (HEAD, "empty"),
        (HEAD.replace("@data", ""), "no line '@data'"),
        (HEAD.replace("numeric", "relational"), "'height' is declared as 'relational'"),
        (HEAD.replace("height", "kind") + "1,oak", "two columns are called 'kind'"),
        (HEAD.replace("@data", "@outputs sort\n@data") + "1,oak", "'sort', which is no attribute"),
        (HEAD.replace("numeric", "date yyyy-MM-dd") + "2024-13-01,oak", "'2024-13-01' is no date"),
    ],
)
def test_faults_are_named(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
