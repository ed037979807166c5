"""Starting and ending interpreters, as Windows and users' start-up files have it."""

import os
import sys

import pytest

from ported.verify import Settings, compare_port, processes

CASES = [{"args": [-2]}]


def test_windows_waits_for_matlab(monkeypatch):
    monkeypatch.setattr(processes, "_IS_WINDOWS", True)
    command = processes.driver_command("matlab", Settings(matlab=sys.executable))
    assert command[1:3] == ["-wait", "-batch"]


def test_windows_ends_the_whole_tree_of_a_launcher(monkeypatch, tmp_path):
    commands = []
    monkeypatch.setattr(processes, "_IS_WINDOWS", True)
    monkeypatch.setattr(processes.subprocess, "run", lambda words, **_: commands.append(words))
    with processes.running([sys.executable, "-c", "import time; time.sleep(60)"], tmp_path) as run:
        pass
    assert commands == [["taskkill", "/F", "/T", "/PID", str(run.pid)]]


def test_a_folder_that_cannot_be_removed_costs_no_answers(needs, monkeypatch, tmp_path):
    needs("R")

    def held(*_, **__):
        raise OSError("in use by another process")

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with monkeypatch.context() as patch:
        patch.setattr(os, "rmdir", held)
        assert compare_port(abs, CASES, r="abs")
    assert list(tmp_path.glob("ported-*"))


def test_an_r_profile_may_change_folder(needs, monkeypatch, tmp_path):
    needs("R")
    (tmp_path / "profile").write_text(f'setwd("{tmp_path.as_posix()}")\n')
    monkeypatch.setenv("R_PROFILE_USER", str(tmp_path / "profile"))
    assert compare_port(abs, CASES, r="abs")


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for MATLAB is a shell script")
def test_matlab_may_start_in_another_folder(needs, tmp_path):
    launcher = tmp_path / "matlab"
    launcher.write_text(f'#!/bin/sh\ncd / && exec "{needs("Octave")}" --norc --eval "$2"\n')
    launcher.chmod(0o755)
    assert compare_port(abs, CASES, m="abs", settings=Settings(matlab=str(launcher)))
