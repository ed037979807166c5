"""Output arrives whole, or the command fails."""

import io
import os
import subprocess
import sys

import pytest

from ported import InputError
from ported.cli.output import deliver

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX descriptors and limits")


def delivering(arguments, first=""):
    code = f"{first}\nfrom ported.cli.output import deliver\ndeliver({arguments})"
    return [sys.executable, "-B", "-u", "-c", code]


class Trickle(io.RawIOBase):
    """Takes a few bytes at a time, as a pipe does whose writer is stopped and continued."""

    def __init__(self, room):
        self.taken, self.room = b"", room

    def writable(self):
        return True

    def write(self, data):
        part = bytes(data[: min(7, self.room - len(self.taken))])
        self.taken += part
        return len(part) or None


def test_a_short_write_is_continued(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(raw := Trickle(1000), "ascii"))
    deliver("é\n" * 100)
    assert raw.taken.decode() == "é\n" * 100


@pytest.mark.parametrize("stream", [io.TextIOWrapper(Trickle(10), "ascii"), None])
def test_a_full_or_closed_stream_is_an_error(monkeypatch, stream):
    monkeypatch.setattr(sys, "stdout", stream)
    with pytest.raises(InputError, match="cannot write to standard output"):
        deliver("row\n" * 100)


@posix
def test_a_file_that_fills_up_behind_standard_output_is_an_error(tmp_path):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    with (tmp_path / "log").open("wb") as log:
        run = subprocess.run(delivering("'x' * 5000", limit), stdout=log, stderr=subprocess.PIPE)
    assert run.returncode and b"File too large" in run.stderr


@posix
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
@pytest.mark.parametrize(("mode", "kept"), [("a", "old\n"), ("w", "")])
def test_standard_output_by_name_is_written_where_it_stands(tmp_path, name, mode, kept):
    (tmp_path / "link").symlink_to("/dev/stdout")
    (tmp_path / "log").write_text("old\n")
    with (tmp_path / "log").open(mode) as log:
        command = delivering(f"'new\\n', {name!r}", "print('first')")
        subprocess.run(command, stdout=log, cwd=tmp_path, check=True)
        log.write("last\n")
    assert (tmp_path / "log").read_text() == kept + "first\nnew\nlast\n"
