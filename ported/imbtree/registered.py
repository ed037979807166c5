"""`ImbTreeEntropy` as the registry knows it. Every fit imports this, so it is light."""

from collections.abc import Mapping
from typing import Any

from ported._base.threads import thread_count
from ported.learning.learner import Learner
from ported.learning.parameters import Parameter
from ported.learning.training import Training
from ported.model.model import Model


class ImbTreeLearner(Learner):
    name = "ImbTreeEntropy"
    help = "The R package's tree, with its defaults and quirks."
    estimator = "ported.sklearn:ImbTreeClassifier"
    parameters: tuple[Parameter, ...] = (
        Parameter(
            "type",
            "criterion",
            "Shannon",
            "The entropy.",
            choices=("impurity", "split score"),
            option="criterion",
        ),
        Parameter(
            "entropy_par", "criterion parameters", None, "The entropy's parameters.", option="param"
        ),
        Parameter("depth", "number", 5, "The most splits on a path.", least=1, option="max-depth"),
        Parameter("min_obs", "number", 5, "The fewest rows in a leaf.", least=1, option="min-leaf"),
        Parameter(
            "cp",
            "number",
            0,
            "The least share of the root's error that a split must remove.",
            least=0,
        ),
        Parameter(
            "cost",
            "cost",
            None,
            "The cost of each error. Not together with weights.",
            option="cost",
        ),
        Parameter(
            "class_th",
            "choice",
            "equal",
            "How probabilities give a class; all but equal need costs.",
            choices=("equal", "theoretical", "tuned"),
        ),
        Parameter(
            "overfit",
            "choice",
            "leafcut",
            "leafcut joins leaves of one class, avoid never makes them, prune is pessimistic.",
            choices=("none", "leafcut", "prune", "avoid"),
            option="pruning",
        ),
        Parameter(
            "cf", "number", 0.25, "The confidence of prune; lower prunes more.", least=0, most=0.5
        ),
        Parameter(
            "n_cores",
            "integer",
            1,
            "Threads, which never change the result.",
            least=1,
            option="jobs",
        ),
    )

    @staticmethod
    def text_order(text: str) -> Any:
        from ported.r.text import collation_key

        return collation_key(text)

    def fit(self, rows: Training, settings: Mapping[str, Any], hooks: Any = None) -> Model:
        from ported.imbtree.learner import Fit

        return Fit.of(rows, settings).model(hooks)

    def text(self, model: Model) -> str:
        from ported.imbtree.results import tree_table

        return tree_table(model).removesuffix("\n")

    def python(self, model: Model) -> Any:
        from ported.imbtree.nodes import TreeNode

        return TreeNode(model)

    def from_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        given = {**options, "jobs": thread_count(options.get("jobs"))}
        if given.get("pruning") == "pessimistic":
            given["pruning"] = "prune"
        return super().from_options(given)


LEARNER = ImbTreeLearner()


def ported_learners() -> list[Learner]:
    return [LEARNER]
