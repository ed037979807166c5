import shutil
import subprocess
from contextlib import suppress
from importlib import import_module

import pytest

# The tests write files with mat-io. Imported through ported, it leaves pandas' options alone.
with suppress(ModuleNotFoundError):
    import_module("ported.files.mat_objects")


@pytest.fixture(scope="session")
def saved_by_r(tmp_path_factory):
    """Run R code in a new folder, and return that folder."""
    if not shutil.which("Rscript"):
        pytest.skip("needs Rscript, to save the files")

    def run(code):
        folder = tmp_path_factory.mktemp("r")
        (folder / "save.R").write_text(code, encoding="utf-8")
        subprocess.run(["Rscript", "save.R"], cwd=folder, check=True)
        return folder

    return run
