"""Trained cascades and bags in files, at the command line, and in a Pipeline."""

import copy
import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import is_classifier
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import ported
from ported import InputError, irootlab as ir
from ported.sklearn import IRootLabStep
from ported.workflow.saving import load_model


def preparation():
    cut = ir.fsel(np.array([1780, 1040]), "rx")
    return ir.block_cascade([cut, ir.pre_bc_rubber(), ir.pre_norm_amide1(), ir.pre_diff_sg()])


def pca_tree():
    return ir.block_cascade([ir.pre_std(), ir.fcon_pca(3), ir.clssr_tree(no_levels_max=3)])


def bag():
    return ir.aggr_bag(pca_tree(), ir.sgs_randsub(0.5, no_reps=3, flag_group=1, randomseed=1))


def saved(steps, data, folder):
    model = ir.block_cascade([preparation(), *steps]).boot().train(data)
    ported.save(model, folder / "model.json")
    return model, folder / "model.json"


@pytest.mark.parametrize("last", [pca_tree, bag, ir.pre_norm_std, ir.grag_mean])
def test_a_loaded_block_gives_the_same_numbers_and_trains_alike(spectra, tmp_path, last):
    model, path = saved([last()], spectra, tmp_path)
    loaded = ported.load(path)
    assert loaded.use(spectra).X.tolist() == model.use(spectra).X.tolist()
    assert loaded.boot().train(spectra).use(spectra).X.tolist() == model.use(spectra).X.tolist()
    assert loaded.classlabels == model.classlabels
    ported.save(loaded, tmp_path / "again.json")
    assert (tmp_path / "again.json").read_bytes() == path.read_bytes()


def test_a_file_of_version_1_opens(spectra, request):
    loaded = ported.load(request.path.parent / "blocks_version1.json")
    retrained = loaded.boot().train(spectra)
    np.testing.assert_allclose(loaded.use(spectra).X, retrained.use(spectra).X)


def test_predict_takes_raw_spectra_in_any_column_order(spectra, spectra_file, tmp_path, cli):
    model, path = saved([bag(), ir.decider(0.9)], spectra, tmp_path)
    decided = model.use(spectra)
    expected = [decided.classlabels[c] if c >= 0 else "" for c in decided.classes]
    assert "" in expected
    ported.read_table(spectra_file).iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    for data in (spectra_file, tmp_path / "new.csv"):
        status, output, _ = cli("predict", path, data)
        assert status == 0
        assert pd.read_csv(io.StringIO(output), na_filter=False)["Class"].tolist() == expected


def test_show_lists_the_steps_and_exports_no_function(spectra, tmp_path, cli):
    _, path = saved([ir.clssr_tree()], spectra, tmp_path)
    assert "pre_bc_rubber(flag_trim=1)" in cli("show", path)[1]
    assert "<=" in cli("show", path, "--format", "rules")[1]
    assert cli("show", path, "--format", "json")[1] == path.read_text("utf-8")
    assert "preprocessing" in cli("show", path, "--format", "matlab")[2]
    _, path = saved([bag()], spectra, tmp_path)
    assert "Member 3" in cli("show", path)[1]
    assert "3 trees" in cli("show", path, "--format", "svg")[2]


@pytest.mark.parametrize(
    ("steps", "cause"),
    [([], "does not end in a classifier"), ([pca_tree(), ir.cascade_gragdecider()], "per group")],
)
def test_predict_says_what_is_no_classifier_of_rows(
    spectra, spectra_file, tmp_path, cli, steps, cause
):
    assert cause in cli("predict", saved(steps, spectra, tmp_path)[1], spectra_file)[2]


def test_what_holds_code_is_refused_by_name(spectra, tmp_path):
    class pre_mine(ir.pre_std):
        pass

    for step, name in [(SVC(), "SVC"), (pre_mine(), "pre_mine")]:
        with pytest.raises(InputError, match=f"{name} cannot be saved"):
            saved([step], spectra, tmp_path)
    with pytest.raises(InputError, match="not trained"):
        ported.save(pca_tree(), tmp_path / "model.json")
    assert not list(tmp_path.iterdir())


def places(value, path=()):
    """Yield the path of every field, and of each list's first entry, outside the trees."""
    yield path
    if isinstance(value, dict) and path[-1:] != ("tree",):
        for key in value:
            yield from places(value[key], (*path, key))
    elif isinstance(value, list):
        for at in range(len(value) if path[-1] == "blocks" else min(len(value), 1)):
            yield from places(value[at], (*path, at))


def test_a_damaged_file_is_refused_or_still_predicts(spectra, tmp_path):
    sampler = ir.sgs_randsub(0.5, no_reps=1, randomseed=1)
    _, path = saved([ir.aggr_bag(pca_tree(), sampler)], spectra, tmp_path)
    sound, refusals = json.loads(path.read_bytes()), 0
    faults = [None, -1, 10**400, "read_irdata", [], [[1, "a"]], {}, {"block": "decider"}]
    for turn, (*parents, key) in enumerate(list(places(sound))[1:]):
        for fault in faults[turn % 4 :: 4]:
            damaged = entry = copy.deepcopy(sound)
            for parent in parents:
                entry = entry[parent]
            entry[key] = fault
            path.write_text(json.dumps(damaged), "utf-8")
            try:
                assert len(load_model(path).predict(spectra.X).labels) == spectra.no
            except InputError:
                refusals += 1
    assert refusals > 200


def test_a_newer_file_asks_for_a_newer_release(spectra, tmp_path):
    _, path = saved([], spectra, tmp_path)
    path.write_text(json.dumps(json.loads(path.read_bytes()) | {"version": 2}), "utf-8")
    with pytest.raises(InputError, match="upgrade"):
        ported.load(path)


def test_a_cascade_in_a_pipeline_gives_raters_counts(spectra):
    folds = ir.sgs_crossval(no_reps=3, flag_group=1, randomseed=2)
    pairs = [(train - 1, test - 1) for train, test in folds.get_obsidxs(spectra)]
    frame = pd.DataFrame(spectra.X, columns=[f"{each:g}" for each in spectra.fea_x])
    names = np.array(spectra.classlabels)[spectra.classes]
    pipeline = make_pipeline(IRootLabStep(preparation()), IRootLabStep(pca_tree()))
    found = pd.crosstab(names, cross_val_predict(pipeline, frame, names, cv=pairs))
    log = ir.rater(ir.block_cascade([preparation(), pca_tree()]), folds).use(spectra)
    assert found.to_numpy().tolist() == log.get_C(None, 0, 1)[:, 1:].tolist()
    assert is_classifier(pipeline) and not hasattr(pipeline[0], "predict")
    assert pipeline[0].fit(frame).get_feature_names_out()[0] == "1680"


def test_a_step_orders_a_bags_probabilities_by_its_own_classes(spectra):
    y = np.array([2, 10, 1])[spectra.classes]  # As text, 10 sorts before 2.
    step = IRootLabStep(ir.aggr_bag(ir.clssr_tree(), ir.sgs_randsub(1, no_reps=1))).fit(
        spectra.X, y
    )
    assert (step.classes_[step.predict_proba(spectra.X).argmax(axis=1)] == y).mean() > 0.9
    assert step.score(spectra.X, y) > 0.9


@pytest.mark.parametrize(
    "step", [ir.pre_meanc(), ir.clssr_tree()], ids=["transformer", "classifier"]
)
def test_a_step_passes_scikit_learns_checks(step):
    check_estimator(IRootLabStep(step), on_skip=None)


def test_score_takes_a_cascade(spectra, spectra_file, tmp_path, cli):
    model, path = saved([pca_tree(), ir.decider()], spectra, tmp_path)
    status, output, _ = cli("score", path, spectra_file, "--class-level", 1, "--json")
    assert status == 0
    assert json.loads(output)["accuracy"] == (model.use(spectra).classes == spectra.classes).mean()
