"""`ImbTreeEntropyInter`, in one call or a question at a time."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ported._base.errors import InputError
from ported.imbtree.arguments import DEFAULT_PARAMETER
from ported.imbtree.consultation import consult, consult_to_the_end
from ported.imbtree.fitting import Fit
from ported.imbtree.nodes import TreeNode
from ported.imbtree.questions import InterQuestion
from ported.imbtree.registered import INTERACTIVE, LEARNER
from ported.learning.steps import prompt
from ported.model.model import Model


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
    choices: the answers, counted from 1, of which "best" takes the first offer from there on; or a
        function from a list of `InterOffer` to an answer; or None to ask at a prompt.
    """
    given = {name: value for name, value in locals().items() if name in INTERACTIVE.defaults}
    (fit, settings), folder = _read(Y_name, X_names, data, weights, given), _folder(tree_path)
    if choices is not None:
        return TreeNode(consult_to_the_end(fit, settings, folder))
    step: Callable[[Sequence[Any]], Any] = partial(consult, fit, settings, folder=folder)
    return TreeNode(prompt(step, [], sys.stdout, _resuming))


def _resuming(answers: Sequence[int]) -> str:
    return f"pass {list(answers)} to ImbTreeEntropyStep, or begin choices with it"


def ImbTreeEntropyStep(
    Y_name: str,
    X_names: Any,
    data: pd.DataFrame,
    answers: Sequence[int | str] = (),
    *,
    weights: Any = None,
    tree_path: str | os.PathLike[str] | None = None,
    **settings: Any,
) -> InterQuestion | TreeNode:
    """Return the question that follows these answers or, if none does, the tree.

    `settings` are those of `ImbTreeEntropyInter`. To undo, drop the last answer; to finish with the
    first offer everywhere, add "best".
    """
    if "choices" in settings:
        raise InputError("ImbTreeEntropyStep takes its choices as answers")
    result = consult(*_read(Y_name, X_names, data, weights, settings), answers, _folder(tree_path))
    return TreeNode(result) if isinstance(result, Model) else result


def _read(
    Y_name: Any, X_names: Any, data: Any, weights: Any, given: dict[str, Any]
) -> tuple[Fit, dict[str, Any]]:
    settings = INTERACTIVE.settings(given)
    shared = {name: settings[name] for name in LEARNER.defaults}
    return Fit.read(Y_name, X_names, data, weights, shared), settings


def _folder(tree_path: Any) -> Path | None:
    if tree_path is None:
        return None
    if not (isinstance(tree_path, str | os.PathLike) and os.path.isdir(tree_path)):
        raise InputError(f"tree_path must be an existing folder, not {tree_path!r}")
    return Path(tree_path)
