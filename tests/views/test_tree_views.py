import csv
import io
import re
from dataclasses import replace
from html.parser import HTMLParser
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from view_trees import AWKWARD, KINDS, awkward, chain, mixed, probes

from ported import InputError, load, save, views
from ported.cli import main
from ported.irootlab import clssr_tree, irdata
from ported.model.routing import find_leaves
from ported.sklearn import TreeClassifier

PRINTED = [text.replace("\n", "\\n") for text in AWKWARD]


@pytest.fixture
def stump(iris):
    return TreeClassifier(max_depth=2).fit(iris[["Petal.Length", "Petal.Width"]], iris["Species"])


@pytest.fixture
def show(tmp_path, monkeypatch, capsysbinary):
    monkeypatch.chdir(tmp_path)

    def show(model, *arguments, status=0):
        save(model, "model.json")
        assert main(["show", "model.json", *arguments]) == status
        said = capsysbinary.readouterr()
        return (said.err if status else said.out).decode()

    return show


def svg_texts(content):
    texts = ElementTree.fromstring(content).iter("{http://www.w3.org/2000/svg}text")
    return [each.text for each in texts]


def test_text_of_the_textbook_iris_tree(stump):
    assert views.tree_text(stump).split("\n")[:-1] == [
        "Species: 150 rows, 3 leaves, depth 2",
        "Petal.Length <= 2.45 -> setosa (50 rows: 100% setosa)",
        "Petal.Length > 2.45 (100 rows)",
        "|   Petal.Width <= 1.75 -> versicolor (54 rows: 90.7% versicolor, 9.3% virginica)",
        "|   Petal.Width > 1.75 -> virginica (46 rows: 97.8% virginica, 2.2% versicolor)",
    ]
    assert "2 leaves not shown" in views.tree_text(stump, max_lines=4)


def test_tables_of_the_textbook_iris_tree(stump):
    def bits(*counts):
        return sum(n * np.log2(sum(counts) / n) for n in counts)

    rules = views.rules_table(stump)
    assert rules["Rule"].iloc[1] == "Petal.Length > 2.45 and Petal.Width <= 1.75"
    assert rules["Confidence"].tolist() == pytest.approx([1, 49 / 54, 45 / 46])
    assert rules["Support"].tolist() == pytest.approx([50 / 150, 49 / 150, 45 / 150])
    gains = np.array([bits(50, 50, 50) - bits(50, 50), bits(50, 50) - bits(49, 5) - bits(1, 45)])
    assert views.importance_table(stump)["Importance"].tolist() == pytest.approx(gains / sum(gains))


def meets(value, levels, test):
    sign, _, operand = test.replace("not in", "outside").partition(" ")
    if sign == "is":
        return operand == "present"
    if sign in ("in", "outside"):
        return (levels[int(value)] in operand.strip("{}").split(", ")) == (sign == "in")
    bound = float(operand) if levels is None else levels.index(operand)
    return {"<=": value <= bound, ">": value > bound, ">=": value >= bound}[sign]


@pytest.mark.parametrize("kind", KINDS)
def test_a_row_meets_the_rule_of_its_leaf_and_no_other(kind):
    model = mixed(kind)
    X, table = probes(model), views.rules_table(model)
    place = {column.name: j for j, column in enumerate(model.columns)}
    ends = find_leaves(model.tree, X)
    for node, rule, or_missing in table[["Rule", "OrMissing"]].itertuples():
        met = np.ones(len(X), bool)
        for name, test in (each.split(" ", 1) for each in rule.split(" and ")):
            levels, spared = model.columns[place[name]].levels, name in or_missing.split(", ")
            values, where = np.unique(X[:, place[name]], return_inverse=True)
            met &= np.array([meets(x, levels, test) if x == x else spared for x in values])[where]
        assert (met == (ends == node)).all(), rule


def test_close_thresholds_are_told_apart():
    X = 1 + np.arange(4)[:, None] * 1e-11
    text = views.tree_text(TreeClassifier().fit(X, [0, 1, 0, 1]))
    assert len(set(re.findall(r"<=? (\S+)", text))) == 3


def test_wavenumbers_stand_for_feature_numbers_outside_parity(show):
    data = irdata([[0, 0], [0, 1]], [0, 1], ["a", "b"], fea_x=[1801.47, 1650.25])
    tree = clssr_tree().boot().train(data)
    assert "if fea2 <= 0.5" in show(tree)
    for form in ("outline", "rules", "importance", "svg", "matlab", "r"):
        text = show(tree, "--format", form)
        assert "1650.25" in text and "fea2" not in text
    assert "1650.25" in repr(tree) and "1650.25" in tree._repr_html_()


def test_awkward_names_stay_text_in_the_outline():
    text = views.tree_text(awkward())
    assert all(f"-> {name} (" in text for name in PRINTED)
    assert len(text.split("\n")) == len(awkward().tree) + 1


def test_awkward_names_stay_text_in_a_notebook():
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.append(tag), texts.append
    parser.feed(page := views.tree_html(awkward()))
    assert all(f"-> {name} (" in "".join(texts) for name in PRINTED)
    assert tags.count("b") == 1 and tags.count("div") == page.count("</div>")
    assert all(text == "$" for text in texts if "$" in text)


@pytest.mark.parametrize("picture", [views.tree_picture, views.importance_picture])
def test_awkward_names_stay_text_in_pictures(picture):
    assert set(PRINTED) <= set(svg_texts(picture(awkward())))


@pytest.mark.parametrize(("form", "column"), [("rules", "Class"), ("importance", "Column")])
def test_awkward_names_stay_text_in_a_spreadsheet(show, form, column):
    rows = list(csv.DictReader(io.StringIO(show(awkward(), "--format", form))))
    assert {row[column] for row in rows} == {name.replace("=", "'=") for name in AWKWARD}
    assert not any(cell.startswith("=") for row in rows for cell in row.values())


def test_no_texts_overlap_or_leave_a_drawing_of_60_leaves_with_long_labels():
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.normal(size=(250, 3))).add_prefix("Concentration in serum of marker ")
    X["Hospital"] = random.choice([f"The Royal Infirmary, ward {i}" for i in range(7)], 250)
    y = random.choice([f"Diffuse astrocytoma, IDH mutant, grade {i}" for i in range(3)], 250)
    tree = TreeClassifier(min_samples_leaf=3).fit(X, y)
    assert tree.get_n_leaves() >= 60
    figure = views.plot_tree(tree)
    figure.set_dpi(72)
    renderer = FigureCanvasAgg(figure).get_renderer()
    extents = [text.get_window_extent(renderer).padded(-1) for text in figure.axes[0].texts]
    assert all(figure.bbox.count_contains(box.corners()) == 4 for box in extents)
    assert not any(a.overlaps(b) for a, b in combinations(extents, 2))


def test_a_drawing_says_what_it_leaves_out():
    assert "8 leaves not shown" in svg_texts(views.tree_picture(chain(10), max_depth=3))


def test_a_chain_5000_deep_has_every_view(show):
    model = chain(5000)
    assert len(show(model).splitlines()) == 1 + 2 * 5000 + 1
    assert load("model.json").predict(pd.DataFrame({"n": [4999, 5000]})).tolist() == ["odd", "even"]
    assert show(model, "-f", "rules").splitlines()[-1].startswith("n > 4999.5,n,even,1,")
    assert "4,981 leaves not shown" in svg_texts(show(model, "-f", "svg"))
    assert "4,851 leaves not shown" in views.tree_html(model)


# R's table pads every line to the deepest, so 5,000 levels would make some 200 MB of text.
@pytest.mark.parametrize(("kind", "depth"), [("clssr_tree", 5000), ("ImbTreeEntropy", 1200)])
def test_a_deep_chain_has_the_originals_text(show, kind, depth):
    assert show(chain(depth, kind)).count("<= ") == depth


@pytest.mark.parametrize("form", ["text", "rules", "importance", "svg", "matlab", "r", "json"])
def test_a_single_leaf_has_every_view(show, form):
    assert ("Column" if form == "importance" else "even") in show(chain(0), "--format", form)


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        ("-o tree.txt", b"Species: 150 rows"),
        ("-o tree.csv", b"Rule,"),
        ("-o tree.PNG", b"\x89PNG"),
        ("-f importance -o bars.png", b"\x89PNG"),
        ("-o tree.svg", b"<?xml"),
        ("-o iris_tree.m", b"function [label, probabilities, classes] = iris_tree(X)"),
        ("-o tree.R", b"# predict_tree("),
    ],
)
def test_show_takes_the_format_from_the_suffix(show, stump, tmp_path, arguments, start):
    assert show(stump, *arguments.split()) == ""
    assert (tmp_path / arguments.split()[-1]).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("-o tree.doc", "names no format"),
        ("-f text -o tree.png", "does not make"),
        ("--max-depth 2", "svg and png"),
        ("-f text -o model.json", "overwrite the input model.json"),
        ("-o my-tree.m", "cannot name"),
        ("-o absent/tree.txt", "a folder that exists"),
    ],
)
def test_show_refuses_in_one_line(show, stump, arguments, cause):
    (line,) = show(stump, *arguments.split(), status=2).splitlines()
    assert cause in line


def test_a_tree_with_an_unlabelled_class_is_shown_but_not_exported():
    model = replace(chain(1, "clssr_tree"), classes=("even",))
    assert "unlabelled class 1" in views.tree_text(model)
    with pytest.raises(InputError, match="without a label"):
        views.r_function(model)
