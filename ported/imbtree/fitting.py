"""`ImbTreeEntropy`: growing, tuning and pruning a tree."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ported._base.checks import Array
from ported._base.errors import InputError
from ported._base.text import label_text
from ported.criteria.context import side_columns
from ported.imbtree.arguments import DEFAULT_PARAMETER, named_columns, r_rows, score_of
from ported.imbtree.best_split import root_measure
from ported.imbtree.nodes import TreeNode
from ported.imbtree.problem import Problem
from ported.imbtree.pruners import ComplexityTest, pruner_of
from ported.imbtree.registered import LEARNER
from ported.imbtree.splitter import NOTES, RatioSplitter
from ported.imbtree.tuning import tuned_labels
from ported.learning.training import Training
from ported.model.arrays import Tree
from ported.model.model import Model
from ported.tree.frontier import Frontier
from ported.tree.growth import grow, is_mixed
from ported.tree.hooks import Hooks
from ported.tree.splits import Splitter


def ImbTreeEntropy(
    Y_name: str,
    X_names: Any,
    data: pd.DataFrame,
    depth: int = 5,
    min_obs: int = 5,
    type: Any = "Shannon",
    entropy_par: Any = DEFAULT_PARAMETER,
    cp: float = 0,
    n_cores: int = 1,
    weights: Any = None,
    cost: pd.DataFrame | None = None,
    class_th: str = "equal",
    overfit: str = "leafcut",
    cf: float = 0.25,
    *,
    hooks: Any = None,
    side: Any = None,
) -> TreeNode:
    """Fit a tree for the factor `data[Y_name]` on the columns `X_names`, and return its root.

    depth: the greatest depth; the root's is 0.
    min_obs: the fewest rows in a leaf.
    type, entropy_par: the entropy and its one or two parameters, as in `Entropy`. Any registered
        score, or a function, will do as `type`.
    cp: the least share of the root's error that a split must remove.
    n_cores: threads. They never change the result.
    weights: a weight of at least 1 per row. Not together with `cost`.
    cost: misclassification costs, labelled by class; rows are the true classes.
    class_th: "equal", or with `cost` "theoretical" or "tuned": how probabilities give a class.
    overfit: "none"; "leafcut" joins leaves of one class; "avoid" never makes them; "prune" is
        pessimistic pruning at the confidence `cf`.
    hooks: tree-builder hooks for this fit alone.
    side: a table of further columns, for a criterion that asks for them.
    """
    given = {name: value for name, value in locals().items() if name in LEARNER.defaults}
    return TreeNode(Fit.read(Y_name, X_names, data, weights, given, side).model(hooks))


@dataclass(frozen=True)
class Fit:
    """The steps that the automatic learner, the interactive one and its previews share."""

    problem: Problem
    depth: float
    cf: float
    is_preview: bool = False
    """The root is split whatever the limits say, there is no tuning, and `prune` is lopsided."""

    @staticmethod
    def read(
        Y_name: Any,
        X_names: Any,
        data: Any,
        weights: Any,
        given: Mapping[str, Any],
        side: Any = None,
    ) -> Fit:
        """Check R's arguments. `given` are the learner's settings."""
        attributes, target = named_columns(data, Y_name, X_names)
        rows = r_rows(attributes, target, weights)
        rows = replace(rows, side=side_columns(side, len(data)))
        return Fit.of(rows, LEARNER.settings(given))

    @staticmethod
    def of(rows: Training, settings: Mapping[str, Any]) -> Fit:
        """Return the fit of these rows, with the learner's checked settings."""
        parameters = settings["entropy_par"]
        score = score_of(
            settings["type"], DEFAULT_PARAMETER if parameters is None else parameters, True
        )
        if settings["cf"] == 0:
            raise InputError("cf must be above 0")
        return Fit(
            Problem.of(rows, score, settings), float(settings["depth"]), float(settings["cf"])
        )

    def model(self, hooks: Any = None) -> Model:
        """Grow and finish the tree."""
        splitter = RatioSplitter(self.problem)
        # Made once, so that the same objects grow and prune.
        hooks = Hooks(hooks, context=self.problem.rows.context(), adopt=splitter.adopt)
        return self.finish(self.grow(splitter, self.root_notes(), hooks), hooks)

    def root_notes(self) -> Array:
        """Return the root's measure and error."""
        sample = self.problem.sample
        counts = np.bincount(sample.classes, sample.weights, sample.class_count)[None]
        (p,) = probabilities = self.problem.probabilities(counts.astype(np.float64))
        total, (label,) = float(counts.sum()), self.problem.labels(probabilities)
        measure, error = root_measure(self.problem.score, p), total - p[label] * total
        return np.array((measure, error, 0, label), NOTES)

    def complexity_test(self, root_error: float) -> ComplexityTest | None:
        """Return the `cp` test for a root with this error, if there is to be one."""
        problem, sample = self.problem, self.problem.sample
        if problem.cp == 0:
            return None
        heaviest = sample.weights if problem.cost is None else problem.split_scale
        mass = len(sample.X) * (1 if heaviest is None else heaviest.max())
        return ComplexityTest(problem.cp, root_error, len(sample.X), mass, self.is_preview)

    def may_split(self, nodes: Frontier) -> Array:
        """Tell which nodes are mixed, shallow and large enough to split (twice-min-obs)."""
        if self.is_preview and nodes.depth == 0:
            return np.ones(1, bool)
        scale = self.problem.split_scale
        mixed = is_mixed(nodes.masses if scale is None else nodes.masses * scale)
        return mixed & (nodes.count > 2 * self.problem.min_obs) & (nodes.depth < self.depth)

    def grow(self, splitter: Splitter, root_notes: Array, hooks: Any = None) -> Tree:
        """Grow a tree, and apply the `cp` test."""
        tree, test = self.grow_untested(splitter, root_notes, hooks)
        return Hooks(test).prune(tree)

    def grow_untested(
        self, splitter: Splitter, root_notes: Array, hooks: Any
    ) -> tuple[Tree, ComplexityTest | None]:
        """Return a tree without the splits that clearly fail the `cp` test, and the test."""
        problem, test = self.problem, self.complexity_test(root_notes["error"].item())
        steering = Hooks(test, hooks)
        return grow(
            problem.sample, splitter, self.may_split, steering, problem.threads, root_notes
        ), test

    def saved_settings(self) -> dict[str, Any]:
        """Return the settings as a model holds them."""
        problem = self.problem
        saved = {
            "type": problem.score.name,
            "entropy_par": problem.score.plain_arguments(),
            **{name: getattr(problem, name) for name in ("min_obs", "cp", "class_th", "overfit")},
            "depth": min(self.depth, len(problem.sample.X)),
            "cf": self.cf,
        }
        if problem.cost is not None:  # For scoring.
            names = list(map(label_text, problem.classes))
            saved["cost_by_class"] = {
                name: dict(zip(names, row, strict=True))
                for name, row in zip(names, problem.cost.tolist(), strict=True)
            }
        return saved

    def finish(self, tree: Tree, hooks: Any = None) -> Model:
        """Label, tune and prune a grown tree."""
        problem = self.problem
        probabilities = problem.probabilities(tree.masses)
        labels = problem.labels(probabilities)
        if problem.class_th == "tuned" and not self.is_preview:  # tuned-leaves-only
            labels[tree.is_leaf] = tuned_labels(problem, tree, probabilities)
        pruner = pruner_of(problem.overfit, problem, self.cf, self.is_preview)
        labelled = replace(tree, notes=tree.notes.copy())
        labelled.notes["label"] = labels
        tree = Hooks(pruner, hooks).prune(labelled)
        decisions = tree.notes["decision"].copy()
        return problem.rows.model(
            LEARNER.name,
            tree,
            probabilities=problem.probabilities(tree.masses),
            labels=tree.notes["label"].copy(),
            settings=self.saved_settings(),
            on_missing="refused",
            sized_by_rows=True,
            decisions=decisions if decisions.any() else None,
        )
