"""The five pages, used in a real browser."""

import json
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from app_driving import User, wait_until

from ported import read_table, workflow
from ported.registry import registry

ROOT = Path(__file__).parents[2]
R_TREE = ROOT / "tests" / "verify" / "captured" / "imbtree-tree.json"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, plugins):
    """Where the shown code is run: beside the data, with the app's plugins."""
    for name in ("iris.csv", "loans.csv"):
        shutil.copy(ROOT / "ported" / "app" / name, tmp_path)
    for path in plugins:
        monkeypatch.syspath_prepend(path)
    monkeypatch.chdir(tmp_path)
    registry.cache_clear()
    yield
    registry.cache_clear()


def assert_code_gives(user, cli, label="Model"):
    """Run the command and the Python that the page shows, and return the model that all share."""
    model, saved = json.loads(user.download(label)), Path("model.json")
    command, python = user.code()
    status, _, errors = cli(*shlex.split(command)[1:])
    assert status == 0, errors
    assert json.loads(saved.read_bytes()) == model
    saved.unlink()
    exec(python, {})
    assert json.loads(saved.read_bytes()) == model
    return model


def test_the_first_tree_is_two_clicks_away_and_has_every_view(user):
    user.click("Iris")
    assert user.text(".bars").count("50 (33.3%)") == 3
    user.click("Fit a tree")
    assert {"Petal.Length", "≤ 2.45", "setosa", "50 rows, 100%"} <= set(user.picture())
    user.set("max_depth", "2")
    assert "Training accuracy\n96%" in user.text(".tiles")  # 6 of 150 are wrong at that depth.

    width = user.find(".canvas img").bounding_box()["width"]
    user.click("Zoom in")
    assert user.find(".canvas img").bounding_box()["width"] > 1.2 * width
    for label, start in {"SVG": b"<?xml", "PNG": b"\x89PNG", "Rules": b"Rule,"}.items():
        assert user.download(label).startswith(start)
    assert b"predict_tree <- " in user.download("R function")
    assert b"= predict_tree(" in user.download("MATLAB function")

    user.open("Outline")
    assert "Petal.Width > 1.75 -> virginica (46 rows" in user.text()
    user.open("Rules")
    assert [row[2] for row in user.rows()] == ["Rows", "54", "50", "46"]
    user.open("Importance")
    assert "Sepal.Width\n0%, 0 splits" in user.text()
    user.open("Scores")
    _, held_out, training = user.rows()
    assert held_out[0] == "Cross-validated" and training[:2] == ["Training rows", "0.9600"]


def test_costs_criteria_and_roles_reach_the_tree_and_its_code(user, cli):
    user.click("Loans")
    assert user.field("role-0").input_value() == "ignore"
    user.set("role-0", "feature")
    user.set("role-2", "left out")
    user.set("kind-4", "label")
    user.open("Fit")
    user.set("learner", "ImbTreeEntropy")
    user.set("type", "Renyi")
    user.set("alpha", "0.5")
    user.unfold("Costs of errors")
    user.page.get_by_role("textbox", name="True bad, predicted good").fill("9")
    user.settle()
    model = assert_code_gives(user, cli)
    user.open("Scores")
    _, (_, _, missed), (_, alarms, _) = user.rows(".confusion")
    assert user.rows(".scores")[1][-1] == f"{(9 * int(missed) + int(alarms)) / 600:.4f}"
    user.open("Tree")
    columns = {each["name"]: each for each in model["columns"]}
    assert "id" in columns and "income" not in columns and columns["late_payments"]["levels"]

    user.set("learner", "TreeClassifier")
    user.set("criterion", "powered")
    user.set("power", "3")
    user.unfold("Weights")
    user.set("Fit-weights", "age")
    model = assert_code_gives(user, cli)
    assert model["settings"]["criterion_params"] == {"power": 3}
    assert "age" not in [each["name"] for each in model["columns"]]


def test_bad_input_is_told_beside_its_cause_and_nothing_is_lost(user):
    user.click("Iris")
    user.open("Fit")
    user.set("max_depth", "2")
    user.set("min_samples_leaf", "few")
    assert "must be a number, not 'few'" in user.text(".field:has([aria-invalid])")
    assert not user.find(".canvas, .tiles, [data-download]").count()
    user.set("min_samples_leaf", "1")
    user.set("folds", "151")
    assert "more than the 150 rows" in user.text(".field:has([name=folds])")
    user.set("folds", "5")

    user.open("Data")
    Path("empty.csv").touch()
    user.upload("data_file", "empty.csv")
    assert "Cannot read empty.csv" in user.text("aside .problem")
    user.open("Fit")
    assert "Species: 150 rows, 3 leaves, depth 2" in user.picture()
    assert not user.find(".problem").count()


def test_reading_options_and_the_target_can_be_corrected(user, cli):
    Path("odd.txt").write_text(
        "kind;size\n" + "".join(f"{'ab'[i > 4]};{i if i else -9},5\n" for i in range(10))
    )
    user.upload("data_file", "odd.txt")
    user.unfold("Reading options")
    user.set("missing", "-9,5")
    user.set("separator", ";")
    assert "1 missing" in user.text(".preview")
    user.set("role-0", "left out")
    assert "Choose the target" in user.text(".target")
    user.open("Fit")
    assert "The data need attention" in user.text()
    user.click("Go to Data")
    user.set("Data-target", "kind")
    user.open("Fit")
    assert "≤ 5 or missing" in user.picture()  # Midway between 4,5 and 5,5.
    assert assert_code_gives(user, cli)["reading"]["missing"] == ["-9,5"]


def test_a_workbook_asks_for_its_sheet(user, cli, iris):
    with pd.ExcelWriter("two.xlsx") as book:
        iris.to_excel(book, sheet_name="all", index=False)
        iris[::2].to_excel(book, sheet_name="every other", index=False)
    user.upload("data_file", "two.xlsx")
    assert "'all', 'every other'" in user.text("aside .problem")
    user.unfold("Reading options")
    user.set("variable", "every other")
    assert "75 rows, 5 columns" in user.text()
    user.click("Fit a tree")
    assert assert_code_gives(user, cli)["nodes"]["count"][0] == 75


def test_a_search_is_sorted_plotted_and_taken_to_fit(user, cli):
    user.click("Iris")
    user.open("Tune")
    user.find("[value=Renyi]").check()
    user.set("alpha", "0.5, 3")
    user.set("max_depth", "1:3")
    user.set("min_samples_leaf", "4")
    assert "9 settings will be tried in 5 folds" in user.text()  # Shannon has no alpha.
    user.click("Start the search")
    user.set("seed", "1")
    assert "The settings have changed" in user.text() and not user.find(".ranking").count()
    user.set("seed", "0")
    assert_code_gives(user, cli, "Best model")
    user.open("Plot")
    user.set("against", "max_depth")
    assert "max_depth" in user.picture(".card img")
    user.open("Each fold")
    assert len(user.rows(".ranking")) == 1 + 45 == len(user.download("Each fold").splitlines())

    user.open("Averages")
    user.find(".ranking").get_by_role("button", name="alpha").click()
    user.settle()
    headings, *rows = user.rows(".ranking")
    table = pd.DataFrame(rows, columns=[each.split("\n")[-1].strip() for each in headings])
    assert table.alpha.tolist() == ["0.5"] * 3 + ["3"] * 3 + [""] * 3
    row = table.query("alpha == '3' and max_depth == '1'").iloc[0]
    user.click(f"Fit the setting of rank {row['rank']}")
    names = ("criterion", "alpha", "max_depth", "min_samples_leaf")
    user.find(".canvas").wait_for()
    user.settle()
    assert [user.field(name).input_value() for name in names] == ["Renyi", "3", "1", "4"]
    assert "Cross-validated accuracy\n66.7%" in user.text(".tiles")


@pytest.mark.parametrize("page", ["Fit", "Tune"])
def test_work_shows_progress_and_really_stops(user, tmp_path, iris, page):
    pd.concat([iris] * 300).to_csv("many.csv", index=False)  # A search watches only large fits.
    user.upload("data_file", "many.csv")
    user.open(page)
    user.set("learner", "Endless", wait=False)
    user.set("trace", repr(str(tmp_path / "stopped")), wait=False)
    if page == "Tune":
        user.click("Start the search", wait=False)
    user.page.locator("body:not(.pending) .state progress[value]").wait_for()
    for button in user.find("[data-download]").all():  # Those of the tree before.
        assert button.evaluate("button => getComputedStyle(button).pointerEvents") == "none"
    assert not (tmp_path / "stopped").exists()
    user.click("Cancel")
    assert "was cancelled" in user.text() and not user.find(".tiles").count()
    wait_until((tmp_path / "stopped").exists)


def test_questions_are_answered_undone_and_finished(user, cli):
    user.click("Iris")
    user.open("Interactive")
    offers = user.find(".offers h2").all_inner_texts()
    assert offers == ["Petal.Length <= 1.9", "Petal.Width <= 0.6"]  # Both part setosa off.
    user.click("Choose 1")
    assert "Question 2" in user.text() and "≤ 1.9" in user.picture()
    user.click("Undo")
    assert user.find(".offers h2").all_inner_texts() == offers
    user.set("top_split", "3")
    assert user.find(".offers .card").count() == 3
    user.click("Choose 2")
    user.click("Finish with the best")
    assert "≤ 0.6" in user.picture()
    assert assert_code_gives(user, cli)["settings"]["choices"] == [2, "best"]
    user.open("Predict")
    user.set("model", "The tree on Interactive")
    user.set("rows", "The table on Data")
    assert "optimistic: the training rows" in user.text(".tiles")


def test_an_installed_learner_fits_tunes_and_predicts(user, cli, iris):
    user.click("Iris")
    user.open("Tune")
    user.set("learner", "SignificanceTree")
    user.set("alpha", "0.01")
    user.set("max_depth", "1, 2")
    user.set("min_leaf", "3")
    user.click("Start the search")
    assert "Best: max_depth=2" in user.text(".tiles")
    user.click("Fit the setting of rank 1")
    user.find(".canvas").wait_for()
    user.open("Outline")
    assert "Every split is significant at 0.01." in user.text()
    assert assert_code_gives(user, cli)["kind"] == "SignificanceTree"

    iris.iloc[[0, 149], :4].to_csv("new.csv", index=False)
    user.open("Predict")
    user.upload("new_file", "new.csv")
    assert [row[1] for row in user.rows()] == ["Predicted", "setosa", "virginica"]
    assert "not scored" in user.text(".tiles")


def test_a_tree_from_r_predicts_and_is_scored(user, cli):
    shutil.copy(R_TREE, "from r.json")
    user.open("Predict")
    user.upload("model_file", "loans.csv")
    assert "Cannot read loans.csv" in user.text("aside .problem")
    user.upload("model_file", "from r.json")
    Path("new.csv").write_text("x,f,tree,note\n1,no,ash,a\n1,010,elm,b\n3,Q,ash,c\n")
    user.upload("new_file", "new.csv")
    assert "against tree" in user.text(".tiles")  # R's file does not name its target.
    user.open("Scores")
    user.set("true-classes", "note")
    assert "holds none of the tree's classes" in user.text()
    user.set("true-classes", "tree")
    assert [sum(map(int, row[1:])) for row in user.rows(".confusion")[1:]] == [2, 1, 0]

    commands, python = user.code()
    assert [cli(*shlex.split(each)[1:])[0] for each in commands.splitlines()] == [0, 0]
    assert Path("predictions.csv").read_bytes() == user.download("Predictions")
    exec(python, found := {})
    assert found["predictions"].Class.tolist() == pd.read_csv("predictions.csv").Class.tolist()


def test_names_and_labels_stay_text(user, cli):
    tag, other = "<img src=x onerror=boom()>", "=A1 $(x) `y` 'z\" %P%"
    name = "<b>x</b>, $a$"
    frame = pd.DataFrame({name: range(8), "</select>&": [tag] * 4 + [other] * 4})
    frame.to_csv(file := "-a b's&.csv", index=False)
    user.upload("data_file", file)
    assert name in user.text(".preview") and tag in user.text(".bars")
    user.open("Fit")
    user.set("folds", "2")
    assert {name, tag, other} <= set(user.picture())
    user.unfold("Costs of errors")
    user.find("[name=cost]").check()
    for view in ("Outline", "Rules", "Scores"):
        user.open(view)
        assert tag in user.text() and not user.page.locator("main b, img[src=x]").count()
    assert b",\"'=A1" in user.download("Rules")
    assert assert_code_gives(user, cli)["classes"] == [tag, other]


def test_tabs_share_nothing(user, context, address):
    user.click("Iris")
    second = User(context.new_page(), address)
    second.open("Fit")
    assert "No data yet" in second.text()
    second.click("Go to Data")
    second.click("Loans")
    user.open("Fit")
    assert "setosa" in user.picture()


def test_the_keyboard_and_a_narrow_window_will_do(user):
    user.page.set_viewport_size({"width": 380, "height": 700})
    keyboard = user.page.keyboard
    for _ in range(4):  # The pages, the file, the reading options, the first example.
        keyboard.press("Tab")
    keyboard.press("Enter")
    user.find(".preview").wait_for()
    user.settle()
    user.field("role-0").press("l")
    user.settle()
    assert user.page.evaluate("[document.activeElement.id, document.activeElement.value]") == [
        "role-0",
        "ignore",
    ]
    user.page.get_by_role("radio", name="Data").focus()
    for page in ("Fit", "Tune", "Interactive", "Predict", "Data"):
        keyboard.press("ArrowRight")
        user.settle()
        assert user.page.locator(f"#{page}").is_visible()
        assert user.page.evaluate("document.documentElement.scrollWidth") <= 380


def test_a_file_past_the_limit_is_not_sent(user):
    user.page.evaluate("""() => {
        const chooser = document.getElementById("data_file");
        Object.defineProperty(chooser, "files", {value: [{name: "huge.csv", size: 2e9 + 1}]});
        chooser.dispatchEvent(new Event("change", {bubbles: true}));
    }""")
    assert user.text(".problem") == "huge.csv is larger than the limit of 2 GB."
    assert not any("upload" in each for each in user.requests)


@pytest.mark.parametrize(("entropy", "names"), [("Renyi", ["alpha"]), ("Kapur", ["alpha", "beta"])])
def test_the_parameters_shown_are_used_though_r_has_other_defaults(user, entropy, names):
    user.click("Loans")
    user.open("Fit")
    user.set("learner", "ImbTreeEntropy")
    user.set("type", entropy)
    shown = [float(user.field(name).input_value()) for name in names]
    assert "No result" not in user.text()
    user.open("Outline")
    assert user.text(".outline").splitlines() == loans_outline(entropy, shown)


def test_a_row_of_a_search_keeps_the_learners_default_parameters(user):
    user.click("Loans")
    user.open("Tune")
    user.set("learner", "ImbTreeEntropy")
    user.find("[value=Renyi]").check()
    user.find("[value=Shannon]").uncheck()
    user.set("depth", "5")
    user.set("min_obs", "5")
    user.set("cf", "0.2, 0.25")
    user.click("Start the search")
    user.click("Fit the setting of rank 1")
    user.find(".canvas img").wait_for()
    user.settle()
    user.open("Outline")
    assert user.text(".outline").splitlines() == loans_outline("Renyi", 1)


def loans_outline(entropy, parameters):
    data = workflow.assign_roles(read_table("loans.csv"))
    model = workflow.fit(data, "ImbTreeEntropy", {"type": entropy, "entropy_par": parameters})
    return workflow.find_learner("ImbTreeEntropy").text(model).splitlines()
