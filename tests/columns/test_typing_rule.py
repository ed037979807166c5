"""Files, frames and arrays get their columns' kinds from one rule."""

from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import ported
from ported import InputError, read_table, views
from ported.model.columns import Column
from ported.model.frames import training_matrix
from ported.model.series import encode
from ported.sklearn import TreeClassifier

DAYS = [19753, 19754, np.nan]  # 31 January and 1 February 2024.
SECONDS = [19753 * 86400 + 13.5 * 3600, 19754 * 86400 + 15, np.nan]
TEXTS = [
    ("date", DAYS, ["2024-01-31", "2024-02-01", ""]),
    ("date", DAYS, ["2024/1/31", "2024/2/1", "NA"]),
    ("date", DAYS, ["31/01/2024", "01/02/2024", "?"]),
    ("date", DAYS, ["1/31/24", "2/1/24", "NaT"]),
    ("date", DAYS, ["31.01.2024", "1.2.2024", ""]),
    ("date", DAYS, ["31-Jan-2024", "01-FEB-24", ""]),
    ("date", DAYS, ["Wednesday, January 31, 2024", "1st February 2024", ""]),
    ("date", DAYS, ["31jan2024", "2024-02-01 00:00:00", ""]),
    ("date", [19723, 19754, 19814], ["2024-01", "Feb 2024", "2024Q2"]),
    ("date", [19753, 19754, 19814], ["2024年1月31日", "2024년 2월 1일", "Q2 2024"]),
    ("datetime", SECONDS, ["31JAN2024:13:30:00", "01FEB2024:00:00:15", "."]),
    ("date", [-5479, 10957, 25202], ["1/1/55", "1/1/00", "1/1/39"]),
    ("datetime", SECONDS, ["2024-01-31 13:30", "2024-02-01T00:00:15Z", ""]),
    ("datetime", SECONDS, ["2024-01-31T14:30:00+01:00", "2024-02-01 00:00:15 UTC", ""]),
    ("datetime", SECONDS, ["1/31/2024 1:30 PM", "2/1/2024 12:00:15 AM", ""]),
    ("datetime", SECONDS, ["31-Jan-2024 10:00:00 -0330", "01-Feb-2024 00:00:15", ""]),
    ("time", [34200, 48600, np.nan], ["9:30", "1:30 pm", ""]),
    ("time", [90000.5, -3600, 93600], ["25:00:00.5", "-1 days +23:00:00", "1 day, 2:00:00"]),
    (None, [1.5, np.nan, -2000], ["1.5", "nan", "-2e3"]),
    (None, [1, np.nan, 10], [" 1", "?", "10"]),
    (None, [0.5288, 0, -0.07], ["52.88%", "0", "−7 %"]),
    (None, [1234.5, -3, 1200], ["$1,234.50", "-$3", "$1,200"]),
    (None, [1, 0, np.nan], ["True", "False", "None"]),
]
STAMPS = [datetime(2024, 1, 31, 13, 30), datetime(2024, 2, 1, 0, 0, 15), None]
DATES = [date(2024, 1, 31), date(2024, 2, 1), None]
OBJECTS = [
    ("date", DAYS, pd.Series(DATES)),
    ("date", DAYS, pd.Series(DATES, dtype="M8[s]")),
    ("date", DAYS, pd.Series(pd.PeriodIndex(DATES, freq="D"))),
    ("date", DAYS, pd.Series([*DATES[:2], ""])),
    ("datetime", SECONDS, pd.Series(STAMPS, dtype="M8[ns]")),
    ("datetime", SECONDS, pd.Series(STAMPS, dtype=object)),
    ("datetime", SECONDS, pd.Series(STAMPS).dt.tz_localize(UTC).dt.tz_convert("Asia/Tokyo")),
    ("time", [34200, 0.5, np.nan], pd.Series([time(9, 30), time(0, 0, 0, 500000), None])),
    ("time", [90000, np.nan], pd.Series([timedelta(hours=25), None], dtype=object)),
    (None, [1.5, np.nan, 2], pd.Series([1.5, "?", "2"])),
]


def typed(values):
    X, (column,) = training_matrix(pd.DataFrame({"x": values}))
    return column, X[:, 0]


def through_a_file(tmp_path, cells, **options):
    path = tmp_path / "table.csv"
    path.write_text("n,x\n" + "".join(f'0.5,"{cell}"\n' for cell in cells), "utf-8")
    return read_table(path, **options)["x"]


@pytest.mark.parametrize(("kind", "numbers", "cells"), TEXTS, ids=lambda each: str(each)[:24])
def test_text_means_the_same_in_a_file_and_a_frame(tmp_path, kind, numbers, cells):
    for values in (cells, through_a_file(tmp_path, cells)):
        column, found = typed(values)
        assert (column.time, column.levels) == (kind, None)
        assert_array_equal(found, numbers)


@pytest.mark.parametrize(("kind", "numbers", "values"), OBJECTS)
def test_times_of_every_type_are_numbers(kind, numbers, values):
    column, found = typed(values)
    assert column.time == kind
    assert_array_equal(found, numbers)


def test_a_sheets_times(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    book.active.append(["day", "moment", "clock", "span"])
    for day, moment, hour in zip(DATES[:2], STAMPS[:2], (9, 23), strict=True):
        book.active.append([day, moment, time(hour), timedelta(hours=hour + 2)])
    book.save(tmp_path / "book.xlsx")
    X, columns = training_matrix(read_table(tmp_path / "book.xlsx"))
    assert [column.time for column in columns] == ["date", "datetime", "time", "time"]
    assert X.T.tolist() == [DAYS[:2], SECONDS[:2], [32400, 82800], [39600, 90000]]


def test_a_day_and_month_that_could_be_swapped(tmp_path):
    cells = ["01/01/2024", "01/02/2024"]
    with pytest.raises(InputError, match=r"line 3.*2024-02-01 or 2024-01-02; set date_order"):
        through_a_file(tmp_path, cells)
    with pytest.raises(InputError, match=r"'01/02/2024' could be .*to_datetime"):
        typed(cells)
    assert through_a_file(tmp_path, cells, date_order="mdy")[1] == datetime(2024, 1, 2)
    with pytest.raises(InputError, match="'01/13/2024' is not a date"):
        through_a_file(tmp_path, ["01/13/2024"], date_order="dmy")
    with pytest.raises(InputError, match="'01/13/2024' is not a date"):
        typed(["13/01/2024", "14/01/2024", "01/13/2024"])


def test_new_text_dates_take_the_order_of_training():
    column, _ = typed(["31/01/2024", "01/02/2024"])
    assert encode(pd.Series(["01/02/2024", "2024-01-31 23:59"]), column).tolist() == [19754, 19753]


@pytest.mark.parametrize(
    ("column", "values", "cause"),
    [
        (Column("x", ("a", "b")), [0, 1], "not their codes"),
        (Column("x", ("a", "b")), pd.Categorical(["1"]), "not their codes"),
        (Column("x", ("no", "yes")), [True], "not their codes"),
        (Column("x", (10, 20, 30)), [0, 2], "not their codes"),
        (Column("x", time="date"), [19753], "held dates"),
        (Column("x", time="date"), ["9:30"], "held dates"),
        (Column("x"), DATES, "held numbers"),
        (Column("x"), ["1.5", "1_0"], "'1_0' is not a number"),
    ],
)
def test_new_data_of_another_kind_are_refused(column, values, cause):
    with pytest.raises(InputError, match=cause):
        encode(pd.Series(values), column)


def test_categories_codes_and_a_mirrors_text_stay_labels():
    assert typed(pd.Categorical(["1", "2"]))[0].levels == ("1", "2")
    assert typed(["007", "010"])[0].levels == ("007", "010")
    frame = pd.DataFrame({"x": ["2", "10"]})
    assert training_matrix(frame, text_as_labels=True)[1][0].levels == ("10", "2")
    with pytest.raises(InputError, match=r"row 2: 'oops' is not a number.*category"):
        typed(["1.5", "2.5", "oops"])


def test_arrow_columns():
    pa = pytest.importorskip("pyarrow")
    table = pa.table(
        {
            "kind": pa.array(["b", None, "a"]).dictionary_encode(),
            "price": [Decimal("1.25"), Decimal("2.50"), None],
            "day": DATES,
        }
    )
    for given in (table, table.to_pandas(types_mapper=pd.ArrowDtype)):
        model = TreeClassifier().fit(given, [0, 1, 1]).to_model()
        assert [(c.levels, c.time) for c in model.columns] == [
            (("b", "a"), None),
            (None, None),
            (None, "date"),
        ]
    X, _ = training_matrix(given)
    assert_array_equal(X.T, [[0, np.nan, 1], [1.25, 2.5, np.nan], DAYS])


def test_arrays_of_text_and_times_give_the_tree_of_their_numbers():
    random = np.random.default_rng(0)
    X, new = random.integers(15000, 20000, (2, 200, 2))
    y = X[:, 0] > X[:, 1]
    expected = TreeClassifier().fit(X, y).predict(new)
    for convert in (
        lambda X: X.astype(str),
        lambda X: (X / 8).astype(str).tolist(),
        lambda X: X.astype("S"),
        lambda X: X.astype("M8[D]"),
        lambda X: X.astype("M8[D]").tolist(),
        lambda X: X.astype("m8[s]"),
    ):
        assert_array_equal(TreeClassifier().fit(convert(X), y).predict(convert(new)), expected)


@pytest.mark.parametrize("dtype", [float, int, str])
def test_masked_cells_are_missing(dtype):
    X = np.ma.array(np.array([[1], [2], [1], [2]], dtype), mask=[[0], [0], [1], [1]])
    assert TreeClassifier().fit(X, list("aabb")).predict(X).tolist() == list("aabb")


@pytest.mark.parametrize(
    ("cells", "threshold"),
    [
        (["30/01/2024", "02/02/2024"], "2024-01-31"),
        (["1950-01-30", "1950-02-02"], "1950-01-31"),
        (["2024-01-31 13:00:00", "2024-01-31 13:00:01"], "2024-01-31 13:00:00.5"),
        (["2024-01-31 13:00+01:00", "2024-01-31 14:00+01:00"], "2024-01-31 12:30:00 UTC"),
        (["9:00", "10:00"], "9:30:00"),
    ],
)
def test_a_saved_trees_views_show_times(tmp_path, cells, threshold):
    fitted = TreeClassifier().fit(pd.DataFrame({"t": cells}), ["a", "b"])
    ported.save(fitted, tmp_path / "tree.json")
    loaded = ported.load(tmp_path / "tree.json")
    assert loaded.to_model().columns == fitted.to_model().columns
    assert views.rules_table(loaded)["Rule"].tolist() == [f"t <= {threshold}", f"t > {threshold}"]
    assert f"t <= {threshold} " in views.tree_text(loaded)
    assert threshold[:10] in views.tree_picture(loaded, "svg").decode()


def test_time_zones():
    noon = pd.Series(pd.to_datetime(["2024-01-31 12:00"]))
    berlin, wall_clock = noon.dt.tz_localize("Europe/Berlin"), 19753 * 86400 + 12 * 3600
    zoned, naive = typed(berlin)[0], typed(noon)[0]
    for values in (noon, berlin.dt.tz_convert("Asia/Tokyo"), berlin.astype(str)):
        assert encode(values, zoned) == wall_clock - 3600
    assert encode(berlin, naive) == wall_clock


def test_a_masked_class_is_refused():
    with pytest.raises(InputError, match=r"missing value \(masked\) in row 1"):
        TreeClassifier().fit([[1], [2], [3]], np.ma.masked_equal([0, 9, 1], 9))
