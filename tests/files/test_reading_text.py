import bz2
import gzip
import io
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st
from pandas.testing import assert_frame_equal

from ported import InputError, read_table
from ported.files.spreadsheet import csv_text

SAMPLES = Path(__file__).with_name("samples")
CLEAN = "height,leaves,kind\n1.5,3,red oak\n2.25,5,None\n0.1,8,red oak\n4,2,été\n"
TABLE = pd.DataFrame(
    {
        "height": [1.5, 2.25, 0.1, 4],
        "leaves": [3, 5, 8, 2],
        "kind": pd.Categorical(["red oak", "None", "red oak", "été"]),
    }
)
QUOTED = "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines())
ORDINARY = {
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "Excel's Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "separate accents": CLEAN.replace("é", "e\u0301"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "blank rows": "\n\n" + CLEAN.replace("\n", "\n\n  \n"),
    "rows of separators": ",,\n" + CLEAN.replace("None\n", "None\n,,\n") + ",,\n,,\n",
    "padding": CLEAN.replace(",", "  , ").replace("\n", " \n"),
    "quotes": QUOTED,
    "padded quotes": QUOTED.replace(",", ", "),
    "single quotes": QUOTED.replace('"', "'"),
    "single quotes and spaces": QUOTED.replace('"', "'").replace(",", " "),
    "padded single quotes": QUOTED.replace('"', "'").replace(",", " , ").encode("utf-8-sig"),
    "bzip2, quickest": bz2.compress(CLEAN.encode(), 1),
    "spaces": QUOTED.replace(",", "   "),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": QUOTED.replace(".", ","),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "title": "Trees of the park\n\n" + CLEAN,
    "title with a comma": "Trees, as counted\n" + CLEAN,
    "padded title": "Trees,,\n,,\n" + CLEAN,
    "details": "Exported,today\nBy,us\n\n" + CLEAN,
    "comments": "# one, two, three, four\n# five\n" + CLEAN,
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "trailing separator below the heading": CLEAN.replace("\n", ",\n").replace("kind,", "kind"),
    "trailing separator in the heading": CLEAN.replace("kind", "kind,"),
    "leading separator": "".join("," + line for line in CLEAN.splitlines(True)),
    "R's short heading, padded": TABLE.set_axis([1, 2, 3, 4]).to_csv()[1:].replace("kind", "kind,"),
    "pandas' index, twice": TABLE.reset_index(names="Unnamed: 0").to_csv(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


def column_of(read, cells, **options):
    return read("x,y\n" + "".join(f'0.5,"{cell}"\n' for cell in cells), **options)["y"]


@pytest.mark.parametrize("name", ORDINARY)
def test_ordinary_variations_give_the_clean_table(read, name):
    assert_frame_equal(read(ORDINARY[name]), TABLE, check_exact=True)


def test_guesses_are_recorded(read):
    plain = {"guesses": [], "annotations": [], "text_columns": ["kind"]}
    assert plain.items() <= read(CLEAN).attrs.items()
    assert read_table(SAMPLES / "write_csv2.csv").attrs["guesses"] == [
        "separator ';'",
        "decimal comma",
        "row names in the first column",
    ]
    assert read(ORDINARY["Windows-1252"]).attrs["guesses"] == ["encoding cp1252"]
    assert "'Oak', 'oak' are different" in read("x,y\n1,oak\n2,Oak\n").attrs["guesses"][0]


@pytest.mark.parametrize(
    ("content", "columns", "rows"),
    [
        ("1,2,3,a\n5,1,7,b\n", "V1 V2 V3 V4", 2),
        ("1.5,2\n", "V1 V2", 1),
        ("a,b\n1.5,2\n", "a b", 1),
        ("x\n1\n2\n", "x", 2),
        ("1\n2\n", "V1", 2),
        ("kind\nred oak\nwhite oak\n", "kind", 2),
        ("NA,2.5,a\n1.5,2,a\n3.5,1,b\n", "V1 V2 V3", 3),
        (",2.5,a\n1.5,2,b\n3.5,1,c\n", "V1 V2 V3", 3),
        (",2,0\n1,2,1\n3,1,0\n", "V1 V2 V3", 3),
        ("a,1,,\nb,2,3,4\na,5,6,7\n", "V1 V2 V3 V4", 3),
        ("a,,,\nb,2,3,4\na,5,6,7\n", "V1 V2 V3 V4", 3),
        ("sky,wind\nsunny,weak\nrain,weak\n", "sky wind", 2),
        ("sunny,weak\nrain,weak\nsunny,strong\n", "V1 V2", 3),
        ("1800,1790,class\n0.1,0.2,a\n0.3,0.1,b\n", "1800 1790 class", 2),
        ("1800,1790,grade\n0.1,0.2,1\n0.3,0.1,0\n", "1800 1790 grade", 2),
        ("900,904,908,911,915\n.1,.5,.2,.3,.1\n", "900 904 908 911 915", 1),
        ("1,2,3,4,5\n5,0,2,1,1\n0,3,3,1,0\n", "V1 V2 V3 V4 V5", 3),
        ("1,2,3,4,5\n6,7,8,9,10\n", "V1 V2 V3 V4 V5", 2),
        ("class,1,2,3\na,5,0,2\nb,0,1,3\n", "class 1 2 3", 2),
        (",1,2,3\na,5,0,2\nb,0,1,3\n", "1 2 3", 2),
        (",0,1\n0,0.5,0.25\n1,1.5,2.5\n2,3.5,1.5\n", "0 1", 3),
        ("0,1,2\n0.5,0.25,3\n1.5,2.5,1\n", "0 1 2", 2),
        ("sep=,\n, 1, 2\n1, 0, 5\n2, 1, 0\n", "1 2", 2),
        (", 1, 2\n1, 0, 5\n2, 1, 0\n", "1 2", 2),
        ("x,y\na,1\nb,2\ntotal,9\n", "x y", 3),
        ("x,note\n1,a;b;c\n2,d;e;f\n", "x note", 2),
        ("#,x\n1,2\n2,3\n", "# x", 2),
        ("x,y,class\n1,2,\n3,4,\n", "x y class", 2),
        ("x,y\nNA,NA\n1,2\n", "x y", 2),
        ("x,y,z\nNA,NA,\n1,2,a\n", "x y z", 2),
        ("x,y\n1,\n2,\n3,4\n", "x y", 3),
        ("x,y,z\na,,\nb,,\nc,,\n", "x y z", 3),
        ("id,x\n1,0.5,\n2,0.7,\n3,0.1,\n", "id x", 3),
        (
            "2019,2020,2021,outcome\n10,20,15,a\n50,20,30,b\n10,20,15,a\n9,3,1,b\n",
            "2019 2020 2021 outcome",
            4,
        ),
        ("0,1,2,y\n5,1,3,0\n2,2,7,1\n", "0 1 2 y", 2),
        ("0,1,y\n.5,1,a\n2,2,a\n", "0 1 y", 2),
        ("2024-01-02,a\n2024-01-03,b\n2024-01-04,c\n", "V1 V2", 3),
        ("?,2.5,a\n1.5,2,a\n3.5,1,b\n", "V1 V2 V3", 3),
        ("state,2021\nAlabama,-29.5\nAlaska,-14.6\n", "state 2021", 2),
        ("Alabama,2021\nAlaska,1999\n", "V1 V2", 2),
        ("state,sold\nNY,47%\nNJ,5%\n", "state sold", 2),
        ("NY,47%\nNJ,5%\n", "V1 V2", 2),
        ("# one\n#\n# two\n#\nx,y\n1,2\n", "x y", 1),
        ("iroot,x\n1,2\n", "iroot x", 1),
        ('"a\nb",c\n1,2\n', "a\nb c", 1),
    ],
)
def test_heading_is_told_from_data(read, content, columns, rows):
    table = read(content)
    assert (list(table.columns), len(table)) == (columns.split(" "), rows)


@pytest.mark.parametrize("corner", ["", "true/predicted"])
@pytest.mark.parametrize("names", [("no", "yes"), ("0", "1"), ("2", "1")])
def test_cost_matrix_has_the_same_names_on_both_axes(read, corner, names):
    a, b = names
    expected = pd.DataFrame([[0, 5], [1, 0]], index=names, columns=names)
    assert_frame_equal(read(f"{corner},{a},{b}\n{a},0,5\n{b},1,0\n"), expected)


def test_rs_missing_values_logicals_and_row_names():
    table = read_table(SAMPLES / "rich.csv")
    assert list(table.index) == ["first", "second", "third"]
    assert table["region"].cat.codes.tolist() == [1, -1, 0]
    assert list(table["region"].cat.categories) == ["EU", "NA"]
    assert table["wide"].tolist() == [True, False, True]
    assert table["seen"].tolist() == [True, pd.NA, False]
    np.testing.assert_array_equal(table["count"], [1, np.nan, 3])


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "null", "N/A", "nan"],
        ["007", "010", "120"],
        ["12345678901234567890", "12345678901234567891"],
        ["1", "2", "3a"],
        ["1"] * 30 + ["2"] * 30 + ["3a"] * 2,
        ["2", "4", "more"] * 3,
        ["low", "high", "1"],
        ["10%", "20%", "none"],
        ["$0-$9,999", "$10,000+"],
        ["2011-12", "2012-13", "2013-14"],
        ["1:10", "1:100", "1:1000"],
        ["1.2.10", "1.3.1"],
        ["KL 904", *map(str, range(40007, 40050))],
        ["250.83", "V45", "E909", "V57", "428", "401"],
    ],
)
def test_labels_stay_labels(read, cells):
    column = column_of(read, cells)
    assert column.tolist() == cells
    assert list(column.cat.categories) == sorted(set(cells))


@pytest.mark.parametrize(
    ("cells", "row"),
    [
        (["1.5", "oops", "2.5"], 2),
        (["1", "2", "oops"], 3),
        (["oops", "1", "2", "1"], 1),
        (["1", "2"] * 20 + ["3a"], 41),
        (["1", "2", "-", "-"] * 3, 3),
        ([*map(str, range(30)), "O5"], 31),
        (["2024-01-02", "2024-02-30", "2024-03-01"], 2),
        (["2024-01-02", "2024-01-03", "soon"], 3),
        (["1.5"] * 3000 + ["1.5 m"], 3001),
        (["1.5", "2.5", "3.5", "4.5"] + ["<LOD"] * 9, 5),
        (["1,234", "2,345"], 1),
        (["1.5%", "2.5"], 1),
        (["$1", "€2"], 1),
    ],
)
def test_stray_word_is_named_with_row_and_column(read, cells, row):
    with pytest.raises(
        InputError, match=rf"row {row} \(line {row + 1}\), column 'y'.*text_columns"
    ):
        column_of(read, cells)
    assert column_of(read, cells, text_columns=["y"]).tolist() == cells


def test_options_settle_what_is_ambiguous(read):
    text = "x\ty\n1,234\ta\n5,678\tb\n"
    with pytest.raises(InputError, match="set decimal"):
        read(text)
    assert read(text, decimal=",")["x"].tolist() == [1.234, 5.678]
    assert read(text, decimal=".")["x"].tolist() == [1234, 5678]
    assert list(read("1,2\n3,4\n", heading=True).columns) == ["1", "2"]
    assert len(read("a,b\nc,d\n", heading=False)) == 2
    assert read("x\n1,5\n2,5\n")["x"].tolist() == [1.5, 2.5]
    assert read("1,5\n2,5\n", separator=";")["V1"].tolist() == [1.5, 2.5]
    assert read("x,y\n1,дуба\n".encode("cp1251"), encoding="cp1251")["y"][0] == "дуба"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("a,b\n", "no rows"),
        ("a,b,c\n1,2,x\n3,4\n5,6,y\n", "line 3 has 2 cells"),
        ("a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 cells"),
        ("a,b,c\n" + "1,2,3\n" * 999 + "1,2\n", "line 1001 has 2 cells"),
        ("a,b\n" + "1,x\n" * 999 + "1,x,y\n", "line 1001 has 3 cells"),
        ("a,b,c\n1,2,3,4,5\n6,7,8,9,0\n", "line 2 has 5 cells"),
        ("a,b,c,d\n1,2\n3,4\n", "line 2 has 2 cells"),
        ('a,b\n1,"x\n2,y\n', "quote"),
        ("a,b\nx,1\ny,2\nTotal,3\n", "line 4.* holds totals"),
        ("1," * 1_000_001, "limit of 1,000,000"),
        ("x\ty\n1\t0.5\t\n2\t0.7\t\n3\t0.1\t\n", "one cell short.*row names"),
        ("7,3,9,outcome\n" + "1,5,2,a\n8,2,9,b\n" * 5, "only row with 'outcome'; set heading"),
        ("a,a\n1,2\n", "two columns are called 'a'"),
        ("a,b\ncm,kg\n1.5,2\n2.5,3\n", "row of units"),
        ("x,2.5,3.5\n1.5,2.5,1\n2.5,1.5,2\n", "'x' is not a number.*heading"),
        (b"x,y\n1,\x81\n", "set encoding"),
        ("x,y\n1,2\n".encode("utf-16-le"), "utf-16-le"),
        (gzip.compress(CLEAN.encode())[:-9], "unpacked"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_faults_are_named(read, content, cause):
    with pytest.raises(InputError, match=rf"(?s)table\.csv: .*{cause}"):
        read(content)


@pytest.mark.parametrize(
    "options",
    [
        {"variable": "x"},
        {"variable": 1},
        {"decimal": ";"},
        {"separator": "ab"},
        {"heading": "yes"},
        {"encoding": "none"},
        {"text_columns": ["kin"]},
        {"number_columns": ["kin"]},
        {"date_order": "day"},
    ],
)
def test_bad_options_are_named(read, options):
    with pytest.raises(InputError, match=next(iter(options))):
        read(CLEAN, **options)


@pytest.mark.parametrize("path", ["no such file.csv", SAMPLES, None, 0, "a\0b"])
def test_bad_paths_are_refused(path):
    with pytest.raises(InputError):
        read_table(path)


@pytest.mark.parametrize("style", [{}, {"sep": ";", "decimal": ",", "lineterminator": "\r\n"}])
def test_a_large_file_is_correctly_rounded_and_keeps_late_labels(read, style):
    random = np.random.default_rng(0)
    rows = 120_000
    table = pd.DataFrame(random.normal(size=(rows, 3)) * [1, 1e-200, 1e200], columns=list("abc"))
    table.loc[:5000, "a"] = 1.0
    table["y"] = pd.Categorical(["common"] * (rows - 3) + ["None", None, "été"])
    assert_frame_equal(read(table.to_csv(index=False, **style)), table, check_exact=True)


@pytest.mark.parametrize("label", ["é", "Ã©", "±×÷", "дуб", "木", "🌳", "charset=latin1 é"])
def test_utf8_is_never_taken_for_another_encoding(read, label):
    table = read(f"{label},x\n{label}{label},1\n")
    assert (table.to_dict("list"), table.attrs["guesses"]) == ({label: [label * 2], "x": [1]}, [])


@pytest.mark.parametrize(
    "content", ["x,y\n1,дуба\n".encode("cp1251"), CLEAN.encode() + b"1,2,\xe9"]
)
def test_any_other_bytes_are_announced_as_windows_1252(read, content):
    assert read(content).attrs["guesses"] == ["encoding cp1252"]


@pytest.mark.parametrize("encoding", ["latin1", "Windows-1250", "UTF-8", "utf-16-le", "mac_roman"])
def test_a_named_encoding_is_used(read, encoding):
    assert_frame_equal(read(CLEAN.encode(encoding), encoding=encoding), TABLE)


def test_a_large_file_may_have_its_first_accent_late(read):
    content = ("x,y\n" + f"1,{'a' * 1000}\n" * 12_000 + "2,été\n").encode("cp1252")
    assert read(content)["y"].iloc[-1] == "été"


def test_decimal_commas_that_start_late(read):
    assert read("x;y\n" + "1;a\n" * 999 + "1,5;b\n")["x"].iloc[-1] == 1.5


def test_a_small_csv_imports_no_other_heavy_library():
    path = str(SAMPLES / "write_csv.csv")
    code = f"import ported, sys; ported.read_table({path!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    heavy = {"scipy", "numba", "matio", "h5py", "rdata", "python_calamine", "matplotlib"}
    assert not heavy & set(loaded.stdout.split())


def test_csv_text_disarms_formulas_only():
    cells = ["=1+1", "+A1", "-2+3", "@x", "\t=1", "\r=1", "a;=1", "-1", "+", "-", "+/-", "it's"]
    lines = csv_text(pd.DataFrame({"=h": cells, "n": -0.1})).split("\n")
    assert [line.rpartition(",")[0] for line in lines[:-1]] == [
        *["'=h", "'=1+1", "'+A1", "'-2+3", "'@x", '"\'\t=1"', '"\'\r=1"', '"a;=1"'],
        *["-1", "+", "-", "+/-", "it's"],
    ]
    assert lines[1].endswith(",-0.1")


def test_csv_text_keeps_row_names_and_missing_values(read):
    table = pd.DataFrame(
        {"x": [0.1 + 0.2, np.nan, -np.inf], "y": pd.Categorical(["NA", "-", None])},
        index=["=a", "b", "NA"],
    )
    assert_frame_equal(read(csv_text(table, index=True)), table, check_exact=True)
    assert read(csv_text(table[["y"]]))["y"].isna().tolist() == [False, False, True]
    assert read(csv_text(table.iloc[[1, 0]].assign(y=np.nan))).shape == (2, 2)


TEXTS = st.text("ab'\"=+-@ \t\r\n,;|$<#é\\ж", min_size=1, max_size=6)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(TEXTS, min_size=3, max_size=6, unique=True), st.floats(allow_nan=False))
def test_csv_text_reads_back(tmp_path_factory, texts, number):
    table = pd.DataFrame({texts[0]: pd.Categorical(texts[2:]), texts[1]: number})
    path = tmp_path_factory.getbasetemp() / "round.csv"
    path.write_bytes(csv_text(table).encode())
    assert_frame_equal(read_table(path), table, check_exact=True)


@pytest.mark.parametrize("odd", ["", "NA", '"NA"', " e\u0301 ", "'=A1", '"a,b"'])
@pytest.mark.parametrize("heading", ["id,x", ",x"])
def test_many_ids_are_read_as_few_are(read, odd, heading):
    rows = [heading, f"{odd},0.5", *(f"case {i} ,{i}.5" for i in range(20_000))]
    few, many = (read("\n".join(rows[:count])).reset_index() for count in (50, None))
    assert len(many) == 20_001 and many.iloc[-1, -2:].tolist() == ["case 19999", 19999.5]
    assert many[:49].to_csv() == few.to_csv()


@pytest.mark.parametrize("mark", ["?", "#DIV/0!", "#N/A", "#VALUE!", " ? "])
@pytest.mark.parametrize("width", [1, 300])
def test_usual_marks_are_missing_among_numbers_and_labels(read, mark, width):
    heading = ",".join(f"x{i}" for i in range(width))
    rows = [("1.5", "None"), (mark, "red"), ("NaN", mark), ("2", "null")]
    table = read(f"{heading},y\n" + "".join(f"{x}," * width + f"{y}\n" for x, y in rows))
    np.testing.assert_array_equal(table["x0"], [1.5, np.nan, np.nan, 2])
    assert table["y"].to_numpy(object, na_value=0).tolist() == ["None", "red", 0, "null"]


def test_a_wide_table_takes_little_more_memory_than_in_pandas(tmp_path):
    path = tmp_path / "wide.csv"
    pd.DataFrame(np.full((3, 1500), 0.5)).add_prefix("x").assign(y="a").to_csv(path, index=False)
    peaks = []
    for reader in (read_table, pd.read_csv, read_table):  # The first call imports.
        tracemalloc.start()
        reader(path)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 4 * peaks[1]


def test_other_marks_are_named_by_an_option(read):
    table = read("-,-99,a\n1.5,2,-\n2.5,-99.0,b\n3.5,1,-99\n", missing=["-", -99])
    assert [np.flatnonzero(table[name].isna()).tolist() for name in table] == [[0], [0, 2], [1, 3]]


def test_zero_padded_numbers_are_named_by_an_option(read):
    assert column_of(read, ["01", "02", "0", "10"], number_columns="y").tolist() == [1, 2, 0, 10]


def test_single_quotes_hold_separators_and_apostrophes(read):
    table = read(
        "0.5,'a, b','-1'\n0.7,'it''s','1'\n0.9,'t Hooft,'1'\n1.1,\"'q'\",'1'\n", heading=False
    )
    assert table["V2"].tolist() == ["a, b", "it's", "'t Hooft", "'q'"]
    assert table["V3"].tolist() == [-1, 1, 1, 1]


def test_a_dash_is_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(CLEAN.encode()))))
    assert_frame_equal(read_table("-"), TABLE)


def test_merged_cells_fill_their_range(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in [["Survey"], ["site", "x", "z"], ["north", 1, 2], [None, 5], ["south", 4, 3]]:
        book.active.append([None, *row])
    for cells in ("B1:D1", "B3:B4", "C4:D4"):
        book.active.merge_cells(cells)
    book.save(tmp_path / "book.xlsx")
    expected = {"site": ["north", "north", "south"], "x": [1, 5, 4], "z": [2, 5, 3]}
    assert read_table(tmp_path / "book.xlsx").to_dict("list") == expected


def test_thousands_separators_that_can_be_nothing_else(read):
    for text in (
        "x;n\n1.234,5;1.200\n0,5;3\n",
        "x;n\n1\xa0234,5;1\xa0200\n0,5;3\n",
        "x;n\n$1,234.50;1,200\n$0.50;3\n",
    ):
        assert read(text).to_dict("list") == {"x": [1234.5, 0.5], "n": [1200, 3]}


@pytest.mark.parametrize("above", ["", "x,y\n", "Trees\nx,y\n"])
def test_a_large_file_is_the_same_on_several_cores(read, monkeypatch, above):
    monkeypatch.setattr("ported.files.body.thread_count", lambda _: 2)
    labels = ["a" * 200, "None"] * 30_000
    table = read(above + "".join(f"{i}.5,{label}\n" for i, label in enumerate(labels)))
    np.testing.assert_array_equal(table.iloc[:, 0], np.arange(60_000) + 0.5)
    assert table.iloc[:, 1].tolist() == labels


def test_a_very_wide_table_keeps_its_labels_as_spelt(read):
    heading = "".join(f"x{i}," for i in range(5001)) + "id,y\n"
    table = read(heading + "".join("0.5," * 5001 + end for end in ("007,None\n", "010,oak\n")))
    assert table[["id", "y"]].to_numpy().tolist() == [["007", "None"], ["010", "oak"]]


def test_a_table_can_be_changed_in_place(read):
    table = read(CLEAN)
    table.loc[0, ["height", "leaves"]] = 7
    assert table.iloc[0].tolist() == [7, 7, "red oak"]


@pytest.mark.parametrize("period", [3, 7001, 19_999])
def test_a_column_called_row_is_data_if_its_labels_recur(read, period):
    labels = [f"plot {i % period}" for i in range(20_000)]
    table = read("Row,x\n" + "".join(f"{label},0.5\n" for label in labels))
    assert table["Row"].tolist() == labels


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d-%b-%y", "%B %d, %Y"])
def test_every_day_of_a_century_is_read_as_written(read, form):
    days = pd.date_range("1940-01-01", "2039-12-31", unit="us")
    table = read("day;x\n" + "".join(f"{day};1\n" for day in days.strftime(form)))
    np.testing.assert_array_equal(table["day"], days)


@pytest.mark.parametrize(
    "day", ["29/02/2023", "31/04/2024", "00/01/2024", "13/13/2024", "13/00/2024", "13/01/0000"]
)
def test_a_day_that_the_calendar_lacks_is_refused(read, day):
    with pytest.raises(InputError, match=f"{day}' is not a date"):
        read(f"day,x\n29/02/2024,1\n30/04/2024,2\n{day},3\n")
