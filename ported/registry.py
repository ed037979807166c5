"""Finds learners, criteria, hooks and fixture calls by name, among the installed plugins."""

import threading
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from inspect import isroutine
from typing import Any, Literal

import pluggy

from ported import hookspecs
from ported._base.errors import InputError, PluginError, unknown_name

Kind = Literal["learner", "criterion", "tree hook", "fixture call"]

_HOOKS: dict[Kind, str] = {
    "learner": "ported_learners",
    "criterion": "ported_criteria",
    "tree hook": "ported_tree_hooks",
    "fixture call": "ported_fixture_calls",
}
_THIS_PROCESS = "this process"


@dataclass(frozen=True)
class Entry:
    """A named thing, and the distribution that offers it."""

    name: str
    value: Any
    owner: str


class Manager(pluggy.PluginManager):
    """A pluggy manager for our hooks. A hook's name is enough; `@hookimpl` is optional."""

    def __init__(self) -> None:
        super().__init__("ported")
        self.add_hookspecs(hookspecs)

    def parse_hookimpl_opts(self, plugin: object, name: str) -> Any:
        if not name.startswith("ported_") or not isroutine(getattr(plugin, name)):
            return None
        return super().parse_hookimpl_opts(plugin, name) or {}


class Registry:
    """The plugins of the entry-point group `ported`, and what was registered by hand."""

    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        """Why each broken plugin was left out."""
        self._manager = Manager()
        self._entries: dict[Kind, list[Entry]] = {}
        self._owners: dict[str, str] | None = None
        self._lock = threading.RLock()

    def entries(self, kind: Kind) -> list[Entry]:
        """Return everything of one kind, names that clash included."""
        with self._lock:
            if kind not in self._entries:
                self._entries[kind] = self._collect(kind)
            return list(self._entries[kind])

    def find(self, kind: Kind, name: str) -> Any:
        """Return the one thing of this kind and name."""
        entries = self.entries(kind)
        matches = [entry for entry in entries if entry.name == name]
        if len(matches) > 1:
            raise _clash(kind, name, [entry.owner for entry in matches])
        if not matches:
            error = unknown_name(kind, name, [entry.name for entry in entries])
            notes = [f" (plugin {who} failed to load: {why})" for who, why in self.failures.items()]
            raise InputError(str(error) + "".join(notes))
        return matches[0].value

    def add(self, kind: Kind, name: str, value: Any) -> None:
        """Register by hand. This replaces an earlier `add`, so a notebook cell can run again."""
        with self._lock:
            kept = [e for e in self.entries(kind) if (e.name, e.owner) != (name, _THIS_PROCESS)]
            if owners := [entry.owner for entry in kept if entry.name == name]:
                raise _clash(kind, name, [*owners, _THIS_PROCESS])
            self._entries[kind] = [*kept, Entry(name, value, _THIS_PROCESS)]

    def _load_plugins(self) -> dict[str, str]:
        if self._owners is None:
            self._owners = {}
            for point in entry_points(group="ported"):
                owner = point.dist.name if point.dist else point.module
                plugin = f"{point.name!r} of {owner}"
                try:
                    self._manager.register(point.load(), plugin)
                    self._owners[plugin] = owner
                except (Exception, SystemExit) as error:
                    self._manager.set_blocked(plugin)
                    self._report(plugin, error)
        return self._owners

    def _collect(self, kind: Kind) -> list[Entry]:
        owners = self._load_plugins()
        entries: list[Entry] = []
        # One by one, so that each entry has its owner and a failure costs only that plugin.
        for hook in getattr(self._manager.hook, _HOOKS[kind]).get_hookimpls():
            try:
                offered = hook.function() or ()
                if not isinstance(offered, Mapping):
                    offered = [(getattr(x, "name", None) or x.__name__, x) for x in offered]
                pairs = offered.items() if isinstance(offered, Mapping) else offered
                entries += [Entry(name, value, owners[hook.plugin_name]) for name, value in pairs]
            except Exception as error:
                self._report(hook.plugin_name, error)
        return entries

    def _report(self, plugin: str, error: BaseException) -> None:
        self.failures[plugin] = f"{type(error).__name__}: {error}"
        warnings.warn(f"plugin {plugin} failed to load: {self.failures[plugin]}", stacklevel=1)


def _clash(kind: Kind, name: str, owners: list[str]) -> PluginError:
    return PluginError(f"{kind} {name!r} is registered by both {' and '.join(owners)}")


@cache
def registry() -> Registry:
    """Return the registry of this process."""
    return Registry()
