from pathlib import Path

import numpy as np
import pytest

from ported import InputError, read_table
from ported.irootlab import read_irdata

SAMPLES = Path(__file__).with_name("samples")
X = [[0.5, -1], [1.5, 2], [2.5, 3]]
BASIC = "0.5,-1,b|T\n1.5,2,NA\n2.5,3,b|T\n"
PIR = ",1800,900.5,\np.1.dat,0.5,-1,10\np.1.0,1.5,2,9\n007,2.5,3,02\n"
IROOT = """\
IRootLab 1,,,,,
title,anything,,,,
classlabels,"{'unused|x', 'it''s|a', 'b, c|d'}",,,,
fea_x,1800,900.5,,,
table,,,,,
groupcodes,obsnames,obsids,classes,X,X
01,first,7,4,0.5,-1
01,second,8,1,1.5,2
02,third,9,-2,2.5,3
"""


@pytest.fixture(params=[",", ";", "\t"])
def saved(tmp_path, request):
    def save(text):
        path = tmp_path / "data.txt"
        path.write_text(text.replace(",", request.param).replace(f"{request.param} ", ", "))
        return path

    return save


def fields(data):
    return data.X.tolist(), data.classes.tolist(), data.classlabels, data.fea_x.tolist()


def test_basic_numbers_classes_by_first_appearance(saved):
    assert fields(read_irdata(saved(BASIC))) == (X, [0, 1, 0], ["b|T", "NA"], [1, 2])
    assert read_irdata(saved("1,2,7\n3,4,2\n")).classlabels == ["7", "2"]
    table = read_table(saved(BASIC.replace("NA", "a")))
    assert list(table[table.attrs["target"]].cat.categories) == ["b|T", "a"]


def test_pir_sorts_labels_as_text(saved):
    data = read_irdata(saved(PIR))
    assert fields(data) == (X, [1, 2, 0], ["02", "10", "9"], [1800, 900.5])
    assert (data.groupcodes, data.obsnames) == (["p.1", "p.1", "007"], None)
    assert fields(read_irdata(saved("Title\n" + PIR.replace("\n", ",\n")))) == fields(data)
    table = read_table(saved(PIR))
    assert list(table.columns) == ["1800", "900.5", "classes", "groupcodes"]
    assert list(table.index) == ["p.1.dat", "p.1.0", "007"]
    assert (table.attrs["target"], table.attrs["annotations"]) == ("classes", ["groupcodes"])


def test_iroot_drops_unused_labels_and_makes_up_missing_ones(saved):
    data = read_irdata(saved(IROOT))
    assert fields(data) == (X, [1, 0, -2], ["it's|a", "4|1"], [1800, 900.5])
    assert (data.groupcodes, data.obsnames) == (["01", "01", "02"], ["first", "second", "third"])
    assert read_table(saved(IROOT))["classes"].cat.codes.tolist() == [1, 0, -1]


def test_iroot_with_labels_or_without_classes(saved):
    data = read_irdata(saved(IROOT.replace("8,1,", "8,b,")))
    assert fields(data)[1:3] == ([0, 1, 2], ["4", "b", "-2"])
    bare = saved("irtools,\ntable,\nX,X\n0.5,-1\n")
    assert fields(read_irdata(bare)) == (X[:1], [0], ["Class 0"], [1, 2])
    assert list(read_table(bare).columns) == ["V1", "V2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (IROOT.replace("obsids", "obsid"), "unknown field 'obsid'"),
        (IROOT.replace("table", "tables"), "no line 'table'"),
        (IROOT.replace("900.5,", "900.5,800"), "fea_x has 3 entries"),
        (IROOT.replace("{'unused|x',", "{system('ls'),"), "classlabels must look like"),
        (IROOT.replace("7,4", "7,0.5"), "whole numbers"),
        (IROOT.replace("1.5", "high"), "row 2 .*'high' is not a number"),
        (PIR.replace("1.5,2,", "1.5,"), "line 3 has 3 cells"),
        (",1,3,2,\na,1,2,3,x\n", "rise or fall"),
        ("a,b,class\n1,2,x\n", "none of IRootLab's layouts"),
    ],
)
def test_faults_are_named(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        read_irdata(saved(text))


def test_struct_with_old_field_names():
    data = read_irdata(SAMPLES / "old_irootlab.mat")
    assert fields(data)[1:] == ([0, 2, 0, 1, -1, 1], ["oak", "it's maple", "None"], [1800, 900.5])
    assert (data.groupcodes, data.obsnames) == (list("ppqqrr"), list("abcdef"))


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_object_without_an_axis(tmp_path, version):
    matio = pytest.importorskip("matio")
    labels = np.empty((1, 2), object)
    labels[0] = [np.array(["same"]), np.array(["same"])]
    properties = {"X": np.array(X), "classes": np.array([[1.0], [0], [1]]), "classlabels": labels}
    path = tmp_path / "data.mat"
    data = matio.utils.matclass.MatlabOpaque(properties, "irdata")
    matio.save_to_mat(path, {"DATA": data}, version=version)
    assert fields(read_irdata(path)) == (X, [1, 0, 1], ["same", "same"], [1801.47, 898.81])
    assert read_table(path)["classes"].tolist() == ["same (2)", "same", "same (2)"]
