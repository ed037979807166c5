"""Trees in the files of R and MATLAB, laid out here with no code of the originals."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

import ported
from ported.imbtree import PredictTree
from ported.irootlab import irdata

R_CODE = r"""
method <- compiler::cmpfun(function() stop("a method was run"))
node <- function(name, count, class, p, feature = NULL, ..., hash = TRUE) {
  self <- list2env(list(Count = count, Class = class, Probability = p), new.env(hash = hash))
  private <- list2env(list(p_name = name, p_children = list(...)))
  self$.__enclos_env__ <- list2env(list(self = self, private = private))
  self$feature <- feature
  self$value <- 99
  self$Get <- `environment<-`(method, self$.__enclos_env__)
  makeActiveBinding("name", method, self)
  structure(self, class = c("Node", "R6"))
}
rooted <- function(root, features) {
  structure(root, Y_levels = c("oak", "elm"), Required_features = features, Learning_type = "Renyi")
}
tree <- node("Root", 10L, "oak", c(0.6, 0.4), NULL,
  node("dose <= 2.5", 4, "oak", c(1, 0), "dose", hash = FALSE),
  node("dose >  2.5", 6, "elm", c(1, 2) / 3, "dose",
    node("soil = (NA.,sand)", 2, factor("elm"), c(0, 1), "soil"),
    node("soil = (clay)", 4, "elm", c(0.5, 0.5), "soil")))
tree$Decision <- 1
tree <- rooted(tree, list(dose = NULL, soil = c("clay", "sand", NA)))
lone <- rooted(node("Root", 3, "elm", c(0, 1)), list())
saveRDS(tree, "tree.rds")
saveRDS(tree, "ascii.rds", ascii = TRUE)
fits <- list(lone = lone)
d <- data.frame(x = 1:2)
save(tree, fits, d, file = "workspace.RData")
saveRDS(d, "table.rds")
tree$Count <- 11
saveRDS(tree, "edited.rds")
tree$.__enclos_env__$private$p_children[[1]] <- tree
saveRDS(tree, "circle.rds")
"""
EMPTY = np.zeros((0, 0))
NODES = [
    (2, 0.1 + 0.2, 0, 2, 3, [3, 1]),
    (EMPTY, 0, 1, EMPTY, EMPTY, [2, 0]),
    (EMPTY, 0, 1, EMPTY, EMPTY, [1, 1]),
]
FIELDS = ["feaidx", "threshold", "flag_leaf", "idx_left", "idx_right", "occur0"]


@pytest.fixture(scope="module")
def folder(saved_by_r):
    return saved_by_r(R_CODE)


@pytest.mark.parametrize(
    "where", [("tree.rds",), ("ascii.rds",), ("workspace.RData", "tree")], ids=str
)
def test_an_r_tree_routes_by_its_nodes_names(folder, where):
    tree = ported.load(folder / where[0], *where[1:])
    new = pd.DataFrame({"dose": [2.5, 3, 3, 3], "soil": ["sand", "sand", "clay", "<NA>"]})
    # R sends the NA level right, wherever it is listed; a leaf's class is the saved one.
    assert PredictTree(tree, new).to_dict("list") == {
        "oak": [1, 0, 0.5, 0.5],
        "elm": [0, 1, 0.5, 0.5],
        "Class": ["oak", "elm", "elm", "elm"],
    }
    assert (tree.Count, tree.Decision, tree.children[1].name) == (10, 1, "dose >  2.5")


def test_a_lone_root_in_a_list_can_be_saved_again(folder, tmp_path):
    ported.save(ported.load(folder / "workspace.RData", "fits$lone"), tmp_path / "lone.json")
    found = PredictTree(ported.load(tmp_path / "lone.json"), pd.DataFrame({"x": [1]}))
    assert list(found["Class"]) == ["elm"]


def test_the_commands_take_saved_trees(folder, cli, tmp_path):
    (tmp_path / "new.csv").write_text("dose,soil\n1,clay\n3,sand\n")
    assert "dose <= 2.5" in cli("show", folder / "workspace.RData", "--variable", "tree")[1]
    assert cli("show", folder / "tree.rds", "-f", "json", "-o", folder / "tree.rds")[0] == 2
    status, output, _ = cli("predict", f"{folder / 'workspace.RData'}:tree", tmp_path / "new.csv")
    assert status == 0 and ["oak" in line for line in output.splitlines()[1:]] == [True, False]


@pytest.mark.parametrize(
    ("name", "variable", "cause"),
    [
        ("workspace.RData", None, r"several trees; set variable to one of 'tree', 'fits\$lone'"),
        ("workspace.RData", "d", "no tree 'd'"),
        ("table.rds", None, "no tree of ImbTreeEntropy"),
        ("edited.rds", None, "not the sum of its children's"),
        ("circle.rds", None, "a node has two parents"),
    ],
)
def test_faults_in_r_files_are_named(folder, name, variable, cause):
    with pytest.raises(ported.InputError, match=cause):
        ported.load(folder / name, variable)


def properties(nodes=NODES):
    rows = [tuple(np.array(each, float, ndmin=2) for each in node) for node in nodes]
    return {
        "nodes": np.array([rows], [(name, object) for name in FIELDS]),
        "classlabels": np.array([[np.array(["oak"]), np.array(["elm"])]], object),
        "nf": np.array([[2.0]]),
        "no_levels_max": np.array([[np.inf]]),
    }


def assert_is_the_matlab_tree(tree):
    result = tree.use(irdata([[9, 0.1 + 0.2], [0, 0.31]]))
    assert (result.X.tolist(), list(result.classlabels)) == ([[1, 0], [0.5, 0.5]], ["oak", "elm"])
    assert tree.no_levels_max == np.inf


@pytest.mark.parametrize("version", ["v7", "v7.3"])
def test_a_clssr_tree_object(tmp_path, version):
    matio = pytest.importorskip("matio")
    opaque = matio.utils.matclass.MatlabOpaque
    criterion = opaque({"title": np.array(["t"])}, "fsgt_fisher")
    variables = {"t": opaque(properties() | {"fsgt": criterion}, "clssr_tree"), "X": np.eye(2)}
    matio.save_to_mat(tmp_path / "tree.mat", variables, version=version)
    tree = ported.load(tmp_path / "tree.mat")
    assert_is_the_matlab_tree(tree)
    assert tree.fsgt == "fsgt_fisher"


def test_structs_of_clssr_trees(tmp_path):
    path = tmp_path / "trees.mat"
    savemat(path, {"s": {"tree": properties()}, "lone": properties(NODES[1:2])})
    assert_is_the_matlab_tree(ported.load(path, "s.tree"))
    assert ported.load(path, "lone").use(irdata([[0, 0]])).X.tolist() == [[1, 0]]
    savemat(path, {"t": properties([(3, *NODES[0][1:]), *NODES[1:]])})
    with pytest.raises(ported.InputError, match="tests no feature from 1 to 2"):
        ported.load(path)


@pytest.mark.skipif(not shutil.which("octave"), reason="needs Octave, to save the file")
def test_a_struct_in_octaves_text(tmp_path):
    savemat(tmp_path / "binary.mat", {"t": properties()})
    code = "load binary.mat; save text.mat t"
    subprocess.run(["octave", "--norc", "--eval", code], cwd=tmp_path, check=True)
    assert_is_the_matlab_tree(ported.load(tmp_path / "text.mat"))
