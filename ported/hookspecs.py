"""Every hook, in the order of a run.

The first four tell the registry what a plugin offers. The rest steer one fit, and are called
only on the objects passed to that fit as `hooks=`: installing a plugin changes no result.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from ported._base.checks import Array
    from ported.model.arrays import Tree
    from ported.tree.offers import Node, Offer, Proposals

hookspec = pluggy.HookspecMarker("ported")
hookimpl = pluggy.HookimplMarker("ported")


@hookspec
def ported_learners() -> Iterable[Any]:
    """Return this plugin's learners, each an instance of `Learner`."""
    raise NotImplementedError


@hookspec
def ported_criteria() -> Iterable[Any]:
    """Return this plugin's criteria. Called when a criterion is first looked up by name."""
    raise NotImplementedError


@hookspec
def ported_tree_hooks() -> Mapping[str, object]:
    """Return hook classes or objects by name, for users to select with `hooks=["name"]`."""
    raise NotImplementedError


@hookspec
def ported_fixture_calls() -> Iterable[Any]:
    """Return the `FixtureCall`s that fixture files may name under `call`."""
    raise NotImplementedError


@hookspec(firstresult=True)
def ported_choose_split(node: Node, offers: Sequence[Offer]) -> Offer | bool | None:
    """Choose how to split `node`. The offers come best first, and there may be none.

    Return one of them or a cut of your own as an `Offer`, False to make the node a leaf, or None
    to leave the choice to the next hook; the first answer wins, and with no answer the learner
    decides. While this hook is in use, nodes are visited one at a time, depth first.
    """


@hookspec
def ported_stop_nodes(nodes: Proposals) -> Array | None:
    """Return, for each node about to be split, True to make it a leaf instead.

    Called with many nodes at once. A node stops if any hook says so.
    """


@hookspec
def ported_progress(share: float, node_count: int) -> None:
    """Watch growth. Called after each batch of nodes; `share` estimates the work done, up to 1."""


@hookspec
def ported_prune(tree: Tree) -> Array | None:
    """Return, for each node of the grown tree, True to make it a leaf.

    Hooks run in turn, the learner's own first, and each sees the tree that the last one left.
    """
