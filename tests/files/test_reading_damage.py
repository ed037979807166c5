"""Whatever a file holds, the only outcomes are a table or InputError."""

import ctypes
import gzip
import io
import os
import random
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from ported import InputError, read_table
from ported.files import guarded, source
from ported.files.source import read_source
from ported.irootlab import read_irdata

SAMPLES = Path(__file__).with_name("samples")
ROUNDS = int(os.environ.get("PORTED_FUZZ_ROUNDS", "100"))
PIECES = [
    *(piece.encode() for piece in "\n\r\t ,;|\"'.-#0{}é٣²\ufeff\x1c\x0c\xa0"),
    *b"NA TRUE 1e999 inf 007 -1 99999999999 999999999999999999999999 table X classes".split(),
    *[b"\0", b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff", b'""', b"\n\n", b",,"],
]


@cache
def seeds():
    def samples(*names):
        return [(SAMPLES / name).read_bytes() for name in names]

    table, book = read_table(SAMPLES / "write_csv.csv"), io.BytesIO()
    table.to_excel(book, engine="openpyxl")
    tables, stata = [], io.BytesIO()
    table.to_stata(stata, version=118)
    with TemporaryDirectory() as folder, suppress(ModuleNotFoundError):
        from matio import save_to_mat

        for version in ("v7", "v7.3"):
            save_to_mat(Path(folder, "t.mat"), {"T": table}, version, do_compression=False)
            tables.append(Path(folder, "t.mat").read_bytes())
    return {
        "text": samples(
            "write_csv2.csv", "write_table.txt", "rich.csv", "cost.csv", "csvwrite.csv"
        ),
        "irootlab": [
            b"IRoot,,,\nclasslabels,\"{'a','b'}\",,\nfea_x,9,8,\ntable,,,\n"
            b"obsnames,classes,X,X\np,0,1.5,2\nq,1,2.5,3\n",
            b"\t9\t8\t\np.1\t1.5\t2\ta\nq.1\t2.5\t3\tb\n",
            b"1.5;2;a\n2.5;3;b\n",
        ],
        "octave": samples("plants_text.mat", "struct_text.mat", "labels_text.mat"),
        "mat": samples("plants_v6.mat", "old_irootlab.mat") + tables,
        "r": list(map(gzip.decompress, samples("rich.rds", "plants_ascii.rds", "plants.rds"))),
        "xlsx": [book.getvalue()],
        "arff": [
            b"@relation r\n@attribute a real [0,1]\n@attribute 'b c' date 'yyyy-MM'\n"
            b"@attribute s string\n@attribute y {p,q}\n@inputs a\n@outputs y\n@data\n"
            b"1,2020-01,'t',p,{2}\n{0 1, 3 q}\n?,?,u,q\n"
        ],
        "stata": [stata.getvalue()],
    }


def damaged(content, chance):
    if content.startswith(b"PK") and chance.random() < 0.8:  # Damage below the checksums.
        result = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
            for name in old.namelist():
                part = old.read(name)
                new.writestr(name, damaged(part, chance) if "sheet1" in name else part)
        return result.getvalue()
    data = bytearray(content)
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        at = chance.randrange(len(data) + 1)
        piece = chance.choice([chance.choice(PIECES), chance.randbytes(1), data[at : at + 9], b""])
        data[at : at + chance.choice([len(piece)] * 6 + [0, 0, 1, 12, len(data)])] = piece
    return bytes(data)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "kind", ["text", "irootlab", "octave", "mat", "r", "xlsx", "arff", "stata"]
)
def test_damaged_files(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(guarded, "BASE_SECONDS", 2)
    chance, path, outcomes = random.Random(kind), tmp_path / "damaged", set()
    for _ in range(ROUNDS * (3 if kind in ("text", "irootlab", "octave", "arff") else 1) // 2):
        path.write_bytes(damaged(chance.choice(seeds()[kind]), chance))
        try:
            outcomes.add(not read_table(path).empty)
        except InputError:
            outcomes.add("refused")
        if kind in ("irootlab", "octave"):
            with suppress(InputError):
                assert read_irdata(path).no
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize("fork", [sys.platform == "linux", False])
def test_a_reader_that_crashes_ends_only_its_own_process(monkeypatch, fork):
    monkeypatch.setattr(guarded, "_FORK", fork)
    assert read_table(SAMPLES / "plants_v7.mat").shape == (6, 3)
    with pytest.raises(InputError, match="damaged or unsupported file"):
        guarded.guarded("file", 0, ctypes.string_at, 0)


def test_without_fork_one_worker_serves_until_it_stalls(monkeypatch):
    monkeypatch.setattr(guarded, "_FORK", False)
    first = guarded.guarded("file", 0, os.getpid)
    assert guarded.guarded("file", 0, os.getpid) == first != os.getpid()
    monkeypatch.setattr(guarded, "BASE_SECONDS", 0.1)
    with pytest.raises(InputError, match="stalled"):
        guarded.guarded("file", 0, sum, range(10**15))
    monkeypatch.setattr(guarded, "BASE_SECONDS", 15)
    assert guarded.guarded("file", 0, os.getpid) != first


def test_only_the_main_thread_forks(monkeypatch):
    monkeypatch.setattr(guarded, "_forked", None)
    with ThreadPoolExecutor() as pool:
        assert pool.submit(read_table, SAMPLES / "plants_v7.mat").result().shape == (6, 3)


@pytest.mark.skipif(sys.platform != "linux", reason="the limits are set on a forked reader")
def test_a_reader_is_held_to_its_time_and_memory(monkeypatch):
    monkeypatch.setattr(guarded, "_FORK", True)
    monkeypatch.setattr(guarded, "BASE_SECONDS", 0.2)
    with pytest.raises(InputError, match="stalled"):
        guarded.guarded("file", 0, sum, range(10**15))
    with pytest.raises(InputError, match="MemoryError"):
        guarded.guarded("file", 0, bytearray, 8 << 30)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch, pack):
    monkeypatch.setattr(source, "MOST_BYTES", 1000)
    (tmp_path / "large").write_bytes(pack(b"1,2\n" * 1000))
    with pytest.raises(InputError, match="limit"):
        read_table(tmp_path / "large")


@pytest.mark.parametrize("start", [b"a,b\n1,2,3\n\0", b"RDX3\nX\n", b"<stata_dta>"])
def test_a_large_refused_file_is_not_left_locked(tmp_path, monkeypatch, start):
    path = tmp_path / "large"
    path.write_bytes(start + b"\1" * (5 << 20))
    source = read_source(str(path))
    monkeypatch.setattr("ported.files.formats.read_source", lambda _: source)
    with pytest.raises(InputError) as refusal:
        read_table(path)
    path.unlink()  # On Windows this fails while the file is mapped, here through the exception.
    assert source.content.closed and "cannot read" in str(refusal.value)
