"""`clssr_tree` as the registry knows it. Every fit imports this, so it is light."""

from collections.abc import Mapping, Sequence
from typing import Any

from ported._base.checks import one_of
from ported._base.errors import InputError
from ported.learning.learner import Learner
from ported.learning.parameters import Parameter
from ported.learning.training import Training
from ported.model.model import Model

_PRUNINGTYPES = {"none": 0, "levels": 1, "chi2": 3}


class IRootLabLearner(Learner):
    name = "clssr_tree"
    help = "IRootLab's tree, with its defaults and quirks. It takes only numbers."
    estimator = "ported.sklearn:IRootLabClassifier"
    takes_weights = False
    parameters = (
        Parameter("fsgt", "criterion", "fsgt_infgain", "What chooses a split.", option="criterion"),
        Parameter(
            "pruningtype",
            "number",
            1,
            "0 does not prune, 1 stops at no_levels_max, and 3 at chi2threshold.",
            option="pruning",
        ),
        Parameter(
            "no_levels_max",
            "number",
            5,
            "The most nodes on a path, the root included.",
            option="max-depth",
        ),
        Parameter("chi2threshold", "number", 3, "A split must have a chi-square above this."),
    )

    def fit(self, rows: Training, settings: Mapping[str, Any], hooks: Any = None) -> Model:
        from ported.irootlab.training import fit_table

        return fit_table(rows, settings, hooks)

    def growth_key(self, settings: Mapping[str, Any]) -> Any:
        return None if settings["pruningtype"] == 2 else [settings["fsgt"]]

    def fit_many(self, rows: Training, many: Sequence[Mapping[str, Any]], hooks: Any) -> Any:
        from ported.irootlab.training import fit_many

        return fit_many(rows, many, hooks)

    def text(self, model: Model) -> str:
        return self.python(model).get_treedescription()

    def python(self, model: Model) -> Any:
        from ported.irootlab.tree import clssr_tree

        return clssr_tree.from_model(model)

    def from_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        from ported.criteria.shapes import as_criterion

        given, pruning = dict(options), options.get("pruning")
        if pruning is not None:
            given["pruning"] = _PRUNINGTYPES[one_of(pruning, "--pruning", _PRUNINGTYPES)]
        if "max-depth" in given:
            if pruning not in (None, "levels"):
                raise InputError(f"clssr_tree has no depth limit together with --pruning {pruning}")
            given["max-depth"] += 1
        if "param" in given:
            criterion = as_criterion(given.get("criterion", self.defaults["fsgt"]), "--criterion")
            given["criterion"] = criterion.bind(given.pop("param"), "--param")
        return super().from_options(given)


LEARNER = IRootLabLearner()


def ported_learners() -> list[Learner]:
    return [LEARNER]
