"""Workspaces that hold anything, and the classes of R's columns."""

import bz2
import gzip
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ported import InputError, read_table

SAMPLES = Path(__file__).with_name("samples")
CODE = r"""
d <- data.frame(x = c(1.5, 2, 3, 11), y = factor(c("no", "yes", "no", "yes")))
local({
  fit <- glm(y ~ x, binomial, d)
  bytes <- as.raw(0:255)
  inner <- compiler::cmpfun(function(a = c(1, 2)) function(b) a + b)
  nested <- compiler::cmpfun(eval(bquote(function() list(.(inner), .(y ~ x)))))
  homes <- list(asNamespace("base"), asNamespace("stats"), as.environment("package:stats"))
  others <- list(sum, `if`, 1i, quote(a), expression(1), new("externalptr"), getClass("numeric"))
  long <- 1:2e9
  folds <- c(1, 2, 2, 1)
  copy <- d$y
  names <- c("p", "q", "r", "s")
  for (i in 1:3000) assign(paste0("v", i), i)
  d <- d
  everything <- ls()
  suppressWarnings({
    save(list = everything, file = "busy.RData")
    save(d, fit, bytes, nested, homes, file = "busy_ascii.RData", ascii = TRUE)
  })
  writeBin(serialize(list(d = d, fit = fit, bytes = bytes), NULL, xdr = FALSE), "busy_native.RData")
})

kinds <- data.frame(
  day = as.Date(c("1600-02-29", NA, "2024-03-01")),
  instant = as.POSIXct(c("2024-03-01 12:30:15.25", NA, "2024-07-01 00:00:00"), "Europe/Warsaw"),
  wait = as.difftime(c(1.5, NA, -2), units = "hours"),
  visit = addNA(factor(c("a", NA, "b"))),
  number = as.character(c(0.1 + 0.2, 1e5, NaN)),
  whole = as.character(c(1L, NA, 25L)),
  latin = iconv(c("\u00e9", "e", NA), "UTF-8", "latin1")
)
kinds$clock <- strptime(c("2024-12-31 23:59:58", NA, "1969-01-02 03:04:05"), "%F %T", "UTC")
kinds$inner <- data.frame(a = 1:3, b = 4:6)
kinds$scale <- structure(c(1, 3, -9), labels = c(low = 1, high = 5), na_range = c(-9, -1),
                         class = c("haven_labelled_spss", "haven_labelled"))
saveRDS(kinds, "kinds.rds")
saveRDS(data.frame(name = "caf\xe9"), "old.rds", version = 2)

X <- cbind(a = c(1.5, 2, 3, 11), b = 4:1)
y <- c(0, 1, 0, 1)
save(X, y, file = "matrix.RData")
genes <- t(X)
save(genes, y, file = "across.RData")
x <- X[, 1]
long <- 1:2e9
save(x, y, long, file = "vectors.RData")
y <- y[-1]
save(X, y, file = "short.RData")
predicted <- factor(c("no", "no", "no", "yes"))
save(d, predicted, file = "doubtful.RData")
"""


@pytest.fixture(scope="module")
def folder(saved_by_r):
    return saved_by_r(CODE)


def cells(column):
    return [None if pd.isna(cell) else cell for cell in column]


@pytest.mark.parametrize("name", ["busy", "busy_ascii", "busy_native"])
def test_a_workspace_opens_whatever_else_it_holds(folder, name):
    table = read_table(folder / f"{name}.RData")
    assert table.to_dict("list") == {"x": [1.5, 2, 3, 11], "y": ["no", "yes", "no", "yes"]}


def test_columns_keep_the_meaning_of_their_classes(folder):
    table, at = read_table(folder / "kinds.rds"), pd.Timestamp
    assert {name: cells(column) for name, column in table.items()} == {
        "day": [at("1600-02-29"), None, at("2024-03-01")],
        "instant": [at("2024-03-01 11:30:15.25Z"), None, at("2024-06-30 22:00Z")],
        "wait": [pd.Timedelta(minutes=90), None, pd.Timedelta(hours=-2)],
        "visit": ["a", "<NA>", "b"],
        "number": ["0.3", "1e+05", "NaN"],
        "whole": ["1", None, "25"],
        "latin": ["é", "e", None],
        "clock": [at("2024-12-31 23:59:58"), None, at("1969-01-02 03:04:05")],
        "inner.a": [1, 2, 3],
        "inner.b": [4, 5, 6],
        "scale": [1, 3, None],
    }
    assert table["instant"][0].hour == 12


def test_text_in_an_unstated_encoding_needs_the_option(folder):
    with pytest.raises(InputError, match="is not in UTF-8; set encoding"):
        read_table(folder / "old.rds")
    assert read_table(folder / "old.rds", encoding="cp1252")["name"][0] == "café"


@pytest.mark.parametrize("name", ["matrix", "across"])
def test_a_matrix_is_paired_with_its_classes(folder, name):
    table = read_table(folder / f"{name}.RData")
    assert table.to_dict("list") == {"a": [1.5, 2, 3, 11], "b": [4, 3, 2, 1], "y": list("0101")}
    assert table.attrs["target"] == "y"


def test_classes_of_another_length_are_not_dropped(folder):
    with pytest.raises(InputError, match="'y' is no vector with a label for each of the 4 rows"):
        read_table(folder / "short.RData")


def test_equal_vectors_are_a_table(folder):
    table = read_table(folder / "vectors.RData")
    assert table.to_dict("list") == {"x": [1.5, 2, 3, 11], "y": [0, 1, 0, 1]}


def test_labels_within_a_frame_and_beside_it_are_ambiguous(folder):
    path = folder / "doubtful.RData"
    with pytest.raises(InputError, match="one of 'd', 'd,predicted'"):
        read_table(path)
    assert list(read_table(path, "d")) == ["x", "y"]
    assert read_table(path, "d,predicted").attrs["target"] == "predicted"


def test_a_frame_of_numbers_is_paired_with_a_factor():
    table = read_table(SAMPLES / "features_and_factor.RData")
    assert (list(table), table.attrs["target"]) == (["a", "b", "kind"], "kind")
    assert list(read_table(SAMPLES / "features_and_factor.RData", "features,")) == ["a", "b"]


def test_na_among_numbers_as_text_is_missing():
    assert cells(read_table(SAMPLES / "na_class.rds")["y"]) == ["0"] * 10 + ["1"] * 10 + [None] * 10


def test_havens_labels_and_missing_values():
    mode = read_table(SAMPLES / "haven_labelled.rds")["mode"]
    assert cells(mode) == ["Car", "Car", "Bike", None, "Bus", "Bus", None, "Bike"]
    assert list(mode.cat.categories) == ["Car", "Bike", "Bus"]


def test_a_list_column_stops_only_a_fit_that_uses_it(cli):
    fit = ("fit", SAMPLES / "list_column.rds", "--target", "y")
    assert cli(*fit, "--ignore", "notes")[0] == 0
    status, _, error = cli(*fit)
    assert status == 2 and "'notes'" in error.splitlines()[-1]


def test_every_packing_of_a_workspace_with_raw_bytes(tmp_path):
    zstd = import_module("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")
    content = gzip.decompress((SAMPLES / "with_raw.RData").read_bytes())
    for packed in (content, bz2.compress(content, 1), zstd.compress(content)):
        (tmp_path / "packed").write_bytes(packed)
        assert np.array_equal(read_table(tmp_path / "packed")["x"], [1.5, 2, 3, 11, 10, 4, 12, 13])


def test_a_time_without_a_zone_is_local(saved_by_r, monkeypatch):
    folder = saved_by_r("saveRDS(data.frame(seen = .POSIXct(0, '')), 'seen.rds')")
    monkeypatch.setattr("ported.files.r_columns.get_localzone_name", lambda: "Asia/Tokyo")
    assert str(read_table(folder / "seen.rds")["seen"][0]) == "1970-01-01 09:00:00+09:00"


def test_sparse_matrices_and_64_bit_integers(saved_by_r):
    folder = saved_by_r("""
        slots <- list(i = c(1L, 0L), p = c(0L, 1L, 1L, 2L), Dim = 2:3, x = c(5, 7))
        setClass("dgCMatrix", lapply(slots, class))
        saveRDS(do.call(new, c("dgCMatrix", slots)), "sparse.rds")
        bits <- writeBin(c(3L, 0L, 0L, NA), raw(), endian = "little")
        d <- data.frame(n = readBin(bits, "double", 2, endian = "little"))
        class(d$n) <- "integer64"
        saveRDS(d, "long.rds")
    """)
    assert read_table(folder / "sparse.rds").to_numpy().tolist() == [[0, 0, 7], [5, 0, 0]]
    assert cells(read_table(folder / "long.rds")["n"]) == [3, None]
