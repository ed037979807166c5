"""`ported aib`."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from ported.cli import main

WORDS = "topic,a,x,none,b,y\np,1,0,0,3,0\nq,0,3,0,0,1\n"


@pytest.fixture
def aib(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(content, *arguments):
        Path("t.csv").write_text(content, encoding="utf-8")
        return main(["aib", "t.csv", *arguments]), *capsys.readouterr()

    return run


def clusters(text):
    table = pd.read_csv(io.StringIO(text), keep_default_na=False, dtype={"value": str})
    return sorted(table[table.cluster > 0].groupby("cluster").value.agg(" ".join))


def test_clusters_are_listed_heaviest_first(aib):
    status, out, _ = aib(WORDS, "--cut", "2")
    assert status == 0
    assert "0.6931 nats" in out
    for line in ("2 clusters keep 100%.", ": b, a", ": x, y", "Never occur: none"):
        assert line + "\n" in out


def test_without_a_cut_the_result_is_the_information_kept(aib):
    assert "       2    100%\n" in aib(WORDS)[1]
    curve = pd.read_csv(io.StringIO(aib(WORDS, "-o", "-")[1]))
    assert curve.clusters.tolist() == [1, 2, 3, 4]
    assert curve.information.tolist() == pytest.approx([0, *[np.log(2)] * 3])


def test_files_are_written(aib):
    assert aib(WORDS, "--keep", "0.9", "--output", "c.csv", "--plot", "p.svg")[0] == 0
    assert clusters(Path("c.csv").read_text()) == ["a b", "x y"]
    assert "none,0,0.0\n" in Path("c.csv").read_text()
    assert "2 clusters: 100%" in Path("p.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a,x,b,y\n1,0,3,0\n0,3,0,1\n", []),
        ('"";"a";"x";"b";"y"\n"p";0,1;0;0,3;0\n"q";0;0,3;0;0,1\n', []),
        ("a,x,b,y,topic\n1,0,3,0,p\n0,3,0,1,q\n", []),
        ("a,x,b,y,class\n1,0,1,0,1\n0,3,0,1,2\n0,0,2,0,1\n", []),
        ("a,x,class,b,y\n1,0,7,3,0\n0,3,9,0,1\n", ["--row-names"]),
        ("class,a,x,b,y\n1,1,0,3,0\n2,0,3,0,1\n", []),
        ("year,a,x,b,y\n1990,1,0,3,0\n2000,0,3,0,1\n", ["--row-names"]),
        ("topic,a,x,b,y\np,1,0,0,0\nq,0,3,0,0\np,0,0,3,0\nq,0,0,0,1\n", []),
        ("word,p,q\na,1,0\nx,0,3\nb,3,0\ny,0,1\n", ["--transpose"]),
    ],
)
def test_layouts_of_one_table(aib, content, options):
    assert clusters(aib(content, "--cut", "2", "-o", "-", *options)[1]) == ["a b", "x y"]


def test_a_matlab_matrix(tmp_path, capsys):
    savemat(tmp_path / "t.mat", {"Pcx": [[0.3, 0.3, 0, 0], [0, 0, 0.2, 0.2]]})
    assert main(["aib", str(tmp_path / "t.mat"), "--cut", "2", "-o", "-"]) == 0
    assert clusters(capsys.readouterr().out) == ["V1 V2", "V3 V4"]


def test_names_stay_text(aib):
    content = "topic,=A1,x\x1b[2J\np,1,0\nq,0,1\n"
    assert "\n'=A1," in aib(content, "--cut", "2", "-o", "-")[1]
    assert "x\\x1b[2J" in aib(content, "--cut", "2")[1]


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (WORDS, ["--cut", "5"], "at most 4"),
        (WORDS, ["--cut", "2", "--keep", "1"], "not both"),
        (WORDS, ["--keep", "90"], "from 0 to 1"),
        (WORDS, ["--keep", "nan"], "from 0 to 1"),
        (WORDS, ["--output", "./t.csv"], "overwrite the input"),
        (WORDS, ["--output", "no/c.csv"], "folder that exists"),
        (WORDS, ["--output", "c.png"], "writes CSV"),
        (WORDS, ["--plot", "p.pdf"], ".svg or .png"),
        (WORDS, ["--plot", "no/p.png"], "folder that exists"),
        ("topic,a,b\np,1,-2\np,1,5\n", [], "row 'p', column 'b' holds -2"),
        ("topic,a,b\np,1,\nq,1,5\n", [], "row 'p', column 'b' is missing"),
        ("topic,a,b\np,1,inf\nq,1,5\n", [], "holds inf"),
        ("topic,a,b\np,0,0\nq,0,0\n", [], "all zero"),
        ("topic,a,b\np,1,2\n,3,4\nq,1,1\n", [], "row 2 has no 'topic'"),
        ("topic,kind,a\np,u,1\nq,v,2\n", [], "both hold text"),
        ("topic,a,b,Total\np,1,2,3\nq,4,1,5\n", [], "holds totals"),
        ("digit,a,b\n0,5,1\n1,2,2\n2,0,7\n3,1,1\n", [], "--row-names or --no-row-names"),
    ],
)
def test_refusals_name_the_cause(aib, content, options, cause):
    status, out, err = aib(content, *options)
    assert (status, out) == (2, "")
    assert cause in err
    assert err.count("\n") == 1
    assert Path("t.csv").read_text() == content
