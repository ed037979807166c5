"""The package's two learners as the registry knows them. Every fit imports this, so it is light."""

from collections.abc import Mapping, Sequence
from typing import Any

from ported._base.threads import thread_count
from ported.learning.learner import Learner
from ported.learning.parameters import Parameter
from ported.learning.steps import CHOICES, Question, SteppingLearner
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
        from ported.imbtree.fitting import Fit

        return Fit.of(rows, settings).model(hooks)

    def growth_key(self, settings: Mapping[str, Any]) -> Any:
        # Tuned labels depend on all the leaves, and a cf of 0 is refused even where it is not used.
        if settings["class_th"] == "tuned" or settings["cf"] == 0:
            return None
        # Any cp puts errors in the candidates' rows, where they can decide (zero-row-competes).
        steers = {"cp": settings["cp"] > 0, "overfit": settings["overfit"] == "avoid"}
        return {**settings, "depth": None, "cf": None, **steers}

    def fit_many(self, rows: Training, many: Sequence[Mapping[str, Any]], hooks: Any) -> Any:
        from ported.imbtree.sharing import fit_many

        return fit_many(rows, many, hooks)

    def own_folds(self, target: Any, count: int, seed: int) -> tuple[Any, str]:
        from ported.r import createFolds, set_seed

        numbers = createFolds(target, count, list=False, rng=set_seed(seed))
        return numbers, f"caret's createFolds after set.seed({seed})"

    def text(self, model: Model) -> str:
        from ported.imbtree.results import tree_table

        return tree_table(model, isinstance(self, SteppingLearner)).removesuffix("\n")

    def python(self, model: Model) -> Any:
        from ported.imbtree.nodes import TreeNode

        return TreeNode(model)

    def from_options(self, options: Mapping[str, Any]) -> dict[str, Any]:
        given = {**options, "jobs": thread_count(options.get("jobs"))}
        if given.get("pruning") == "pessimistic":
            given["pruning"] = "prune"
        return super().from_options(given)


class InteractiveLearner(ImbTreeLearner, SteppingLearner):
    name = "ImbTreeEntropyInter"
    help = "The R package's interactive tree: you choose among the best splits."
    estimator = Learner.estimator
    parameters = (
        *ImbTreeLearner.parameters,
        Parameter(
            "amb_prob",
            "number",
            1,
            "Ask, unless some split leaves the likeliest class this far ahead on both sides.",
        ),
        Parameter("top_split", "integer", 2, "How many splits to offer.", least=2),
        Parameter("var_lev", "flag", True, "Offer each split on another column."),
        Parameter("amb_class", "other", None, "Ask only at nodes with much of these classes."),
        Parameter("amb_class_freq", "other", None, "For each of them, the share that is much."),
        CHOICES,
    )

    def fit(self, rows: Training, settings: Mapping[str, Any], hooks: Any = None) -> Model:
        from ported.imbtree.consultation import consult_to_the_end
        from ported.imbtree.fitting import Fit

        return consult_to_the_end(Fit.of(rows, settings), settings, hooks=hooks)

    def step(
        self, rows: Training, given: Mapping[str, Any], answers: Sequence[Any] = ()
    ) -> Question | Model:
        from ported.imbtree.consultation import consult
        from ported.imbtree.fitting import Fit

        settings = self.settings(given)
        return consult(Fit.of(rows, settings), settings, answers)


LEARNER, INTERACTIVE = ImbTreeLearner(), InteractiveLearner()


def ported_learners() -> list[Learner]:
    return [LEARNER, INTERACTIVE]
