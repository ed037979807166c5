"""Time the app in Chromium: `python benchmarks/browser.py [ROWS]`. It needs the extra all."""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "app"))
from app_driving import OFFLINE, User, running_app

_COLUMNS = 20
_TYPE_AND_AWAIT_THE_TREE = """(field, text) => new Promise((resolve) => {
    const start = performance.now();
    const done = () => resolve(performance.now() - start);
    document.addEventListener("load", done, {capture: true, once: true});
    field.value = text;
    field.dispatchEvent(new Event("input", {bubbles: true}));
})"""


def _write_table(path: Path, rows: int) -> None:
    chance = np.random.default_rng(0)
    table = pd.DataFrame(chance.normal(size=(rows, _COLUMNS)).round(3)).add_prefix("x")
    signal = table.x0 * table.x1 + table.x2 + chance.normal(size=rows)
    table.assign(y=np.where(signal > 0, "a", "b")).to_csv(path, index=False)


def main(rows: int) -> None:
    """Print the seconds that a user waits. A changed setting includes the pause after typing."""
    with tempfile.TemporaryDirectory() as folder, running_app() as (_, address):
        _write_table(path := Path(folder, "table.csv"), rows)
        with sync_playwright() as playwright:
            chromium = playwright.chromium.launch(
                executable_path=shutil.which("chromium"), args=OFFLINE
            )
            user = User(chromium.new_page(), address)
            steps = {
                "Upload and preview": lambda: user.upload("data_file", path),
                "First tree, of any depth": lambda: (
                    user.click("Fit a tree", wait=False),
                    user.find(".canvas img").wait_for(),
                ),
                "Then its 5-fold cross-validation": user.settle,
            }
            for name, step in steps.items():
                start = time.perf_counter()
                step()
                print(f"{name}: {time.perf_counter() - start:.2f} s", flush=True)
            waits = [
                user.field("min_samples_leaf").evaluate(_TYPE_AND_AWAIT_THE_TREE, str(size)) / 1000
                for size in (2, 3, 4)
            ]
            print(f"A changed setting to its tree: {statistics.median(waits):.2f} s")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
