from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from ported.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-fork", action="store_true", help="read files as on Windows and macOS")


@pytest.fixture(autouse=True)
def _without_fork(request, monkeypatch):
    if request.config.getoption("--no-fork"):
        monkeypatch.setattr("ported.files.guarded._FORK", False)


@pytest.fixture
def iris():
    path = Path(__file__).parents[1] / "examples" / "iris.csv"
    return pd.read_csv(path, dtype={"Species": "category"})


@pytest.fixture
def cli(capsys):
    """Run a command, and return its status, output and error output."""
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())
