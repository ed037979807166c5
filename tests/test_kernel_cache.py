"""The disk cache of kernels is right or absent."""

import os
import subprocess
import sys

import numba
import pytest

import ported._base.compiled  # noqa: F401  It registers the listener.

FILES = {
    "constants": "STEP = 1",
    "terms": """
from constants import STEP
from ported._base.compiled import subroutine
@subroutine
def term(x):
    return 10 * x + STEP
""",
    "main": """
from ported._base.compiled import kernel
from terms import term
@kernel
def total(x):
    return term(x)
print(total(2), "cached" if total.stats.cache_hits else "compiled")
""",
}


@pytest.fixture
def run(tmp_path):
    for name, code in FILES.items():
        (tmp_path / f"{name}.py").write_text(code)
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    command = [sys.executable, "-B", tmp_path / "main.py"]
    return lambda: subprocess.check_output(command, env=environment, text=True).strip()


def test_a_damaged_entry_is_compiled_again(run, tmp_path):
    assert run() == "21 compiled"
    [entry] = tmp_path.glob("cache/**/*.nbc")
    for size in (entry.stat().st_size // 2, 0):
        os.truncate(entry, size)
        assert run() == "21 compiled"
    assert run() == "21 cached"


def test_a_change_in_a_subroutine_or_its_constant_alone_is_noticed(run, tmp_path):
    assert run() == "21 compiled"
    (tmp_path / "terms.py").write_text(FILES["terms"].replace("10", "20"))
    assert run() == "41 compiled"
    (tmp_path / "constants.py").write_text("STEP = 2")
    assert run() == "42 compiled"


def test_other_peoples_functions_compile_as_before():
    scope = {}
    exec("def double(x): return 2 * x", scope)
    assert numba.njit(scope["double"])(4) == 8
