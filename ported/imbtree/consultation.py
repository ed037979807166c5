"""The interactive learner: an expert chooses among the best splits, through the choose hook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ported._base.arithmetic import extended_sum
from ported._base.checks import Array, real_array, vector, whole_number
from ported._base.errors import InputError
from ported.imbtree.fitting import Fit
from ported.imbtree.nodes import TreeNode, child_names
from ported.imbtree.printing import Line, lines_of, table_of
from ported.imbtree.questions import InterOffer, InterQuestion
from ported.imbtree.registered import INTERACTIVE
from ported.imbtree.splitter import ERRORS, PEAKS, VALUE, RatioSplitter, all_digits
from ported.learning.steps import BEST, each_answer
from ported.model.arrays import LEAF, NO_RULE, Tree
from ported.model.labels import level_codes
from ported.model.model import Model
from ported.r.text import collation_key
from ported.tree.frontier import Frontier
from ported.tree.growth import grow
from ported.tree.hooks import Hooks
from ported.tree.layouts.dense import Presorted
from ported.tree.offers import Node, Offer
from ported.tree.splits import Splits


def consult(
    fit: Fit,
    settings: Mapping[str, Any],
    choices: Any,
    folder: Path | None = None,
    hooks: Any = None,
) -> InterQuestion | Model:
    """Grow as far as the answers go. `choices` lists them, or is a function of the offers."""
    steering = Hooks(hooks, context=fit.problem.rows.context())
    if steering.chooses or steering.stops:
        raise InputError("the interactive learner takes no hooks that choose or stop splits")
    session = _Consultation(fit, settings, choices, folder)
    tree = session.grow(steering)
    if session.unanswered is not None:
        asked = session.unanswered
        node = TreeNode(_as_grown(fit, tree), asked.node)
        return InterQuestion(tuple(session.answers), node, asked.offers, asked.moot)
    model = fit.finish(tree, steering)  # inter-tuned-ignored
    own = session.plain_settings() | {"choices": session.answers}
    return replace(model, kind=INTERACTIVE.name, settings=model.settings | own)


def consult_to_the_end(
    fit: Fit, settings: Mapping[str, Any], folder: Path | None = None, hooks: Any = None
) -> Model:
    """Return the tree of the answers in `settings`, which must be enough."""
    result = consult(fit, settings, settings["choices"], folder, hooks)
    if isinstance(result, InterQuestion):
        raise InputError(f"choices has run out, with node {result.node.name!r} to decide")
    return result


@dataclass(frozen=True)
class _Unanswered:
    """Where the answers ran out."""

    node: int
    offers: tuple[InterOffer, ...]
    moot: str | None
    """Why the node stays a leaf whatever the answer."""


@dataclass(frozen=True)
class _Ambiguity:
    """When the expert is consulted."""

    peak: float
    classes: Array | None
    shares: Array

    @staticmethod
    def read(settings: Mapping[str, Any], classes: Sequence[Any]) -> _Ambiguity:
        amb_class, amb_class_freq = settings["amb_class"], settings["amb_class_freq"]
        listed = [] if amb_class is None else np.asarray(amb_class, object).reshape(-1).tolist()
        shares = real_array([] if amb_class_freq is None else amb_class_freq, "amb_class_freq")
        if len(listed) != shares.size:
            raise InputError("amb_class and amb_class_freq must have the same length")
        if ((codes := level_codes(listed, classes)) < 0).any():
            raise InputError(f"amb_class names {listed[codes.argmin()]!r}, which is no class")
        peak = float(settings["amb_prob"])
        return _Ambiguity(peak, codes if listed else None, vector(shares, "amb_class_freq"))

    def holds(self, peaks: Array, class_shares: Array) -> bool:
        if self.classes is None:
            return not (peaks > self.peak).all(axis=0).any()
        return bool((class_shares[self.classes] > self.shares).any())


class _FirstSplit:
    """A splitter that makes a given split at the root, and the best ones below."""

    layout = Presorted

    def __init__(self, first: Splits, splitter: RatioSplitter) -> None:
        self._first, self._splitter = first, splitter

    def best(self, nodes: Frontier) -> Splits:
        return self._splitter.best(nodes) if nodes.depth else self._first

    offers = best


class _Consultation:
    """The splitter that ranks R's offers, and the hook that has the expert choose among them."""

    layout = Presorted

    def __init__(
        self, fit: Fit, settings: Mapping[str, Any], choices: Any, folder: Path | None
    ) -> None:
        self.answers: list[Any] = []
        self.unanswered: _Unanswered | None = None
        self._fit, self._folder = fit, folder
        self._ambiguity = _Ambiguity.read(settings, fit.problem.classes)
        self._top_split, self._var_lev = settings["top_split"], bool(settings["var_lev"])
        self._choices = choices if callable(choices) else each_answer(choices)
        self._splitter = RatioSplitter(fit.problem)
        self._root_notes = fit.root_notes()
        self._test = fit.complexity_test(self._root_notes["error"].item())
        self._root_masses = np.empty(0)
        self._consulted = self._may_split = False
        self._decision_count = 0
        self._visited: list[Line] = []
        self._leaf_errors: list[float] = []
        self._waiting = [(Line(), self._root_notes["error"].item())]

    def plain_settings(self) -> dict[str, Any]:
        """Return, for the model, what the automatic learner's settings lack."""
        ambiguity, classes = self._ambiguity, self._fit.problem.classes
        settings = {"top_split": self._top_split, "var_lev": self._var_lev}
        if ambiguity.classes is None:
            return settings | {"amb_prob": ambiguity.peak}
        named = [classes[code] for code in ambiguity.classes]
        return settings | {"amb_class": named, "amb_class_freq": ambiguity.shares.tolist()}

    def grow(self, hooks: Hooks) -> Tree:
        problem = self._fit.problem

        def every_node(nodes: Frontier) -> Array:  # inter-asks-at-leaves
            return np.ones(len(nodes), bool)

        return grow(
            problem.sample, self, every_node, Hooks(self, hooks), problem.threads, self._root_notes
        )

    def offers(self, node: Frontier) -> Splits:
        problem = self._fit.problem
        if self.unanswered is not None:
            return self._offered.take(np.empty(0, np.int64))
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
        self._may_split = bool(self._fit.may_split(node)[0])
        if self._consulted and self._var_lev:
            firsts = order[np.unique(cuts.column[order], return_index=True)[1]]
            names = {i: problem.columns[cuts.column[i]].name for i in firsts}
            by_name = sorted(firsts, key=lambda i: collation_key(names[i]))
            order = np.array(by_name, np.int64)[np.argsort(-values[by_name], kind="stable")]
        order = order[: self._top_split if self._consulted else 1]
        self._offered: Splits = self._splitter.splits(node, rows.take(order))
        return self._offered

    best = offers

    def ported_choose_split(self, node: Node, offers: Sequence[Offer]) -> Offer | bool:
        if self.unanswered is not None:
            return False
        lone = Tree(
            NO_RULE,
            np.array([LEAF]),
            np.array([len(node.rows)]),
            node.masses[None],
            np.array([node.notes]),
        )
        top, error = self._waiting.pop()
        (line,) = lines_of(_as_grown(self._fit, lone), top)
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
        names = child_names(split.rules, 0, self._fit.problem.columns)
        children = zip(
            line.children(names, str(decision or "")), split.notes["error"][0], strict=True
        )
        self._waiting += reversed(list(children))
        return chosen

    def _consult(self, node: Node, line: Line, offers: Sequence[Offer]) -> Offer | None:
        """Return the expert's choice; None if its preview collapses, or there is no answer yet."""
        columns = self._fit.problem.columns
        shown = tuple(
            InterOffer(
                place,
                columns[offer.column].name,
                *child_names(offer.split.rules, 0, columns),
                offer.score,
                line,
                partial(_preview, self._fit, node, offer),
            )
            for place, offer in enumerate(offers, 1)
        )
        if self._folder is not None:
            self._write_files(self._folder, line, shown)

        def collapses(offer: InterOffer) -> bool:
            return self._fit.problem.overfit in ("leafcut", "prune") and offer.collapses

        answer = 1 if len(shown) == 1 or all(map(collapses, shown)) else self._answer(shown)
        if answer is None:
            self.unanswered = _Unanswered(len(self._visited), shown, self._moot(node))
        return None if answer is None or collapses(shown[answer - 1]) else offers[answer - 1]

    def _answer(self, offers: tuple[InterOffer, ...]) -> int | None:
        if self.answers[-1:] == [BEST]:
            return 1
        choices = self._choices
        given = choices(list(offers)) if callable(choices) else next(choices, choices)
        if given is choices:
            return None
        if isinstance(given, str) and given == BEST:
            self.answers.append(BEST)
            return 1
        given = given.number if isinstance(given, InterOffer) else given
        place = len(self.answers) + 1
        self.answers.append(whole_number(given, f"answer {place} in choices", 1, len(offers)))
        return self.answers[-1]

    def _moot(self, node: Node) -> str | None:
        if self._may_split:
            return None
        if node.depth >= self._fit.depth:
            return "it is at the greatest depth"
        if len(node.rows) <= 2 * self._fit.problem.min_obs:
            return "it has no more than twice min_obs rows"
        return "it is pure"

    def _write_files(self, folder: Path, line: Line, offers: Sequence[InterOffer]) -> None:
        waiting = [each for each, _ in reversed(self._waiting)]
        for place, offer in enumerate([None, *offers]):
            lines = [line] if offer is None or offer.collapses else lines_of(offer.tree.model, line)
            marked = [
                replace(each, decision="*NOW*") if each.number >> 1 == line.number else each
                for each in lines
            ]
            text = table_of(self._visited + marked + waiting, with_decisions=True)
            (folder / f"tree{place}.txt").write_text(text, "utf-8")


def _as_grown(fit: Fit, tree: Tree) -> Model:
    """Label a tree, without tuning or pruning it."""
    return replace(fit, problem=replace(fit.problem, overfit="none"), is_preview=True).finish(tree)


def _preview(whole: Fit, node: Node, offer: Offer) -> Model:
    """Split so, grow the rest and prune, all as if this node were the root (inter-preview)."""
    problem = whole.problem.take(node.rows)
    fit = replace(whole, problem=problem, depth=whole.depth - node.depth, is_preview=True)
    notes = offer.split.notes.copy()
    notes["decision"] = 0
    first = _FirstSplit(replace(offer.split, notes=notes), RatioSplitter(problem))
    root = np.array(node.notes)
    root["decision"] = 0
    return fit.finish(fit.grow(first, root))
