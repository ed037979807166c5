import functools
import os
import shutil

import pytest

from ported.registry import registry
from ported.verify import Settings, plain_yaml
from ported.verify.fixtures import find_call
from ported.verify.interpreters import MissingOriginal, ask

_PROBES = {
    "VLFeat": ("vl_aibcutpush", {"map": [1], "x": [1]}),
    "IRootLab": ("fsgt_fisher.test", {"X": [[1], [2]], "classes": [0, 1]}),
    "ImbTreeEntropy": ("Entropy", {"target": [1, 1]}),
}
_PROGRAMS = {"Octave": ("PORTED_OCTAVE", "octave-cli"), "R": ("PORTED_RSCRIPT", "Rscript")}


@functools.cache
def _why_absent(package):
    call, args = _PROBES[package]
    try:
        ask([(find_call(call), args)], Settings())
    except MissingOriginal as error:
        return str(error)


@pytest.fixture
def needs():
    """Skip unless a runtime or an original is there. For a runtime, return its program."""

    def check(what):
        if what in _PROGRAMS:
            variable, usual = _PROGRAMS[what]
            program = shutil.which(os.environ.get(variable, usual))
            return program or pytest.skip(f"{what} is not installed, and {variable} is not set")
        if reason := _why_absent(what):
            pytest.skip(reason)

    return check


@pytest.fixture
def fixture_file(tmp_path):
    """Write cases, named case-1, case-2, ... unless they have names."""

    def write(*cases, **more):
        named = [{"name": f"case-{i}"} | case for i, case in enumerate(cases, 1)]
        path = tmp_path / "cases.yaml"
        path.write_text(plain_yaml.dump(more | {"cases": named}), "utf-8")
        return path

    return write


@pytest.fixture
def offer(monkeypatch):
    """Register fixture calls for one test."""
    kept = registry().entries("fixture call")
    monkeypatch.setitem(registry()._entries, "fixture call", kept)

    def add(call):
        registry().add("fixture call", call.name, call)
        return call

    return add
