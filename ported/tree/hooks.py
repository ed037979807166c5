"""The tree-builder hooks of one fit, and what they are shown."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pluggy

from ported._base.checks import Array
from ported._base.errors import InputError, PluginError
from ported.model.arrays import Tree
from ported.registry import Manager, registry
from ported.tree.frontier import Frontier
from ported.tree.splits import Splits

_TREE_HOOKS = ("ported_choose_split", "ported_stop_nodes", "ported_progress", "ported_prune")


@dataclass(frozen=True, eq=False)
class Node:
    """A node whose split is being chosen. Rows and classes count from 0, as does depth."""

    depth: int
    rows: Array
    masses: Array
    notes: Array


@dataclass(frozen=True, eq=False)
class Offer:
    """One way to split a node. A categorical split has level codes in place of a threshold."""

    column: int
    threshold: float | None
    left_levels: list[int] | None
    score: float
    split: Splits = field(repr=False)


@dataclass(frozen=True, eq=False)
class Proposals:
    """Nodes about to be split. Each array has a row per node; children are left, then right."""

    depth: int
    count: Array
    masses: Array
    notes: Array
    column: Array
    threshold: Array
    child_count: Array
    child_masses: Array
    child_notes: Array


class Hooks:
    """Calls the hook objects given for one fit, in the order given."""

    def __init__(self, *groups: Any) -> None:
        """Each group is None, a hook object, a registered name, or a list of those."""
        self._implementations: dict[str, list[pluggy.HookImpl]] = {name: [] for name in _TREE_HOOKS}
        for group in groups:
            listed = group if isinstance(group, list | tuple) else [group]
            for given in listed:
                if given is not None:
                    self._add(given)
        self.chooses = bool(self._implementations["ported_choose_split"])
        self.stops = bool(self._implementations["ported_stop_nodes"])
        self.watches = bool(self._implementations["ported_progress"])

    def _add(self, given: Any) -> None:
        plugin = registry().find("tree hook", given) if isinstance(given, str) else given
        name = given if isinstance(given, str) else getattr(given, "__name__", type(given).__name__)
        manager = Manager()
        try:
            manager.register(plugin() if isinstance(plugin, type) else plugin, name)
            manager.check_pending()
        except (pluggy.PluginValidationError, TypeError) as error:
            raise PluginError(f"hooks: {error}") from None
        found = {hook: getattr(manager.hook, hook).get_hookimpls() for hook in _TREE_HOOKS}
        if not any(found.values()):
            raise InputError(f"hooks: {name} has none of the methods {', '.join(_TREE_HOOKS)}")
        for hook, implementations in found.items():
            self._implementations[hook] += implementations

    def choose(self, nodes: Frontier, splits: Splits) -> Splits | None:
        """Return the split chosen for a single node, none for a leaf, or None for no answer."""
        node = Node(nodes.depth, nodes.rows(0), nodes.masses[0].copy(), nodes.notes[0].copy())
        offers = [_offer(splits.take(np.array([i]))) for i in range(len(splits))]
        for hook in self._implementations["ported_choose_split"]:
            answer = _call(hook, node=node, offers=offers)
            if answer is False:
                return splits.take(np.empty(0, np.int64))
            if isinstance(answer, Offer):
                return answer.split
            if answer is not None:
                raise _broke(hook, f"must return an offer, False or None, not {answer!r:.60}")
        return None

    def stop(self, nodes: Proposals) -> Array:
        """Return which of the nodes should stay leaves."""
        stopped = np.zeros(len(nodes.count), bool)
        for hook in self._implementations["ported_stop_nodes"]:
            stopped |= _flags(hook, _call(hook, nodes=nodes), len(stopped))
        return stopped

    def report(self, share: float, node_count: int) -> None:
        """Tell the watchers how far growth has come."""
        for hook in self._implementations["ported_progress"]:
            _call(hook, share=share, node_count=node_count)

    def prune(self, tree: Tree) -> Tree:
        """Return the tree that the pruning hooks leave."""
        for hook in self._implementations["ported_prune"]:
            tree = tree.pruned(_flags(hook, _call(hook, tree=tree), len(tree)))
        return tree


def _offer(split: Splits) -> Offer:
    rules, score = split.rules, float(split.score[0])
    if rules.level_count[0]:
        return Offer(int(rules.column[0]), None, rules.level_sides(0)[0], score, split)
    return Offer(int(rules.column[0]), float(rules.threshold[0]), None, score, split)


def _call(hook: pluggy.HookImpl, **arguments: Any) -> Any:
    """Call one implementation directly, so that an answer or a failure has an owner."""
    try:
        return hook.function(*(arguments[name] for name in hook.argnames))
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise _broke(hook, f"raised {type(error).__name__}: {error}") from error


def _flags(hook: pluggy.HookImpl, answer: Any, count: int) -> Array:
    flags = np.asarray(False if answer is None else answer)
    if flags.dtype != bool or flags.shape not in ((), (count,)):
        raise _broke(
            hook, f"must return {count} booleans, not {flags.dtype} of shape {flags.shape}"
        )
    return np.broadcast_to(flags, count)


def _broke(hook: pluggy.HookImpl, how: str) -> PluginError:
    return PluginError(f"hook {hook.plugin_name}.{hook.function.__name__} {how}")
