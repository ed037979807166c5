"""Behaviour that shows only in a process of its own."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

IRIS = Path(__file__).parents[2] / "examples" / "iris.csv"
FIT = [sys.executable, "-m", "ported", "fit", IRIS]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


def modules_after(code):
    listing = f"{code}\nimport json, sys; print(json.dumps(list(sys.modules)))"
    run = subprocess.run([sys.executable, "-c", listing], check=True, **PIPES)
    return set(json.loads(run.stdout.splitlines()[-1]))


@pytest.mark.parametrize(
    "code", ["import ported", "from ported.cli import main; assert main(['--help']) == 0"]
)
def test_importing_and_help_load_nothing_heavy(code):
    assert not modules_after(code) & {"numba", "pandas", "numpy"}


def test_fitting_needs_no_extra():
    code = f"from ported.cli import main; assert main(['fit', {str(IRIS)!r}, '--cv', '2']) == 0"
    assert not modules_after(code) & {"sklearn", "matplotlib", "dask"}


def test_four_processes_start_at_once_on_an_empty_cache(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    runs = [subprocess.Popen(FIT, env=environment, **PIPES) for _ in range(4)]
    outputs = [run.communicate()[0] for run in runs]
    outputs.append(subprocess.run(FIT, env=environment, **PIPES).stdout)
    assert len(set(outputs)) == 1 and "Petal.Length <= 2.45 -> setosa" in outputs[0]


def test_fitting_works_with_nowhere_to_keep_a_cache():
    code = f"""
from numba.core import caching
def refuse(self):
    raise PermissionError
caching._CacheLocator.ensure_cache_path = refuse
from ported.cli import main
raise SystemExit(main(['fit', {str(IRIS)!r}]))
"""
    run = subprocess.run([sys.executable, "-c", code], **PIPES)
    assert run.returncode == 0 and "-> setosa" in run.stdout, run.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_leaves_one_line_and_no_file(tmp_path):
    code = f"""
import signal, time
from ported.cli import main
from ported.registry import registry
class Slow:
    def ported_progress(self):
        print("growing", flush=True)
        time.sleep(60)
signal.signal(signal.SIGINT, signal.default_int_handler)
registry().add("tree hook", "slow", Slow())
raise SystemExit(main(['fit', {str(IRIS)!r}, '--hook', 'slow', '-o', 'model.json']))
"""
    run = subprocess.Popen([sys.executable, "-c", code], cwd=tmp_path, **PIPES)
    assert run.stdout.readline() == "growing\n"
    run.send_signal(signal.SIGINT)
    assert run.communicate()[1].strip() == "ported: interrupted"
    assert (run.returncode, list(tmp_path.iterdir())) == (130, [])


def test_a_closed_pipe_is_no_traceback():
    run = subprocess.Popen(FIT, **PIPES)
    run.stdout.close()
    assert "Error" not in run.stderr.read()
    assert run.wait() != 0


def test_showing_a_tree_loads_neither_pandas_nor_numba():
    model = str(Path(__file__).parents[1] / "models" / "version2" / "TreeClassifier.json")
    loaded = modules_after(f"from ported.cli import main; assert main(['show', {model!r}]) == 0")
    assert not {"pandas", "numba"} & loaded
