"""The exported functions, run by Octave and R. Doubles pass both ways in binary."""

import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from view_trees import AWKWARD, KINDS, awkward, chain, mixed, probes

from ported import InputError, views
from ported.model.routing import find_leaves
from ported.sklearn import TreeClassifier

# Each script reads X and the texts, and writes each row's class number and probabilities.
OCTAVE = r"""
X = reshape(fread(fopen('X'), Inf, 'double'), [], WIDTH);
texts = @(name) strsplit(fileread(name), '|');
data = X;
if BY_NAME
  [data, names] = deal(struct('extra', X(:, 1)), texts('names'));
  for j = WIDTH:-1:1
    column = X(:, j);
    if exist(sprintf('levels%d', j), 'file')
      levels = [texts(sprintf('levels%d', j)), {'unseen', []}];
      column(isnan(column)) = numel(levels) - 1 - mod(find(isnan(column)), 2);
      column = levels(column + 1);
    end
    data.(names{j}) = column;
  end
end
[label, p] = predict_tree(data);
if isnumeric(label), label = cellstr(num2str(label)); end
[~, number] = ismember(label, texts('classes'));
file = fopen('result', 'w'); fwrite(file, [number, p], 'double'); fclose(file);
"""
R = r"""
options(warn = 2)
source("predict_tree.R")
setdiff <- function(...) stop("the user's own functions must not be called")
X <- matrix(readBin("X", "double", 1e6), ncol = WIDTH)
texts <- function(name) {
  text <- rawToChar(readBin(name, "raw", 1e6))
  Encoding(text) <- "UTF-8"
  strsplit(text, "|", fixed = TRUE)[[1]]
}
data <- X
if (BY_NAME) {
  data <- as.data.frame(X)
  for (j in seq_len(WIDTH)) if (file.exists(paste0("levels", j))) {
    column <- texts(paste0("levels", j))[X[, j] + 1]
    column[is.na(column) & seq_along(column) %% 2] <- "unseen"
    data[[j]] <- if (j %% 2) factor(column) else column
  }
  names(data) <- texts("names")
  data <- data[WIDTH:1]
}
number <- match(as.character(predict_tree(data)), texts("classes"), 0)
writeBin(as.double(cbind(number, predict_tree(data, "prob"))), "result")
"""
LANGUAGES = {
    "Octave": ("PORTED_OCTAVE", "octave-cli", views.matlab_function, "m", OCTAVE),
    "R": ("PORTED_RSCRIPT", "Rscript", views.r_function, "R", R),
}


@pytest.fixture(params=LANGUAGES)
def language(request, tmp_path):
    """Gives the usual script, and a function that runs a script beside a model's export."""
    variable, usual, export, suffix, script = LANGUAGES[request.param]
    if not (program := shutil.which(os.environ.get(variable, usual))):
        pytest.skip(f"{request.param} is not installed: no {usual} on PATH, nor {variable}")

    def run(model, text):
        (tmp_path / f"predict_tree.{suffix}").write_text(export(model), "ascii")
        (tmp_path / f"check.{suffix}").write_text(text)
        done = subprocess.run(
            [program, f"check.{suffix}"], cwd=tmp_path, capture_output=True, text=True, timeout=120
        )
        if done.returncode:
            raise RuntimeError(done.stderr)
        return done.stdout

    return script, run


@pytest.fixture
def exported(language, tmp_path):
    script, run = language

    def predict(model, X):
        texts = {"names": [each.name for each in model.columns], "classes": model.classes}
        texts |= {f"levels{j}": c.levels for j, c in enumerate(model.columns, 1) if c.levels}
        for name, items in texts.items():
            (tmp_path / name).write_bytes("|".join(map(str, items)).encode())
        X.T.tofile(tmp_path / "X")
        text = script.replace("WIDTH", str(X.shape[1]))
        run(model, text.replace("BY_NAME", str(int(not model.by_position))))
        result = np.fromfile(tmp_path / "result").reshape(-1, len(X)).T
        return result[:, 0] - 1, result[:, 1:]

    return predict


def assert_agrees(exported, model, X):
    ends = find_leaves(model.tree, X)
    arrived = model.tree.is_leaf[ends]
    labels, probabilities = exported(model, X)
    assert_array_equal(labels, np.where(arrived, model.labels[ends], -1))
    assert_array_equal(probabilities, model.probabilities[ends] * arrived[:, None])


@pytest.mark.parametrize("kind", KINDS)
def test_thresholds_neighbours_levels_and_missing_values(exported, kind):
    model = mixed(kind)
    X, tree = probes(model), model.tree
    if kind == "ImbTreeEntropy":
        X = X[tree.is_leaf[find_leaves(tree, X)]]
    assert np.isin(np.flatnonzero(tree.is_leaf), find_leaves(tree, X)).mean() > 0.9
    assert set(tree.rules.column) == set(range(-1, len(model.columns)))
    assert_agrees(exported, model, X)


def test_imbtree_refuses_a_missing_number(exported):
    with pytest.raises(RuntimeError, match="row 2 has a missing value in 'n'"):
        exported(chain(2, "ImbTreeEntropy"), np.array([[1], [np.nan]]))


def test_awkward_names_stay_text(exported):
    assert set(awkward().classes) == set(AWKWARD)
    assert_agrees(exported, awkward(), probes(awkward()))


def test_a_chain_5000_deep(exported):
    labels, _ = exported(chain(5000), np.array([[0.0], [1], [2777], [4999], [5000]]))
    assert labels.tolist() == [0, 1, 1, 1, 0]


@pytest.mark.parametrize("y", [[7, 7], [3, 7]])
@pytest.mark.parametrize("rows", [1, 3])
def test_the_smallest_trees_and_inputs(exported, y, rows):
    model = TreeClassifier().fit([[0], [1]], y).to_model()
    assert_agrees(exported, model, np.array([[1.0], [0], [np.nan]])[:rows])


def test_a_single_row_with_levels(exported):
    model = mixed("TreeClassifier")
    assert_agrees(exported, model, probes(model)[-1:])


@pytest.mark.parametrize("export", [views.matlab_function, views.r_function])
@pytest.mark.parametrize("name", ["", "2x", "a b", "x;quit", "function", "if", None])
def test_a_bad_function_name_is_refused(export, name):
    with pytest.raises(InputError, match="cannot name"):
        export(chain(1), name)


# Training's two values, then expressions in R and in Octave. Each is just before and after the cut.
TIMES = {
    "date": (
        ["2024-01-30", "2024-02-02"],
        ['as.Date(c("2024-01-31", "2024-02-01"))', 'factor(c("2024-01-31 23:59", "2024-02-01"))'],
        ["datenum(2024, 1, [31.9; 32])", "{'2024-01-31 23:59'; '2024-02-01'}"],
    ),
    "datetime": (
        ["2024-01-31 13:00", "2024-01-31 14:00"],
        [
            'as.POSIXct("2024-01-31 13:30", "Asia/Tokyo") + 0:1',
            'c("2024-01-31T13:30", "2024-01-31 13:30:00.5")',
        ],
        ["datenum(2024, 1, 31, 13, 30, [0; 1])", "{'2024-01-31T13:30'; '2024-01-31 13:30:00.5'}"],
    ),
    "zoned": (
        ["2024-01-31 13:00Z", "2024-01-31 14:00Z"],
        ['as.POSIXct("2024-01-31 22:30", "Asia/Tokyo") + 0:1'],
        ["{'2024-01-31 13:30'; '2024-01-31 13:31'}"],
    ),
    "time": (
        ["9:00", "10:00"],
        ['as.difftime(c(570, 571), units = "mins")', 'c("9:30", "09:30:01")'],
        ["[34200; 34201]", "{'9:30'; '09:30:01'}"],
    ),
}


def classes_of(language, model, name, columns):
    script, run = language
    if script is R:
        calls = (f'cat(format(predict_tree(list2DF(list("{name}" = {c})))), "")' for c in columns)
        return run(model, "\n".join(['source("predict_tree.R")', *calls])).split()
    calls = (f"X.{name} = {c}; printf('%s ', predict_tree(X){{:}});" for c in columns)
    return run(model, "\n".join(calls)).split()


@pytest.mark.parametrize("kind", TIMES)
def test_dates_and_times_are_taken_as_such(language, kind):
    training, in_r, in_octave = TIMES[kind]
    model = TreeClassifier().fit(pd.DataFrame({"t": training}), ["a", "b"]).to_model()
    columns = in_r if language[0] is R else in_octave
    assert classes_of(language, model, "t", columns) == ["a", "b"] * len(columns)
    with pytest.raises(RuntimeError, match="column 't' must hold"):
        classes_of(language, model, "t", ["'01/02/2024'" if kind == "time" else "19753"])


def test_names_as_readtable_and_read_csv_change_them(language):
    renamed = "petal.width" if language[0] is R else "petalWidth"
    X = pd.DataFrame({"petal width": [1, 3]})
    assert classes_of(language, TreeClassifier().fit(X, ["a", "b"]), renamed, ["3"]) == ["b"]
    X[renamed] = 0
    with pytest.raises(RuntimeError, match="column 'petal width'"):
        classes_of(language, TreeClassifier().fit(X, ["a", "b"]), renamed, ["3"])
