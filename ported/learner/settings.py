"""The learner's settings, and their checks."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from ported._base.checks import Array, non_negative_array, number, one_of, whole_number
from ported._base.errors import InputError
from ported.criteria.criterion import Criterion
from ported.criteria.shapes import as_criterion
from ported.model.costs import cost_matrix

DEFAULT_CONFIDENCE = {"pessimistic": 0.25, "chi2": 0.05}


@dataclass(frozen=True)
class Settings:
    """The learner's parameters, past the checks that they declare. The rest is checked on use."""

    criterion: Any
    criterion_params: Any
    max_depth: Any
    min_samples_leaf: Any
    min_samples_split: Any
    min_weight_fraction_leaf: Any
    min_impurity_decrease: Any
    max_features: Any
    random_state: Any
    max_leaf_nodes: Any
    monotonic_cst: Any
    class_weight: Any
    cost: Any
    ccp_alpha: Any
    pruning: Any
    confidence: Any
    n_jobs: Any

    def bound_criterion(self) -> Criterion:
        criterion = as_criterion(self.criterion)
        return (criterion.without_quirks or criterion).bind(self.criterion_params)

    def depth_limit(self) -> float:
        return math.inf if self.max_depth is None else self.max_depth

    def row_limits(self, row_count: int) -> tuple[int, int]:
        """Return the fewest rows in a leaf, and in a node that may be split."""
        leaf = _count(self.min_samples_leaf, "min_samples_leaf", row_count, 1)
        split = _count(self.min_samples_split, "min_samples_split", row_count, 2)
        return min(leaf, row_count), min(max(split, 2 * leaf), row_count + 1)

    def columns_per_node(self, width: int) -> int:
        given = self.max_features
        if given is None:
            return width
        if isinstance(given, str):
            rule = {"sqrt": math.sqrt, "log2": math.log2}[
                one_of(given, "max_features", ("sqrt", "log2"))
            ]
            return max(1, int(rule(width)))
        return min(width, _count(given, "max_features", width, 1, math.floor))

    def generator(self) -> Any:
        given = self.random_state
        if isinstance(given, np.random.RandomState | np.random.Generator):
            return given
        if given is None:  # The global one, as in scikit-learn, so that numpy.random.seed works.
            return np.random
        return np.random.RandomState(whole_number(given, "random_state", 0, 2**32 - 1))

    def pruning_confidence(self) -> float | None:
        if self.pruning is None:
            return None
        default = DEFAULT_CONFIDENCE[self.pruning]
        most = 0.5 if self.pruning == "pessimistic" else 1
        level = number(
            default if self.confidence is None else self.confidence, "confidence", 0, most
        )
        if level == 0:
            raise InputError("confidence must be above 0")
        return level

    def cost_matrix(self, classes: Sequence[Any]) -> Array | None:
        """Return the costs in the order of the classes."""
        return None if self.cost is None else cost_matrix(self.cost, classes)

    def row_weights(self, sample_weight: Any, codes: Array, classes: Sequence[Any]) -> Array | None:
        """Return each row's weight times its class's, or None if all are 1."""
        weights = None
        if sample_weight is not None:
            weights = non_negative_array(sample_weight, "sample_weight")
            if weights.shape not in ((), codes.shape):
                raise InputError(f"sample_weight has shape {weights.shape}, for {len(codes)} rows")
            weights = np.broadcast_to(weights, codes.shape)
        if self.class_weight is not None:
            scale = self._class_weights(np.bincount(codes), classes)
            weights = scale[codes] if weights is None else scale[codes] * weights
        if weights is not None and not 0 < weights.sum() < 1e300:
            raise InputError("the weights must not be all zero, and their sum must be below 1e300")
        return None if weights is None or (weights == 1).all() else weights

    def _class_weights(self, counts: Array, classes: Sequence[Any]) -> Array:
        given = self.class_weight
        if isinstance(given, Mapping):
            # As in scikit-learn, a fold may lack a class; but a misspelt one is an error.
            unknown = [label for label in given if label not in classes]
            if unknown and not all(label in given for label in classes):
                raise InputError(f"class_weight names {unknown[0]!r}, which is no class")
            return non_negative_array([given.get(label, 1) for label in classes], "class_weight")
        one_of(given, "class_weight", ("balanced",))
        return counts.sum() / (len(counts) * counts)


def _count(given: Any, name: str, whole: int, least: int, rounding: Any = math.ceil) -> int:
    """Read a count, or a float that is a share of `whole`."""
    if isinstance(given, Real) and not isinstance(given, Integral) and 0 < float(given) <= 1:
        return max(least, rounding(given * whole))
    return whole_number(given, name, least)
