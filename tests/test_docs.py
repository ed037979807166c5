"""The manual's examples run and print what it says, and its tables agree with the product."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from ported.verify import plain_yaml

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(
    r"^```(python|sh)\n((?:(?!```).*\n)*)```\n(?:\n```text\n((?:(?!```).*\n)*))?", re.M
)
NO_EXTRAS = {
    "interactive.md",
    "irootlab.md",
    "imbtree.md",
    "vlfeat.md",
    "learners.md",
    "your-port.md",
}
BASE_INSTALL = "import sys; sys.modules.update(matplotlib=None, sklearn=None)\n"
NEXT = "-- next block --"


def trimmed(text):
    return "\n".join(line.rstrip() for line in text.splitlines())


def as_python(language, code):
    if language == "python":
        return code
    commands = [shlex.split(line)[1:] for line in code.splitlines() if line.startswith("ported ")]
    return "".join(f"assert __import__('ported.cli').cli.main({each}) == 0\n" for each in commands)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda page: page.name
)
def test_examples_print_what_the_page_says(page, tmp_path):
    blocks = BLOCK.findall(page.read_text("utf-8"))
    script = f"print({NEXT!r}, flush=True)\n".join(as_python(*block[:2]) for block in blocks)
    script = BASE_INSTALL * (page.name in NO_EXTRAS) + script
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    environment = os.environ | {"MPLBACKEND": "agg", "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"}
    run = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        encoding="utf-8",
    )
    assert run.returncode == 0, run.stderr
    for (_, _, shown), output in zip(blocks, run.stdout.split(NEXT), strict=True):
        assert trimmed(shown) in trimmed(output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


SYSTEMS = {"R experiments": "R, caret and ImbTreeEntropy"}


@pytest.mark.parametrize("original", ["IRootLab", "ImbTreeEntropy", "VLFeat", *SYSTEMS])
def test_the_table_of_quirks_and_departures_has_the_fixtures_names(original):
    text = (ROOT / "docs" / "quirks.md").read_text("utf-8")
    rows = re.findall(rf"(?m)^\| {original} \| `(.*?)` \| (\w+) \| .+ \| (.+) \|$", text)
    quirks = {name for name, kind, _ in rows if kind == "quirk"}
    departures = {name for name, kind, effect in rows if kind == "departure" and effect != "Same"}
    fixtures = [plain_yaml.parse(path.read_bytes()) for path in ROOT.glob("conformance/*.yaml")]
    system = SYSTEMS.get(original, original)
    cases = [c for each in fixtures if each["source"]["system"] == system for c in each["cases"]]

    def shown(case):
        name = case["name"].removeprefix("quirk-") + "-"
        return next((quirk for quirk in quirks if name.startswith(f"{quirk}-")), name)

    assert departures == {case["departure"] for case in cases if "departure" in case}
    by_name = {shown(case) for case in cases if case["name"].startswith("quirk-")}
    assert quirks == by_name | {case["quirk"] for case in cases if "quirk" in case}


@pytest.mark.parametrize(
    "module",
    [
        "",
        ".irootlab",
        ".imbtree",
        ".vlfeat",
        ".aib",
        ".sklearn",
        ".views",
        ".verify",
        ".r",
        ".scores",
        ".workflow",
        ".model",
    ],
)
def test_the_reference_lists_every_public_name(module):
    text = (ROOT / "docs" / "api.md").read_text("utf-8")
    section = text.split(f"## `ported{module}`\n")[1].split("\n## ")[0]
    for name in import_module(f"ported{module}").__all__:
        assert re.search(rf"`{name}[`(]", section), name


@pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
@pytest.mark.parametrize("page", ["README.md", "docs/your-port.md"])
def test_the_example_port_agrees_with_r(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    commands = re.findall(r"(?m)^\$ (ported compare .*)", (ROOT / page).read_text("utf-8"))
    assert commands
    for command in commands:
        words = [sys.executable, "-m", *shlex.split(command, comments=True)]
        printed = subprocess.check_output(words, cwd=tmp_path / "examples" / "port", text=True)
        assert printed.endswith("3 of 3 cases hold\n")


def test_the_imbalanced_example_finds_that_costs_pay():
    script = ROOT / "examples" / "imbalanced.py"
    output = subprocess.run([sys.executable, script], capture_output=True, text=True).stdout
    savings = re.findall(r"Cheapest: .*, costs, (\d+)% below", output)
    assert len(savings) == 2 and min(map(int, savings)) >= 25
