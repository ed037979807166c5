"""The Interactive page: a person answers a stepping learner's questions."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from htmltools import Tag, TagChild, TagList, tags
from shiny import reactive

from ported import views
from ported._base.text import counted, percent, printable, shown
from ported.app import widgets
from ported.app.data_page import DataPage
from ported.app.results import result_layout, state_of, when_ready
from ported.app.settings import TypedSettings
from ported.app.settings_form import learners_that_ask, settings_form
from ported.app.tab import Tab
from ported.app.tree_result import VIEWS, FittedTree, TreeResult
from ported.app.widgets import button, slot
from ported.app.work import Lacking, Work
from ported.learning.steps import BEST, CHOICES
from ported.model.model import Model
from ported.workflow.recipes import Recipe

_PREVIEW_DEPTH = 2


def layout() -> TagList:
    return TagList(
        tags.aside(settings_form("Interactive", learners_that_ask(True), many=False)),
        result_layout("Interactive", VIEWS, tags.div(slot("question"), class_="outcome")),
    )


@dataclass(frozen=True, eq=False)
class _Step:
    """What follows some answers: a question, or else the finished tree."""

    answers: list[Any]
    question: TagChild = None
    fitted: FittedTree | None = None


class InteractivePage:
    """Answers belong to the settings under which they were given."""

    def __init__(self, tab: Tab, data: DataPage) -> None:
        self._settings = TypedSettings(tab, "Interactive", data)
        self._answered: reactive.Value[list[tuple[Recipe, list[Any]]]] = reactive.Value([])
        self._step = Work(tab, "step", "Growing the tree", self._asked, _next_step)
        self._result = TreeResult(tab, "Interactive", self._fitted, awaited=self._all_work)
        tab.on("answers", self._answer)
        tab.show("question", when_ready(self._question), "Interactive")
        self._settings.mark_errors_of(self._step)

    def model(self) -> Model:
        return self._fitted().model

    def _asked(self) -> Recipe:
        recipe = self._settings.recipe()
        answers = next((given for each, given in self._answered() if each == recipe), [])
        return replace(recipe, given=recipe.given | {CHOICES.name: answers})

    def _answer(self, answers: Any) -> None:
        if state_of(self._settings.recipe) is None:
            recipe = self._settings.recipe()
            others = [
                (each, given)
                for each, given in self._answered()
                if each.data is recipe.data and each != recipe
            ]
            self._answered.set([*others, (recipe, list(answers))])

    def _fitted(self) -> FittedTree:
        if (fitted := self._step().fitted) is None:
            raise Lacking("That tree is not finished", "Answer its questions.", "Interactive")
        return fitted

    def _all_work(self) -> None:
        if self._step().fitted is not None:
            self._result.view()

    def _question(self) -> TagChild:
        step = self._step()
        answers, is_open = step.answers, step.fitted is None
        title = f"Question {len(answers) + 1}" if is_open else "The tree is finished"
        so_far = ", ".join(map(str, answers))
        none = "Choose the split of the marked node." if is_open else "There was nothing to ask."
        return TagList(
            tags.div(
                tags.div(
                    tags.h1(title), widgets.notes([f"Answers: {so_far}" if answers else none])
                ),
                button("Undo", "answers", answers[:-1], disabled=not answers, id="undo"),
                button("Start over", "answers", [], disabled=not answers, id="start-over"),
                button("Finish with the best", "answers", [*answers, BEST], disabled=not is_open),
                class_="heading asking" if is_open else "heading",
            ),
            step.question,
        )


def _next_step(recipe: Recipe, _: object) -> _Step:
    learner: Any = recipe.learner
    answers = recipe.given[CHOICES.name]
    found = learner.step(recipe.data.roles.training(learner), recipe.settings(), answers)
    if isinstance(found, Model):
        return _Step(answers, fitted=FittedTree.of(recipe, found))
    offers = (_offer(each, [*answers, place]) for place, each in enumerate(found.offers, 1))
    return _Step(answers, TagList(_situation(found), tags.div(*offers, class_="offers")))


def _situation(question: Any) -> Tag:
    """A question need have no more than text. One that has a `node` is drawn."""
    if not hasattr(question, "node"):
        return tags.pre(str(question), class_="card")
    node = question.node
    shares = ", ".join(f"{shown(name)} {percent(p)}" for name, p in node.Probability.items())
    said = [f"The marked node, {shown(node.name)}, has {counted(node.Count, 'row')}: {shares}."]
    if question.moot:
        said.append(f"The answer cannot matter: the node stays a leaf, as {question.moot}.")
    draw = partial(views.tree_picture, node.model, marked=node.index)
    image = widgets.picture(draw, f"The tree so far, open at {printable(node.pathString)}")
    return tags.div(widgets.zoomable(image, widgets.notes([" ".join(said)])), class_="card so-far")


def _offer(offer: Any, answers: list[Any]) -> Tag:
    number = answers[-1]
    choose = button(
        f"Choose {number}", "answers", answers, class_="primary once", id=f"offer-{number}"
    )
    if not hasattr(offer, "tree"):
        return tags.div(tags.pre(str(offer)), choose, class_="card")
    draw = partial(views.tree_picture, offer.tree.model, max_depth=_PREVIEW_DEPTH, bare=True)
    facts = f"Training accuracy {percent(offer.accuracy)}; value {offer.value:.4g}"
    return tags.div(
        tags.div(
            tags.div(tags.h2(shown(offer.left)), widgets.notes([facts])), choose, class_="heading"
        ),
        widgets.notes(["Pruning would undo this split, and leave the node a leaf."])
        if offer.collapses
        else widgets.picture(draw, f"What would grow from offer {number}"),
        class_="card",
    )
