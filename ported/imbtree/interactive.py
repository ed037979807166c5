"""`ImbTreeEntropyInter`: an expert chooses among the best splits, through the choose hook."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ported._base.arithmetic import extended_sum
from ported._base.checks import Array, number, real_array, vector, whole_number
from ported._base.errors import InputError
from ported.imbtree.expert import InterOffer, expert_of
from ported.imbtree.learner import Fit
from ported.imbtree.nodes import TreeNode, child_names
from ported.imbtree.printing import Line, lines_of, table_of
from ported.imbtree.problem import DEFAULT_PARAMETER
from ported.imbtree.r_text import collation_key
from ported.imbtree.registered import LEARNER
from ported.imbtree.splitter import ERRORS, PEAKS, VALUE, RatioSplitter, all_digits
from ported.model.arrays import LEAF, NO_RULE, Tree
from ported.model.frames import level_codes
from ported.model.model import Model
from ported.tree.frontier import Frontier
from ported.tree.growth import grow
from ported.tree.hooks import Hooks, Node, Offer
from ported.tree.splits import Splits


def ImbTreeEntropyInter(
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
    amb_prob: float = 1,
    top_split: int = 2,
    var_lev: bool = True,
    amb_class: Any = None,
    amb_class_freq: Any = None,
    tree_path: str | os.PathLike[str] | None = None,
    choices: Any = None,
) -> TreeNode:
    """Fit a tree as `ImbTreeEntropy` does, but let an expert choose splits at ambiguous nodes.

    amb_prob: a node is ambiguous unless some split leaves, on both sides, the likeliest class
        ahead of the next by more than this.
    amb_class, amb_class_freq: instead, a node is ambiguous if it holds more than this share of
        one of these classes.
    top_split: how many splits to offer. With `var_lev`, each is on another attribute.
    tree_path: a folder for tree0.txt, the tree so far, and tree1.txt, ..., the previews.
    choices: the answers, counted from 1; or a function from a list of `InterOffer` to an answer;
        or None to ask at a prompt.
    """
    given = {name: value for name, value in locals().items() if name in LEARNER.defaults}
    learner = Fit.read(Y_name, X_names, data, weights, given)
    if not isinstance(var_lev, bool | np.bool_):
        raise InputError(f"var_lev must be True or False, not {var_lev!r}")
    if not (
        tree_path is None or (isinstance(tree_path, str | os.PathLike) and os.path.isdir(tree_path))
    ):
        raise InputError(f"tree_path must be an existing folder, not {tree_path!r}")
    session = _Consultation(
        learner,
        _Ambiguity.read(amb_prob, amb_class, amb_class_freq, learner.problem.classes),
        whole_number(top_split, "top_split", least=2),
        bool(var_lev),
        None if tree_path is None else Path(tree_path),
        choices,
    )
    return TreeNode(learner.finish(session.grow()))  # inter-tuned-ignored


@dataclass(frozen=True)
class _Ambiguity:
    """When the expert is consulted."""

    peak: float
    classes: Array | None
    shares: Array

    @staticmethod
    def read(
        amb_prob: Any, amb_class: Any, amb_class_freq: Any, classes: Sequence[Any]
    ) -> _Ambiguity:
        listed = [] if amb_class is None else np.asarray(amb_class, object).reshape(-1).tolist()
        shares = real_array([] if amb_class_freq is None else amb_class_freq, "amb_class_freq")
        if len(listed) != shares.size:
            raise InputError("amb_class and amb_class_freq must have the same length")
        if ((codes := level_codes(listed, classes)) < 0).any():
            raise InputError(f"amb_class names {listed[codes.argmin()]!r}, which is no class")
        peak = number(amb_prob, "amb_prob")
        return _Ambiguity(peak, codes if listed else None, vector(shares, "amb_class_freq"))

    def holds(self, peaks: Array, class_shares: Array) -> bool:
        if self.classes is None:
            return not (peaks > self.peak).all(axis=0).any()
        return bool((class_shares[self.classes] > self.shares).any())


class _FirstSplit:
    """A splitter that makes a given split at the root, and the best ones below."""

    needs_sorted_columns = True

    def __init__(self, first: Splits, splitter: RatioSplitter) -> None:
        self._first, self._splitter = first, splitter

    def best(self, nodes: Frontier) -> Splits:
        return self._splitter.best(nodes) if nodes.depth else self._first

    offers = best


class _Consultation:
    """The splitter that ranks R's offers, and the hook that has the expert choose among them."""

    needs_sorted_columns = True

    def __init__(
        self,
        learner: Fit,
        ambiguity: _Ambiguity,
        top_split: int,
        var_lev: bool,
        tree_path: Path | None,
        choices: Any,
    ) -> None:
        self._learner, self._ambiguity = learner, ambiguity
        self._top_split, self._var_lev, self._tree_path = top_split, var_lev, tree_path
        self._ask = expert_of(choices)
        self._splitter = RatioSplitter(learner.problem)
        self._root_notes = learner.root_notes()
        self._test = learner.complexity_test(self._root_notes["error"].item())
        self._root_masses = np.empty(0)
        self._consulted = self._may_split = False
        self._decision_count = 0
        self._visited: list[Line] = []
        self._leaf_errors: list[float] = []
        self._waiting = [(Line(), self._root_notes["error"].item())]

    def grow(self) -> Tree:
        problem = self._learner.problem

        def every_node(nodes: Frontier) -> Array:  # inter-asks-at-leaves
            return np.ones(len(nodes), bool)

        return grow(
            problem.sample, self, every_node, Hooks(self), problem.threads, self._root_notes
        )

    def offers(self, node: Frontier) -> Splits:
        problem = self._learner.problem
        cuts, lines = rows = self._splitter.all_rows(node)
        values = lines[VALUE]
        if self._test is not None:
            errors = [*self._leaf_errors, *(error for _, error in reversed(self._waiting))]
            tree_error = float(extended_sum(np.array(errors)))
            kept = self._test.passes(tree_error, node.notes["error"][0], lines[ERRORS].T)
        else:  # inter-ranking
            kept = ~np.isnan(values)
            if not len(problem.sample.categorical) or all_digits(values[kept]):
                kept &= values != 0
        order = np.flatnonzero(kept)[np.argsort(-values[kept], kind="stable")]

        masses = problem.probabilities(node.masses)[0] * node.count[0]
        self._root_masses = self._root_masses if node.depth else masses
        with np.errstate(invalid="ignore"):
            self._consulted = self._ambiguity.holds(
                lines[PEAKS][:, order], masses / self._root_masses
            )
        self._may_split = bool(self._learner.may_split(node)[0])
        if self._consulted and self._var_lev:
            firsts = order[np.unique(cuts.column[order], return_index=True)[1]]
            names = {i: problem.columns[cuts.column[i]].name for i in firsts}
            by_name = sorted(firsts, key=lambda i: collation_key(names[i]))
            order = np.array(by_name, np.int64)[np.argsort(-values[by_name], kind="stable")]
        order = order[: self._top_split if self._consulted else 1]
        return self._splitter.splits(node, rows.take(order))

    best = offers

    def ported_choose_split(self, node: Node, offers: Sequence[Offer]) -> Offer | bool:
        lone = Tree(
            NO_RULE,
            np.array([LEAF]),
            np.array([len(node.rows)]),
            node.masses[None],
            np.array([node.notes]),
        )
        top, error = self._waiting.pop()
        (line,) = lines_of(replace(self._learner, is_preview=True).finish(lone), top)
        chosen, decision = (offers[0] if offers else None), 0
        if offers and self._consulted:
            chosen = self._consult(node, replace(line, is_leaf=False), offers)
            if chosen is not None and len(offers) > 1:
                decision = self._decision_count = self._decision_count + 1
        if chosen is None or not self._may_split:
            self._visited.append(line)
            self._leaf_errors.append(error)
            return False
        self._visited.append(replace(line, is_leaf=False))
        split = chosen.split
        split.notes["decision"] = decision
        names = child_names(split.rules, 0, self._learner.problem.columns)
        children = zip(
            line.children(names, str(decision or "")), split.notes["error"][0], strict=True
        )
        self._waiting += reversed(list(children))
        return chosen

    def _consult(self, node: Node, line: Line, offers: Sequence[Offer]) -> Offer | None:
        """Return the expert's choice, or None if its preview collapses."""
        waiting = [each for each, _ in reversed(self._waiting)]
        shown, files = [], {0: [line]}
        for place, offer in enumerate(offers, 1):
            preview = self._preview(node, offer)
            lines = [
                replace(each, decision="*NOW*") if each.number >> 1 == line.number else each
                for each in lines_of(preview, line)
            ]
            collapses = len(lines) == 1
            files[place] = [line] if collapses else lines
            names = child_names(offer.split.rules, 0, preview.columns)
            attribute = preview.columns[offer.column].name
            shown.append(InterOffer(place, attribute, *names, offer.score, collapses, tuple(lines)))
        if self._tree_path is not None:
            for place, lines in files.items():
                text = table_of(self._visited + lines + waiting, with_decisions=True)
                (self._tree_path / f"tree{place}.txt").write_text(text, "utf-8")
        answer = (
            self._ask(shown) if len(offers) > 1 and not all(each.collapses for each in shown) else 1
        )
        return None if shown[answer - 1].collapses else offers[answer - 1]

    def _preview(self, node: Node, offer: Offer) -> Model:
        """Split so, grow the rest and prune, all as if this node were the root (inter-preview)."""
        whole = self._learner
        problem = replace(whole.problem, sample=whole.problem.sample.take(np.sort(node.rows)))
        learner = replace(whole, problem=problem, depth=whole.depth - node.depth, is_preview=True)
        grown = learner.grow(_FirstSplit(offer.split, RatioSplitter(problem)), np.array(node.notes))
        return learner.finish(grown)
