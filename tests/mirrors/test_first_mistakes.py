"""The refusals that a newcomer from R or MATLAB meets first say what to do."""

import pytest

import ported.irootlab as ir
from ported import InputError, views
from ported.imbtree import ImbTreeEntropy
from ported.verify import record


def test_a_target_of_text_as_pandas_reads_it(iris):
    with pytest.raises(InputError, match=r'astype\("category"\)'):
        ImbTreeEntropy("Species", iris.columns[:4], iris.astype({"Species": str}))


def test_classes_that_count_from_1():
    data = ir.irdata([[1.0], [2.0]], [1, 2], ["a", "b"])
    with pytest.raises(InputError, match="count from 0"):
        ir.clssr_tree().boot().train(data).use(data)


@pytest.mark.parametrize("name", ["dataio_mat", "dataio_txt_pir"])
def test_irootlabs_loaders(name):
    with pytest.raises(AttributeError, match=r"not ported from IRootLab\. read_irdata\(path\)"):
        getattr(ir, name)


def test_recording_a_function_of_ones_own(tmp_path):
    (tmp_path / "cases.yaml").write_text("cases: [{args: [1]}]")
    with pytest.raises(InputError, match="ported compare"):
        record(tmp_path / "cases.yaml", tmp_path / "recorded.yaml")


def test_a_plot_of_no_values():
    with pytest.raises(InputError, match="values"):
        views.plot_tuning("depth", [], "accuracy", [], [], [])
