"""Parquet, SPSS and Stata."""

import gzip
import sys
from datetime import date, datetime, time
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from ported import InputError, read_table

SURVEY = pd.DataFrame(
    {
        "mode": [2, 1, 3, np.nan],
        "liking": [1, 3, 5, 5],
        "town": ["Łódź", "", "Ayr", "Ayr"],
        "seen": pd.to_datetime(["2024-03-01 12:30", None, "1950-01-01 00:00", "2000-02-29 00:00"]),
    }
)
LABELS = {"mode": {1: "Car", 2: "Bike", 3: "Bus"}, "liking": {1: "none", 5: "much"}}
EXPECTED = {
    "mode": ["Bike", "Car", "Bus", None],
    "liking": [1, 3, 5, 5],
    "town": ["Łódź", None, "Ayr", "Ayr"],
    "seen": [datetime(2024, 3, 1, 12, 30), None, datetime(1950, 1, 1), datetime(2000, 2, 29)],
}


def cells(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")


@pytest.mark.parametrize("compress", [False, True])
def test_spss_labels_missing_values_and_times(tmp_path, compress):
    pytest.importorskip("pyreadstat").write_sav(
        SURVEY.fillna({"mode": 99}).assign(day=date(2024, 3, 1), start=time(9, 30)),
        str(tmp_path / "survey"),
        compress=compress,
        variable_value_labels=LABELS | {"mode": LABELS["mode"] | {99: "Unknown"}},
        missing_ranges={"mode": [99]},
        variable_measure={"mode": "ordinal"},
    )
    table = read_table(tmp_path / "survey")
    times = {"day": [datetime(2024, 3, 1)] * 4, "start": [pd.Timedelta(hours=9.5)] * 4}
    assert cells(table) == EXPECTED | times
    assert table["mode"].dtype == pd.CategoricalDtype(["Car", "Bike", "Bus"], ordered=True)
    assert [table[name].dtype.kind for name in ("seen", "day", "start")] == list("MMm")


@pytest.mark.parametrize("version", [114, 118])
def test_stata_labels_and_times(tmp_path, version):
    survey = SURVEY if version > 117 else SURVEY.drop(columns="town")
    survey.to_stata(tmp_path / "survey", write_index=False, version=version, value_labels=LABELS)
    table = read_table(tmp_path / "survey")
    assert cells(table) == {name: EXPECTED[name] for name in survey}
    assert list(table["mode"].cat.categories) == ["Car", "Bike", "Bus"]


def test_parquet_types(tmp_path):
    pytest.importorskip("pyarrow")
    size = pd.Categorical(["small", None], ["small", "large"], ordered=True)
    stored = {
        "size": size,
        "price": [Decimal("1.10"), None],
        "day": [date(2024, 3, 1), None],
        "start": [time(9, 30), None],
        "sold": [True, None],
        "name": ["a", None],
        "code": [b"b", None],
        "tags": [[1, 2], []],
    }
    pd.DataFrame(stored, ["p", "q"]).to_parquet(tmp_path / "shop")
    (tmp_path / "packed").write_bytes(gzip.compress((tmp_path / "shop").read_bytes()))
    table = read_table(tmp_path / "packed")
    first = ["small", 1.1, datetime(2024, 3, 1), pd.Timedelta(hours=9.5), True, "a", "b"]
    assert table.loc["p"].tolist()[:-1] == first and table.loc["q"][:-1].isna().all()
    assert table["size"].dtype == size.dtype
    assert [table[name].dtype.kind for name in ("price", "day", "start", "sold")] == list("fMmb")


@pytest.mark.parametrize(
    ("start", "library"), [(b"PAR1\x15\0", "pyarrow"), (b"$FL2@(#) SPSS DATA FILE", "pyreadstat")]
)
def test_a_missing_extra_is_named(tmp_path, monkeypatch, start, library):
    monkeypatch.setitem(sys.modules, library, None)
    (tmp_path / "data").write_bytes(start)
    with pytest.raises(InputError, match=rf'needs {library}: pip install "ported\[formats\]"'):
        read_table(tmp_path / "data")
