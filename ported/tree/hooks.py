"""The tree-builder hooks of one fit."""

from __future__ import annotations

import copy
import inspect
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pluggy

from ported._base.checks import Array, read_only
from ported._base.errors import InputError, PluginError, call_plugin, unknown_name
from ported._base.parameters import name_and_values
from ported.criteria.context import Context
from ported.model.arrays import Rules, Tree
from ported.registry import Manager, registry
from ported.tree.frontier import Frontier
from ported.tree.offers import Node, Offer, Proposals, is_unchanged, offer_of, rule_of
from ported.tree.splits import Splits

_TREE_HOOKS = ("ported_choose_split", "ported_stop_nodes", "ported_progress", "ported_prune")
_NO_CONTEXT = Context()


def _without_notes(node: Frontier, rule: Rules) -> Splits:
    return Splits.without_notes(np.zeros(1, np.int64), rule, np.full(1, np.nan))


class Hooks:
    """Calls the hook objects given for one fit, in the order given."""

    def __init__(
        self,
        *groups: Any,
        context: Context = _NO_CONTEXT,
        adopt: Callable[[Frontier, Rules], Splits] = _without_notes,
    ) -> None:
        """Each group is None, a hook object, a name, names with parameters, `Hooks`, or a list.

        `adopt` makes the learner's split of a hook's own cut. A group that is `Hooks` with a
        context brings that and its `adopt` along, so a learner can add hooks to the user's.
        """
        self._context, self._adopt = context, adopt
        self._implementations: dict[str, list[pluggy.HookImpl]] = {name: [] for name in _TREE_HOOKS}
        self._add(groups)
        self.chooses = bool(self._implementations["ported_choose_split"])
        self.stops = bool(self._implementations["ported_stop_nodes"])
        self.watches = bool(self._implementations["ported_progress"])

    def _add(self, given: Any) -> None:
        if isinstance(given, list | tuple):
            for each in given:
                self._add(each)
        elif isinstance(given, Hooks):
            if given._context is not _NO_CONTEXT:
                self._context, self._adopt = given._context, given._adopt
            for hook, implementations in given._implementations.items():
                self._implementations[hook] += implementations
        elif isinstance(given, str):
            self._add(dict([name_and_values(given)]))
        elif isinstance(given, Mapping):
            for name, parameters in given.items():
                self._register(_published(name, parameters or {}), name)
        elif given is not None:
            self._register(given, getattr(given, "__name__", type(given).__name__))

    def _register(self, plugin: Any, name: str) -> None:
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
        node = Node(nodes, self._context)
        offers = [offer_of(splits.take(np.array([i]))) for i in range(len(splits))]
        for hook in self._implementations["ported_choose_split"]:
            answer = _call(hook, node=node, offers=list(offers))
            if answer is False:
                return splits.take(np.empty(0, np.int64))
            if isinstance(answer, Offer):
                if any(answer is offer and is_unchanged(offer) for offer in offers):
                    return answer.split
                try:
                    rule = rule_of(answer, node, nodes)
                except InputError as error:
                    raise _broke(hook, f"returned a cut that cannot be made: {error}") from None
                return self._adopt(nodes, rule)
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
            tree = tree.pruned(_flags(hook, _call(hook, tree=_unwritable(tree)), len(tree)))
        return tree


def _published(name: str, parameters: Mapping[str, Any]) -> Any:
    """Return a published hook for one fit alone: an instance of a class, or a copy of an object."""
    published = registry().find("tree hook", name)
    if not isinstance(parameters, Mapping):
        raise InputError(f"the parameters of hook {name!r} must be a dict, not {parameters!r:.60}")
    if inspect.isclass(published) or inspect.isroutine(published):
        try:
            inspect.signature(published).bind(**parameters)
        except TypeError as error:
            takes = ", ".join(inspect.signature(published).parameters) or "no parameter"
            raise InputError(f"hook {name!r} takes {takes}: {error}") from None
        return published(**parameters)
    if inspect.ismodule(published) and not parameters:
        return published
    try:
        own = copy.deepcopy(published)
    except TypeError:  # It holds something that is meant to be shared, such as a stream or a lock.
        own = copy.copy(published)
    known = [each for each in dir(own) if not each.startswith(("_", "ported_"))]
    for key, value in parameters.items():
        if key not in known:
            raise unknown_name(f"parameter of hook {name}", key, known)
        object.__setattr__(own, key, value)
    return own


def _unwritable(record: Any) -> Any:
    """Return a tree, or its rules, with read-only views of its arrays."""
    parts = {name: getattr(record, name) for name in record.__dataclass_fields__}
    views = {name: read_only(part) for name, part in parts.items() if isinstance(part, np.ndarray)}
    if isinstance(record, Tree):
        views["rules"] = _unwritable(record.rules)
    return replace(record, **views)


def _call(hook: pluggy.HookImpl, **arguments: Any) -> Any:
    """Call one implementation directly, so that an answer or a failure has an owner."""
    return call_plugin(_owner(hook), hook.function, *(arguments[name] for name in hook.argnames))


def _flags(hook: pluggy.HookImpl, answer: Any, count: int) -> Array:
    flags = np.asarray(False if answer is None else answer)
    if flags.dtype != bool or flags.shape not in ((), (count,)):
        raise _broke(
            hook, f"must return {count} booleans, not {flags.dtype} of shape {flags.shape}"
        )
    return np.broadcast_to(flags, count)


def _broke(hook: pluggy.HookImpl, how: str) -> PluginError:
    return PluginError(f"{_owner(hook)} {how}")


def _owner(hook: pluggy.HookImpl) -> str:
    return f"hook {hook.plugin_name}.{getattr(hook.function, '__name__', '')}"
