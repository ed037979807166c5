"""The learner without quirks, as the registry knows it. Every fit imports this, so it is light."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from pkgutil import resolve_name
from typing import Any

from ported.learning.learner import Learner
from ported.learning.parameters import Parameter
from ported.learning.training import Training
from ported.model.model import Model

_STOPS = dict.fromkeys(("max_depth", "min_samples_split", "min_impurity_decrease"))
_PRUNINGS = dict.fromkeys(("ccp_alpha", "pruning", "confidence"))


class PlainLearner(Learner):
    name = "TreeClassifier"
    help = "An exact tree without quirks, with categories, missing values and costs."
    estimator = "ported.sklearn:TreeClassifier"
    takes_sparse = True
    parameters = (
        Parameter("criterion", "criterion", "Shannon", "What scores a split.", option="criterion"),
        Parameter(
            "criterion_params",
            "criterion parameters",
            None,
            "The criterion's parameters.",
            option="param",
        ),
        Parameter(
            "max_depth", "integer", None, "The most splits on a path.", least=1, option="max-depth"
        ),
        Parameter(
            "min_samples_leaf",
            "number",
            1,
            "The fewest rows in a leaf, or their share.",
            least=0,
            option="min-leaf",
        ),
        Parameter(
            "min_samples_split", "number", 2, "The fewest rows to split, or their share.", least=0
        ),
        Parameter(
            "min_weight_fraction_leaf",
            "number",
            0.0,
            "A leaf's least share of the weight.",
            least=0,
            most=0.5,
        ),
        Parameter("min_impurity_decrease", "number", 0.0, "The least gain of a split.", least=0),
        Parameter(
            "max_features",
            "other",
            None,
            "Columns to draw per node: a count, a share, sqrt or log2.",
        ),
        Parameter("random_state", "other", 0, "The seed for max_features."),
        Parameter("max_leaf_nodes", "integer", None, "The most leaves, grown best first.", least=2),
        Parameter(
            "monotonic_cst",
            "other",
            None,
            "For each column 1, -1 or 0: how the second of two classes must go with it.",
        ),
        Parameter("class_weight", "other", None, "balanced, or a weight for each class."),
        Parameter("cost", "cost", None, "Each leaf predicts its cheapest class.", option="cost"),
        Parameter(
            "ccp_alpha",
            "number",
            0.0,
            "The price of a leaf in pruning by cost and complexity.",
            least=0,
        ),
        Parameter(
            "pruning",
            "choice",
            None,
            "As C4.5 does, or by a chi-square test.",
            choices=(None, "pessimistic", "chi2"),
            option="pruning",
        ),
        Parameter(
            "confidence",
            "number",
            None,
            "Lower prunes more; by default 0.25, or 0.05 for chi2.",
            least=0,
            most=1,
        ),
        Parameter(
            "n_jobs", "integer", None, "Threads, which never change the result.", option="jobs"
        ),
    )

    def fit(self, rows: Training, settings: Mapping[str, Any], hooks: Any = None) -> Model:
        from ported.learner.fitting import fit_tree
        from ported.learner.settings import Settings

        return fit_tree(self.name, rows, Settings(**settings), hooks).model

    def growth_key(self, settings: Mapping[str, Any]) -> Any:
        draws = settings["max_features"] is not None
        if draws and not isinstance(settings["random_state"], Integral):
            return None
        # Which columns a node draws, and whether it is within the budget, depend on other nodes.
        is_local = not draws and settings["max_leaf_nodes"] is None
        return {**settings, **_PRUNINGS, **(_STOPS if is_local else {})}

    def fit_many(self, rows: Training, many: Sequence[Mapping[str, Any]], hooks: Any) -> Any:
        from ported.learner.sharing import fit_many

        return fit_many(self.name, rows, many, hooks)

    def python(self, model: Model) -> Any:
        return resolve_name(self.estimator).from_model(model)


def ported_learners() -> list[Learner]:
    return [PlainLearner()]
