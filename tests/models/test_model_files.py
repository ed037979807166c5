import gzip
import json
import os
import random
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from ported import InputError, load, save, views
from ported.imbtree import ImbTreeEntropy, PredictTree
from ported.irootlab import clssr_tree, irdata
from ported.model import Model
from ported.model.routing import find_leaves
from ported.sklearn import TreeClassifier
from ported.workflow.exports import exported
from ported.workflow.model_writing import node_arrays
from ported.workflow.saving import load_model, model_json

# Fitted to ash of height 1 or 2, and taller elm on clay and oak on sand. Never rewrite them.
STORED = Path(__file__).with_name("version1")
KINDS = ["TreeClassifier", "ImbTreeEntropy", "clssr_tree"]
NEW = pd.DataFrame({"height": [2, 4, 9], "soil": ["sand", "clay", "sand"]})


def probabilities(tree, X):
    if isinstance(tree, TreeClassifier):
        return tree.predict_proba(X)
    if isinstance(tree, Model):
        return tree.predict(X).probabilities
    if isinstance(tree, clssr_tree):
        return tree.use(irdata(X)).X
    return PredictTree(tree, X).drop(columns="Class").to_numpy()


def fitted(kind, X, y):
    if kind == "TreeClassifier":
        return TreeClassifier(max_depth=5).fit(X, y, np.linspace(1, 2, len(y)))
    if kind == "clssr_tree":
        return clssr_tree().boot().train(irdata(X, y.cat.codes, list(y.cat.categories)))
    return ImbTreeEntropy("y", list(X), X.assign(y=y), weights=np.linspace(1, 2, len(y)))


def stored(kind="TreeClassifier"):
    return json.loads((STORED / f"{kind}.json").read_text())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.json"


@pytest.mark.parametrize("version", ["version1", "version2"])
@pytest.mark.parametrize("kind", KINDS)
def test_stored_files_still_predict(kind, version):
    tree = load(STORED.with_name(version) / f"{kind}.json")
    X = NEW.assign(soil=[1, 0, 1]) if kind == "clssr_tree" else NEW
    assert (tree.to_model().kind, tree.to_model().classes) == (kind, ("ash", "elm", "oak"))
    assert_array_equal(probabilities(tree, X), np.eye(3))


@pytest.mark.parametrize("kind", KINDS)
def test_a_loaded_tree_has_the_same_bits(kind, path):
    generator = np.random.default_rng(0)
    X = pd.DataFrame(generator.normal(size=(300, 3)) * [1, 1e-300, 1e300], columns=list("abc"))
    tree = fitted(kind, X, pd.Series(generator.choice(list("pqr"), 300), dtype="category"))
    save(tree, path)
    loaded = load(path)
    assert type(loaded) is type(tree) and len(tree.to_model().tree) > 10
    for name, array in node_arrays(tree.to_model()).items():
        np.testing.assert_equal(node_arrays(loaded.to_model())[name], array, name)
    assert_array_equal(probabilities(loaded, X), probabilities(tree, X))
    assert model_json(loaded) == path.read_text()


@pytest.mark.parametrize("classes", [(2, 10), (False, True), (1.0, 2.0), ("1", "Ω\"'\\\n")])
def test_classes_keep_their_type(classes, path):
    save(TreeClassifier().fit([[0], [1]], list(classes)), path)
    found = load(path).predict([[0], [1]]).tolist()
    assert [(type(each), each) for each in found] == [(type(each), each) for each in classes]


def test_an_infinite_threshold_is_strict_json(path):
    X = [[1], [2], [np.nan]]
    save(TreeClassifier().fit(X, ["a", "a", "b"]), path)
    nodes = json.loads(path.read_text(), parse_constant=pytest.fail)["nodes"]
    assert nodes["threshold"][0] == {"$float": "inf"}
    assert load(path).predict(X).tolist() == ["a", "a", "b"]


def test_prediction_needs_no_criterion(path, iris):
    def misclassification(p):
        return 1 - p.max(axis=1)

    X = iris.drop(columns="Species")
    tree = TreeClassifier(misclassification).fit(X, iris["Species"])
    save(tree, path)
    assert "misclassification" in path.read_text()
    X.to_csv(path.with_suffix(".csv"), index=False)
    code = (
        "import ported; print(*ported.load('model.json').predict(ported.read_table('model.csv')))"
    )
    said = subprocess.check_output([sys.executable, "-c", code], cwd=path.parent, text=True)
    assert said.split() == tree.predict(X).tolist()


@pytest.mark.parametrize(("kind", "key"), [*zip(KINDS, ["criterion", "type", "fsgt"], strict=True)])
def test_an_uninstalled_criterion_is_no_obstacle(kind, key, path):
    document = stored(kind)
    assert key in document["settings"]
    document["settings"][key] = "from_an_absent_plugin"
    path.write_text(json.dumps(document))
    X = NEW.assign(soil=[1, 0, 1]) if kind == "clssr_tree" else NEW
    assert_array_equal(probabilities(load(path), X), np.eye(3))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_was_edited_or_packed_loads(encoding, path):
    text = json.dumps(stored(), indent=1, sort_keys=True).replace("\n", "\r\n")
    path.write_bytes(gzip.compress(text.encode(encoding)))
    assert load(path).predict(NEW).tolist() == ["ash", "elm", "oak"]


def test_every_truncation_is_refused(path):
    content = (STORED / "TreeClassifier.json").read_bytes().rstrip()
    for length in range(len(content)):
        path.write_bytes(content[:length])
        with pytest.raises(InputError, match=r"model\.json: it is cut short"):
            load(path)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("version", 3, "version 3.*upgrade"),
        ("format", "other", "no model"),
        ("kind", "os.system", "kind must be"),
        ("classes", ["ash", "elm"], "2 classes"),
        ("classes", ["ash", "ash", "oak"], "twice"),
        ("right", [2, -1, 0, -1, -1], "cycle"),
        ("right", [2, -1, 2, -1, -1], "cycle"),
        ("right", [4, -1, 4, -1, -1], "not one tree"),
        ("right", [2, -1, 5, -1, -1], "right must be from"),
        ("column", [2, -1, 1, -1, -1], "column must be from"),
        ("column", [-1, -1, 1, -1, -1], "disagree"),
        ("level_codes", [0, 2], "its column lacks"),
        ("level_codes", [1, 0], "ascend"),
        ("label", [0, 0, 0, 0, 3], "label must be from"),
        ("threshold", [{"$float": "nan"}] * 5, "threshold"),
        ("count", [10, 4, 6, 3, 2], "sum of its children"),
    ],
)
def test_damage_is_named(key, value, cause, path):
    document = stored()
    (document if key in document else document["nodes"])[key] = value
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match=cause):
        load(path)


@pytest.mark.parametrize("content", [b"[" * 100_000, b"\x80\x04K\x01.", b"[]", b"a,b\n1,2\n"])
def test_other_files_are_refused(content, path):
    path.write_bytes(content)
    with pytest.raises(InputError, match="model"):
        load(path)


@pytest.mark.parametrize("tree", [TreeClassifier(), clssr_tree(), "tree"])
def test_only_a_fitted_tree_is_saved(tree, path):
    with pytest.raises(InputError):
        save(tree, path)
    assert not path.exists()


def test_a_failed_save_leaves_the_old_file(path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space"):
        save(load(STORED / "clssr_tree.json"), path)
    assert (list(path.parent.iterdir()), path.read_text()) == ([path], "old")


def test_a_home_folder_is_understood(path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(path.parent))
    save(load(STORED / "TreeClassifier.json"), "~/model.json")
    assert path.exists() and load("~/model.json").get_n_leaves() == 3


ODD = [-2, -1, 0, 1, 2, 3, 4, 5, 0.5, 1e308, 2**63, 10**400, True, None, "", "ash", [], {}, [0]]
ODD += [{"$float": "inf"}, {"$float": "-inf"}, {"$float": "nan"}, "\ud800", *KINDS]


def places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


@pytest.mark.filterwarnings("ignore:.*encountered in:RuntimeWarning")  # A mass may be 1e308.
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("kind", KINDS)
def test_a_mutated_file_is_refused_or_safe_to_use(kind, version, path):
    sound = (STORED / f"{kind}.json").read_text()
    if version == 2:
        sound = model_json(load_model(STORED / f"{kind}.json"))
    generator, accepted = random.Random(0), 0
    X = np.array([[a, b] for a in (-np.inf, 3, 9, np.nan) for b in (-1, 0, 1, 2, np.nan)])
    for _ in range(1000):
        document = json.loads(sound)
        for _ in range(generator.choice([1, 1, 2])):
            owner, key = generator.choice(list(places(document)))
            owner[key] = json.loads(json.dumps(generator.choice(ODD)))
            if generator.random() < 0.1:
                del owner[key]
        path.write_text(json.dumps(document))
        try:
            model = load_model(path)
        except InputError:
            continue
        accepted += 1
        tree, rules = model.tree, model.tree.rules
        # What the kernels take on trust.
        inner = np.flatnonzero(tree.right >= 0)
        assert ((inner + 1 < tree.right[inner]) & (tree.right[inner] < len(tree))).all()
        assert set(rules.column[inner]) <= set(range(len(model.columns)))
        assert rules.level_count.min() >= 0
        assert rules.level_count.sum() == len(rules.levels) == len(rules.places)
        assert set(find_leaves(tree, X)) <= set(range(len(tree)))
        uses = [model_json, views.tree_html, views.rules_table, views.importance_table]
        uses += [lambda model: exported(model, "text")]
        uses += [views.matlab_function, views.r_function, lambda _: probabilities(load(path), NEW)]
        for use in uses:
            with suppress(InputError):
                use(model)
    assert 50 < accepted < 700


def test_a_file_grows_with_the_counts_that_are_not_zero(path):
    X, y = np.arange(1024.0)[:, None], np.arange(1024) // 2
    save(TreeClassifier().fit(X, y), path)
    # 1,023 nodes by 512 classes, of which each of the 10 depths has 512 that are not zero.
    assert len(json.loads(path.read_text())["nodes"]["masses"]["values"]) == 10 * 512
    assert path.stat().st_size < 200_000
    assert_array_equal(load(path).predict(X), y)


@pytest.mark.parametrize("kind", KINDS)
def test_a_version_1_file_is_saved_again_whole(kind, path):
    old, model = stored(kind), load_model(STORED / f"{kind}.json")
    save(model, path)
    model = load_model(path)
    assert json.loads(path.read_text())["version"] == 2
    assert model.tree.masses.tolist() == old["nodes"]["masses"]
    assert model.probabilities.tolist() == old["nodes"]["probabilities"]
    assert (model.settings, model.target) == (old["settings"], old["target"])
