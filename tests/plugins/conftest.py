import os
import subprocess
import sys
from textwrap import dedent

import pytest

from ported.registry import registry


@pytest.fixture(autouse=True)
def fresh_registry():
    registry.cache_clear()
    yield
    registry.cache_clear()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a one-module distribution with an entry point on the path, as pip would."""
    modules = []

    def add(distribution, source):
        module = distribution.replace("-", "_")
        (tmp_path / f"{module}.py").write_text(dedent(source))
        (info := tmp_path / f"{module}-1.0.dist-info").mkdir(exist_ok=True)
        (info / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.0\n"
        )
        (info / "entry_points.txt").write_text(f"[ported]\nmain = {module}\n")
        monkeypatch.syspath_prepend(tmp_path)
        modules.append(module)

    yield add
    for module in modules:
        sys.modules.pop(module, None)


@pytest.fixture
def fresh_python(tmp_path):
    """Run another interpreter, which finds what `install` installed."""

    def run(*words, **variables):
        paths = os.pathsep.join(filter(None, [str(tmp_path), os.environ.get("PYTHONPATH")]))
        return subprocess.run(
            [sys.executable, "-B", *words],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": paths} | variables,
            capture_output=True,
            text=True,
        )

    return run
