"""IRootLab's files as tables: class levels, and cross-validation by patient."""

import json

import numpy as np
from scipy.io import savemat

from ported import irootlab as ir, read_table
from ported.workflow import assign_roles, cross_validate


def test_a_class_level_is_chosen_and_groups_are_reported(spectra_file, cli):
    words = "fit", spectra_file, "--like", "clssr_tree", "--cv", 3
    status, output, _ = cli(*words, "--class-level", 1, "--json")
    report = json.loads(output)["cross_validation"]
    assert (status, report["classes"]) == (0, ["Healthy", "Inflamed", "Tumour"])
    assert np.sum(report["per_group"]["confusion"], axis=1).tolist() == [5, 5, 5]
    assert "no level 3" in cli(*words, "--class-level", 3)[2]
    assert "whole number" in cli(*words, "--class-level", "x")[2]


def test_the_report_per_group_is_raters(spectra, spectra_file):
    sampler, folds = ir.sgs_crossval(no_reps=4, flag_group=1, randomseed=9), np.empty(60, int)
    for fold, (_, held_out) in enumerate(sampler.get_obsidxs(spectra)):
        folds[held_out - 1] = fold
    rater = ir.rater(ir.clssr_tree(), sampler, ir.cascade_gragdecider(), ir.grag_classes_first())
    roles = assign_roles(read_table(spectra_file, class_level=1), group="groupcodes")
    found = cross_validate(roles, "clssr_tree", folds=folds).per_group
    assert found.confusion.tolist() == rater.use(spectra).get_C(None, 0, 1)[:, 1:].tolist()


def test_groups_of_mixed_classes_get_no_report(iris):
    roles = assign_roles(iris.assign(site=np.arange(150) % 5), "Species", group="site")
    validation = cross_validate(roles)
    assert validation.per_group is None
    assert "several classes" in validation.text()


def test_a_whole_file_keeps_its_class_numbers_and_its_folds_do_not(tmp_path, cli):
    path, labels = tmp_path / "unused.mat", np.array(["unused", "b", "c", "also unused"], object)
    X, classes = np.r_[0:6, 20:26][:, None] * 1.0, np.repeat([1, 2], 6)
    savemat(path, {"DATA": {"X": X, "classes": classes, "classlabels": labels}})
    words = "fit", path, "--like", "clssr_tree", "--criterion", "fsgt_fisher", "--cv", 2
    output = cli(*words)[1]
    assert (
        ir.clssr_tree("fsgt_fisher").boot().train(ir.read_irdata(path)).get_treedescription()
        in output
    )
    assert "Accuracy: 1.0000" in output
