"""Trained cascades and bags in files, at the command line, and in a Pipeline."""

import copy
import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV, cross_val_predict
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
        status, output, remarks = cli("predict", path, data)
        assert status == 0 and f"refuses {expected.count('')} of 60" in remarks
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


@pytest.mark.parametrize("layout", ["pir", "basic"])
@pytest.mark.parametrize("untrained", [pca_tree(), ir.clssr_tree()], ids=["cascade", "tree"])
def test_score_reads_the_training_file_at_the_models_class_level(
    spectra_file, tmp_path, cli, untrained, layout
):
    path, raw = spectra_file, ir.read_irdata(spectra_file)
    if layout == "basic":
        rows = pd.DataFrame(raw.X).assign(label=np.array(raw.classlabels)[raw.classes])
        rows.to_csv(path := tmp_path / "basic.txt", sep="\t", header=False, index=False)
    data = ir.data_select_hierarchy(ir.data_select_hierarchy(ir.read_irdata(path), [2, 1]), 2)
    model = untrained.boot().train(data)
    ported.save(model, tmp_path / "model.json")
    target = ["--target", "Class"] * (layout == "basic" and isinstance(model, ir.clssr_tree))
    status, output, errors = cli("score", tmp_path / "model.json", path, *target, "--json")
    assert status == 0, errors
    right = ir.decider().use(model.use(data)).classes == data.classes
    assert json.loads(output)["accuracy"] == right.mean()


def test_a_column_of_nan_that_is_left_out_later_is_saved(spectra, tmp_path):
    spectra.X[0, 0] = np.nan
    model = ir.block_cascade([ir.pre_std(), ir.fsel(1, flag_complement=1)]).boot().train(spectra)
    ported.save(model, tmp_path / "model.json")
    assert (ported.load(tmp_path / "model.json").use(spectra).X == model.use(spectra).X).all()


def test_a_step_names_what_scikit_learns_steps_give(spectra):
    y = spectra.classes * 1.0  # As MATLAB stores classes.
    step = IRootLabStep(ir.block_cascade([ir.pre_std(), SelectKBest(k=3)]), spectra.fea_x)
    names = [f"{w:g}" for w in spectra.fea_x[SelectKBest(k=3).fit(spectra.X, y).get_support()]]
    assert step.fit(spectra.X, y).get_feature_names_out().tolist() == names
    frame = clone(step).set_output(transform="pandas").fit_transform(spectra.X, y)
    assert frame.columns.tolist() == names


def test_a_frame_without_names_has_no_wavenumbers(spectra):
    with pytest.raises(InputError, match="no fea_x"):
        IRootLabStep(ir.fsel([1700, 1500], "rx")).fit(pd.DataFrame(spectra.X))


def test_a_search_reaches_the_settings_within_a_cascade(spectra):
    cascade = ir.block_cascade([ir.fcon_pca(), SVC(gamma=1)])
    grid = {"block__blocks__0__no_factors": [1, 4], "block__blocks__1__C": [0.1, 100]}
    search = GridSearchCV(IRootLabStep(cascade), grid, cv=3).fit(spectra.X, spectra.classes)
    steps = make_pipeline(PCA(svd_solver="full"), SVC(gamma=1))
    grid = {"pca__n_components": [1, 4], "svc__C": [0.1, 100]}
    expected = GridSearchCV(steps, grid, cv=3).fit(spectra.X, spectra.classes)
    assert search.cv_results_["mean_test_score"] == pytest.approx(
        expected.cv_results_["mean_test_score"]
    )
    IRootLabStep(cascade).set_params(block__blocks__0__no_factors=2, block__blocks__1__C=2)
    assert (cascade.blocks[0].no_factors, cascade.blocks[1].C) == (10, 1)
    with pytest.raises(InputError, match="did you mean 'no_factors'"):
        IRootLabStep(cascade).set_params(block__blocks__0__no_factor=2)
