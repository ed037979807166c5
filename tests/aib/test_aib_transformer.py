"""AIBAgglomeration, alone and in a pipeline."""

import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils import estimator_checks

from ported import InputError
from ported.sklearn import AIBAgglomeration

COUNTS = pd.DataFrame({"goal": [2, 1, 0], "team": [1, 0, 0], "none": 0, "vote": [0, 0, 4]})
TOPICS = ["sport", "sport", "politics"]


@estimator_checks.parametrize_with_checks([AIBAgglomeration(2), AIBAgglomeration(0.9)])
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore:X (has|does not have valid) feature names")
@pytest.mark.parametrize(
    "check",
    [
        estimator_checks.check_dataframe_column_names_consistency,
        estimator_checks.check_get_feature_names_out_error,
        estimator_checks.check_set_output_transform_pandas,
        estimator_checks.check_transformer_get_feature_names_out,
        estimator_checks.check_transformer_get_feature_names_out_pandas,
    ],
)
def test_feature_name_checks(check):
    check("AIBAgglomeration", AIBAgglomeration(2))


def test_clusters_are_added_up_and_named():
    aib = AIBAgglomeration(2).set_output(transform="pandas")
    totals = aib.fit_transform(COUNTS, TOPICS)
    assert totals.to_dict("list") == {"vote": [0, 0, 4], "goal+team": [3, 1, 0]}
    assert aib.labels_.tolist() == [1, 1, -1, 0]
    assert aib.information_kept_ == 1


@pytest.mark.parametrize("container", [sparse.csr_matrix, sparse.csc_array])
def test_sparse_counts_stay_sparse_and_give_the_dense_result(container):
    random = np.random.default_rng(0)
    X, y = random.poisson(0.2, (80, 200)), random.integers(4, size=80)
    totals = AIBAgglomeration(9).fit_transform(container(X), y)
    assert sparse.issparse(totals)
    assert np.array_equal(totals.toarray(), AIBAgglomeration(9).fit_transform(X, y))


@pytest.mark.parametrize(("wanted", "made"), [(1, 1), (1.0, 2), (0.5, 2), (100, 3)])
def test_an_integer_is_a_count_and_a_float_a_share(wanted, made):
    assert AIBAgglomeration(wanted).fit(COUNTS, TOPICS).n_clusters_ == made


@pytest.mark.parametrize("wanted", [0, -1, 2.5, "many", None, np.nan, np.inf])
def test_bad_n_clusters(wanted):
    with pytest.raises(InputError, match="n_clusters"):
        AIBAgglomeration(wanted).fit(COUNTS, TOPICS)


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (-COUNTS, TOPICS, "Negative"),
        (0 * COUNTS, TOPICS, "all zero"),
        (COUNTS, [0.1, 0.2, 0.3], "continuous"),
        (COUNTS, TOPICS[:2], "3 rows"),
    ],
)
def test_bad_data(X, y, cause):
    with pytest.raises(InputError, match=cause):
        AIBAgglomeration().fit(X, y)


def test_between_a_vectorizer_and_a_classifier():
    model = make_pipeline(CountVectorizer(), AIBAgglomeration(2), LinearSVC())
    model.fit(["goal goal team", "goal", "vote law vote"], TOPICS)
    assert model.predict(["law law", "team team"]).tolist() == ["politics", "sport"]
    assert set(model[:-1].get_feature_names_out()) == {"goal+team", "vote+law"}


def test_the_example_loses_little_accuracy(capsys):
    example = Path(__file__).parents[2] / "examples" / "compress_vocabulary.py"
    runpy.run_path(str(example), run_name="__main__")
    plain, *compressed = map(float, re.findall(r"accuracy ([\d.]+)%", capsys.readouterr().out))
    assert len(compressed) == 3
    assert min(compressed) > plain - 5 > 75
