"""IRootLab's blocks as users call them. The fixtures check their numbers against the original."""

import pickle
import subprocess
import sys

import numpy as np
import pytest
from scipy.io import loadmat, savemat
from scipy.signal import savgol_filter
from scipy.spatial import ConvexHull
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.feature_selection import SelectKBest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from sklearn.svm import SVC

from ported import InputError, irootlab as ir


def trained(step, data):
    return step.boot().train(data)


def test_a_subset_renumbers_its_classes():
    data = ir.irdata(np.arange(6.0), [0, 0, 1, 1, 2, 2], list("abc"))
    part = data.map_rows(range(3, 7))
    assert (part.classes.tolist(), part.classlabels) == ([0, 0, 1, 1], ["b", "c"])
    assert trained(ir.clssr_tree("fsgt_fisher"), part).nodes[0].threshold == 3.5


def test_a_subset_without_labels_remembers_its_old_numbers():
    data = ir.irdata(np.arange(4.0), [0, 1, 2, 2])
    assert data.map_rows([2, 3]).classlabels == ["1", "2"]
    assert data.map_rows([1, 2]).classlabels is None


def test_a_mask_selects_rows():
    data = ir.irdata([[1], [2], [3]], [0, 1, 1], list("ab"))
    assert data.map_rows(np.ones(3, bool)).X.tolist() == [[1], [2], [3]]
    assert data.map_rows([False, True, False]).X.tolist() == [[2]]
    assert data.map_rows(np.zeros(3, bool)).no == 0
    assert data.map_rows(None).no == 0
    with pytest.raises(InputError, match="from 1 to 3"):
        data.map_rows([True, False, False, True])


@pytest.mark.parametrize(
    ("map", "rows"),
    [
        ([np.array([[1, 2]]), np.array([[3], [4]])], [[1, 2], [3, 4]]),
        ([[1, 2], 3], [[1, 2], [3]]),
        ([[4, [1, 2]], [range(2, 4), []]], [[[4], [1, 2]], [[2, 3], []]]),
        ([3, 1], [[3, 1]]),
        ([], []),
    ],
)
def test_split_map_takes_matlabs_shapes(map, rows):
    def values(parts):
        return [values(p) if isinstance(p, list) else p.X.ravel().tolist() for p in parts]

    assert values(ir.irdata([1, 2, 3, 4]).split_map(map)) == rows


def test_cell_arrays_may_come_from_loadmat(tmp_path):
    savemat(tmp_path / "labels.mat", {"labels": np.array(["Normal", "", "T|2"], object)})
    labels = loadmat(tmp_path / "labels.mat")["labels"]
    assert ir.irdata(classlabels=labels).classlabels == ["Normal", "", "T|2"]


@pytest.mark.parametrize(
    ("kind", "wrong", "right"),
    [
        (ir.clssr_tree, "no_level_max", "no_levels_max"),
        (ir.decider, "decision_threshold", "decisionthreshold"),
        (ir.sgs_crossval, "flag_groups", "flag_group"),
        (ir.rater, "clsr", "clssr"),
        (ir.irdata, "groupcode", "groupcodes"),
    ],
)
def test_a_misspelt_setting_is_refused(kind, wrong, right):
    with pytest.raises(InputError, match=f"did you mean '{right}'"):
        setattr(kind(), wrong, 2)
    with pytest.raises(InputError, match=f"did you mean '{right}'"):
        kind(**{wrong: 2})


def test_a_name_that_is_not_ported_points_to_the_adapter():
    with pytest.raises(ImportError, match=r"clssr_d is not ported.*sklearn_block"):
        from ported.irootlab import clssr_d  # noqa: F401
    with pytest.raises(AttributeError, match=r"gridsearch is not ported.*sklearn_block"):
        ir.gridsearch()
    assert not hasattr(ir, "clssr_d") and getattr(ir, "__wrapped__", None) is None


def test_a_submodule_is_not_taken_for_a_name_that_is_not_ported():
    code = "from ported.irootlab import block_model"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_blocks_and_data_are_values(spectra):
    before = pickle.dumps(spectra)
    cascade = ir.block_cascade([ir.pre_std(), ir.fcon_pca(2), ir.clssr_tree()])
    fitted = trained(cascade, spectra)
    fitted.blocks[1].no_factors = 3
    assert (cascade.blocks[1].no_factors, cascade.blocks[1].L) == (2, None)
    assert fitted.boot().blocks[0].means is None and fitted.blocks[0].means is not None
    for result in (ir.data_select_hierarchy(spectra), ir.block_cascade().boot().use(spectra)):
        result.X[:], result.classes[:], result.fea_x[:], result.groupcodes[0] = 0, 0, 0, "changed"
    assert pickle.dumps(spectra) == before
    assert (pickle.loads(pickle.dumps(fitted)).use(spectra).X == fitted.use(spectra).X).all()


def test_training_a_bag_again_adds_members(spectra):
    once = trained(ir.aggr_bag(ir.clssr_tree(), ir.sgs_randsub(no_reps=3)), spectra)
    assert [len(bag.blocks) for bag in (once.train(spectra), once, once.boot())] == [6, 3, 0]


def test_one_spectrum_may_be_a_vector(spectra):
    one = ir.irdata(spectra.X[0], fea_x=spectra.fea_x)
    for step in (ir.pre_bc_rubber(), trained(ir.pre_std(), spectra)):
        assert step.use(one).X.tolist() == step.use(spectra).X[:1].tolist()


def test_the_rubber_band_is_the_lower_hull_in_every_chunk():
    X = np.asfortranarray(np.random.default_rng(0).normal(size=(12_000, 50)).cumsum(axis=1))
    found = ir.pre_bc_rubber(flag_trim=0).use(ir.irdata(X)).X
    for row in (0, 5_000, 11_999):
        hull = ConvexHull(np.column_stack([np.arange(50), X[row]]))
        corners = np.unique(hull.simplices[hull.equations[:, 1] < 0])
        assert not found[row, corners].any()
        baseline = np.interp(np.arange(50), corners, X[row, corners])
        np.testing.assert_allclose(found[row], X[row] - baseline, atol=1e-12)
    X[11_000, 6] = -np.inf
    with pytest.raises(InputError, match=r"row 11001 .* column 7"):
        ir.pre_bc_rubber().use(ir.irdata(X))


@pytest.mark.parametrize(("order", "porder", "ncoeff"), [(1, 1, 3), (2, 4, 21), (1, 3, 39)])
def test_derivatives_are_scipys(spectra, order, porder, ncoeff):
    half = ncoeff // 2
    expected = savgol_filter(spectra.X, ncoeff, porder, order)[:, half:-half]
    found = ir.pre_diff_sg(order, porder, ncoeff).use(spectra)
    np.testing.assert_allclose(found.X, expected, atol=1e-10)
    assert found.fea_x.tolist() == spectra.fea_x[half:-half].tolist()


@pytest.mark.parametrize("shape", [(8, 40), (60, 40), (70, 120)])
def test_loadings_are_scikit_learns_up_to_sign(shape):
    part = ir.irdata(np.random.default_rng(0).random(shape))
    L = trained(ir.fcon_pca(3), part).L
    np.testing.assert_allclose(np.abs(PCA(3).fit(part.X).components_ @ L), np.eye(3), atol=1e-9)


def test_seeded_draws_repeat_matlabs_published_permutation_and_disturb_nothing():
    np.random.seed(1)
    sampler = ir.sgs_randsub(bites=1, no_reps=1, randomseed=42)
    [[rows]] = sampler.get_obsidxs(ir.irdata(np.zeros((15, 1))))
    assert rows.tolist() == [11, 7, 6, 5, 15, 14, 1, 4, 9, 10, 3, 13, 8, 2, 12]
    assert np.random.random() == np.random.RandomState(1).random()


def test_a_seed_below_1_draws_afresh(spectra):
    sampler = ir.sgs_randsub(no_reps=1, randomseed=-1)
    assert (sampler.get_obsidxs(spectra)[0][0] != sampler.get_obsidxs(spectra)[0][0]).any()


def test_a_count_of_folds_is_not_taken_for_a_flag():
    with pytest.raises(TypeError, match="positional"):
        ir.sgs_crossval(5)


def test_a_log_gives_chosen_slots():
    def decided(*classes):
        return ir.irdata(np.ones((len(classes), 1)), classes, ["a", "b"])

    empty = ir.estlog_classxclass(["a", "b"], ["a", "b"]).allocate(3)
    log = empty.record({"est": decided(0, -1), "ds_test": decided(0, 0)})
    log = log.record({"est": decided(0, 1), "ds_test": decided(1, 1)})
    assert log.get_C().shape == (2, 3, 2) and not empty.hits.any()
    assert log.get_C(2, 0, 1).tolist() == [[0, 0, 0], [0, 1, 1]]
    assert log.get_C([1], 1)[:, :, 0].tolist() == [[50, 100, 0], [0, 0, 0]]
    assert log.copy(ratemode=1, idx_rate=2).get_rates().tolist() == [0, 50]


@pytest.mark.parametrize("estimator", [LinearDiscriminantAnalysis(), SVC()])
def test_a_scikit_learn_classifier_is_rated_as_scikit_learn_does(spectra, estimator):
    folds = ir.sgs_crossval(no_reps=3, flag_group=1, randomseed=5)
    pairs = [(train - 1, test - 1) for train, test in folds.get_obsidxs(spectra)]
    predicted = cross_val_predict(estimator, spectra.X, spectra.classes, cv=pairs)
    expected = np.zeros((3, 4), int)
    np.add.at(expected, (spectra.classes, predicted + 1), 1)
    assert ir.rater(estimator, folds).use(spectra).get_C(None, 0, 1).tolist() == expected.tolist()
    assert not hasattr(estimator, "classes_")


def test_scikit_learn_transformers_keep_wavenumbers_where_they_can(spectra):
    before = spectra.X.copy()
    chosen = trained(ir.block_cascade([StandardScaler(copy=False), SelectKBest(k=4)]), spectra)
    kept = SelectKBest(k=4).fit(spectra.X, spectra.classes).get_support()
    assert chosen.use(spectra).fea_x.tolist() == spectra.fea_x[kept].tolist()
    assert (before == spectra.X).all()
    assert (
        trained(ir.sklearn_block(FunctionTransformer(np.abs)), spectra).use(spectra).fea_x[0]
        == 1800
    )
    assert trained(ir.sklearn_block(PCA()), spectra).use(spectra).fea_x[0] == 1
    scores = ir.sklearn_block(LinearDiscriminantAnalysis(), flag_transform=1)
    assert trained(scores, spectra).use(spectra).fea_x.tolist() == [1, 2]


def test_a_users_own_blocks_work_in_a_cascade(spectra):
    class pre_quantile(ir.block):
        share: float = 0.5

        def do_train(self, data):
            self.levels = np.quantile(data.X, self.share, axis=0)

        def do_use(self, data):
            return data.copy(X=data.X - self.levels)

    class Doubling:
        def boot(self):
            return self

        def train(self, data):
            return self

        def use(self, data):
            return data.copy(X=2 * data.X)

    mine = pre_quantile(share=0)
    found = trained(ir.block_cascade([Doubling(), mine]), spectra).use(spectra).X
    assert (found == 2 * (spectra.X - spectra.X.min(axis=0))).all()
    assert not hasattr(mine, "levels")


class InPlace:
    def boot(self):
        return self

    def train(self, data):
        self.model, self.classlabels = GaussianNB().fit(data.X, data.classes), data.classlabels
        return self

    def use(self, data):
        return data.copy(X=self.model.predict_proba(data.X))


class HoldsAModel(ir.block):
    model: object = None
    use = InPlace.use

    def do_train(self, data):
        self.model.fit(data.X, data.classes)
        self.classlabels = data.classlabels


@pytest.mark.parametrize(
    "mold", [InPlace(), ir.block_cascade([InPlace()]), HoldsAModel(GaussianNB())]
)
def test_members_that_learn_in_place_stay_apart_in_a_bag(spectra, mold):
    sampler = ir.sgs_randsub(0.5, no_reps=3, flag_perclass=1, randomseed=1)
    opinions = [
        GaussianNB().fit(spectra.X[rows - 1], spectra.classes[rows - 1]).predict_proba(spectra.X)
        for (rows,) in sampler.get_obsidxs(spectra)
    ]
    found = trained(ir.aggr_bag(mold, sampler), spectra).use(spectra).X
    np.testing.assert_allclose(found, np.mean(opinions, axis=0))


def test_views_name_wavenumbers_and_components(spectra):
    steps = [ir.fsel([1100, 1000], "rx"), ir.pre_std(), ir.clssr_tree()]
    tree = trained(ir.block_cascade(steps), spectra).blocks[-1]
    assert [column.name for column in tree.to_model().columns][:2] == ["1100", "1080"]
    tree = trained(ir.block_cascade([ir.fcon_pca(2), ir.clssr_tree()]), spectra).blocks[-1]
    assert "PC1 <=" in repr(tree)


def test_the_picture_of_means_marks_the_tested_wavenumbers(spectra):
    tree = trained(ir.clssr_tree(no_levels_max=3), spectra)
    tested = {spectra.fea_x[node.feaidx - 1] for node in tree.nodes if node.feaidx}
    [axes] = ir.plot_means(spectra, tree).axes
    assert {float(text.get_text()) for text in axes.texts} == tested
    assert {line.get_xdata()[0] for line in axes.lines[3:]} == tested
    np.testing.assert_allclose(axes.lines[1].get_ydata(), spectra.X[spectra.classes == 1].mean(0))
    assert axes.get_xlim() == (1800, 1020)
    with pytest.raises(InputError, match="no wavenumber"):
        ir.plot_means(spectra, trained(ir.block_cascade([ir.fcon_pca(), tree]), spectra))


def test_the_picture_of_a_log_shows_refusals_last():
    log = ir.estlog_classxclass(["a", "b"], ["a", "b"]).allocate(1)
    est, truth = (ir.irdata([1, 1, 1], classes, ["a", "b"]) for classes in ([0, 0, -1], [0, 0, 1]))
    axes = ir.plot_estlog(log.record({"est": est, "ds_test": truth})).axes[0]
    assert [text.get_text() for text in axes.texts] == ["2", "0", "0", "0", "0", "1"]
    assert axes.get_xticklabels()[-1].get_text() == "(refused)"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda d: ir.block_cascade([ir.pre_std()]).train(d), "booted"),
        (lambda d: ir.block_cascade([ir.pre_std]).boot(), r"write pre_std\(\)"),
        (lambda d: ir.block_cascade(["pre_std"]).boot(), "must be a block"),
        (lambda d: trained(ir.pre_std(), d).use(d.select_features([1])), "trained on 40"),
        (lambda d: trained(ir.fcon_pca(), d.copy(X=d.X * np.nan)), "NaN"),
        (lambda d: trained(ir.fcon_pca(), d.map_rows([1])), "shape"),
        (lambda d: ir.fsel([1, 2, 3], "ri").use(d), "pair"),
        (lambda d: ir.fsel([1500], "x").use(ir.irdata(d.X)), "no fea_x"),
        (lambda d: ir.fsel([1]).use(d.copy(fea_x=[1, 2])), "2 entries for the 40 columns"),
        (lambda d: ir.fsel([1500, -np.inf], "rx").use(d), "nearest"),
        (lambda d: ir.pre_bc_rubber().use(ir.irdata([[np.inf, 1, 2]])), "no baseline"),
        (lambda d: ir.pre_norm_std().use(d.copy(X=d.X * 0)), "constant"),
        (lambda d: trained(ir.sklearn_block(SVC()), ir.irdata(d.X)), "needs classes"),
        (lambda d: ir.pre_norm("2").use(d), "letters"),
        (lambda d: ir.pre_diff_sg(order=2, porder=1).use(d), "porder"),
        (lambda d: ir.sgs_crossval(randomseed=0.5).get_obsidxs(d), "randomseed"),
        (lambda d: ir.sgs_randsub([0.8, 0.3]).get_obsidxs(d), "at most 1"),
        (lambda d: ir.rater().use(d), "clssr_d"),
        (lambda d: ir.rater(ir.clssr_tree(), ir.sgs_randsub(0.5)).use(d), "2 bites"),
        (lambda d: ir.rater(ir.clssr_tree(), ir.sgs_randsub()).use([d, d]), "without an sgs"),
        (lambda d: ir.rater(ir.pre_std()).use(d), "classifier"),
        (lambda d: ir.rater(LinearRegression()).use(d), "neither classifies"),
        (lambda d: trained(ir.aggr_bag(ir.clssr_tree()), d), "sgs must be"),
        (lambda d: trained(ir.aggr_bag(ir.pre_std(), ir.sgs_randsub()), d), "classifier"),
        (lambda d: ir.estlog_classxclass().record({"est": d, "ds_test": d}), "allocate"),
        (lambda d: ir.estlog_classxclass().allocate(1).get_C(None, 0, 3), "flag_perc 1"),
    ],
)
def test_bad_input_names_its_cause(spectra, call, cause):
    with pytest.raises(InputError, match=cause):
        call(spectra)


def test_levels_of_labels_that_were_assigned_after_an_earlier_choice():
    data = ir.data_select_hierarchy(ir.irdata(np.eye(2), [0, 1], ["a|x", "b|x"]), 1)
    data.classlabels = ["p|q", "r|s"]
    assert ir.data_select_hierarchy(data, 2).classlabels == ["q", "s"]


def test_a_log_without_labels_refuses_a_record():
    data = ir.irdata(np.eye(2), [0, 1], ["a", "b"])
    with pytest.raises(InputError, match="allocated"):
        ir.estlog_classxclass(None, None).record({"est": data, "ds_test": data})
