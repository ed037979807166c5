"""A fitted tree with all its views and downloads, as Fit and Interactive show it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from htmltools import Tag, TagChild, TagList, tags

from ported import views, workflow
from ported._base.errors import InputError
from ported._base.text import counted, percent, shown
from ported.app import widgets
from ported.app.code_view import code_view
from ported.app.score_views import score_view
from ported.app.states import state_of, when_ready
from ported.app.tab import Tab
from ported.app.widgets import slot, tile
from ported.app.work import Work
from ported.files.spreadsheet import csv_text
from ported.model.model import Model
from ported.scores import Scores
from ported.workflow.cross_validation import Validation
from ported.workflow.recipes import Recipe
from ported.workflow.reproducing import MODEL_FILE, training_code
from ported.workflow.saving import model_json

_VIEWS = ("Tree", "Outline", "Rules", "Importance", "Scores", "Code")
_DEPTHS = {**{str(depth): f"To depth {depth}" for depth in (2, 3, 4, 5, 6, 8, 10)}, "": "Any depth"}
_FIRST_DEPTH = "5"
_MOST_LINES = 2000
_MOST_BARS = 50


@dataclass(frozen=True, eq=False)
class Fitted:
    """A tree, how it was made, and how it does on its own rows."""

    recipe: Recipe
    model: Model
    training: Scores | None

    @staticmethod
    def of(recipe: Recipe, model: Model) -> "Fitted":
        roles, cost = recipe.data.roles, recipe.learner.cost_of(recipe.given)
        with suppress(InputError):  # Some trees refuse rows that they were fitted to.
            scores = workflow.score_table(model, roles.table, roles.target, cost)[0]
            return Fitted(recipe, model, scores)
        return Fitted(recipe, model, None)


def layout(page: str) -> Tag:
    return tags.div(
        slot(f"{page}_tiles"),
        tags.div(
            widgets.switch(f"{page}_view", {name: name for name in _VIEWS}, "View of the tree"),
            slot(f"{page}_content"),
            class_="card",
        ),
        slot(f"{page}_downloads"),
        class_="outcome",
    )


class TreeResult:
    """`view` is the last work that the page waits for."""

    def __init__(
        self,
        tab: Tab,
        page: str,
        fitted: Callable[[], Fitted],
        validation: Work[Validation] | None = None,
    ) -> None:
        self._tab, self._page, self._fitted, self._validation = tab, page, fitted, validation
        self.view = Work(tab, f"{page} view", "Drawing", self._asked, self._content)
        tab.show(f"{page}_tiles", when_ready(self._tiles), page)
        tab.show(f"{page}_content", when_ready(self.view), page)
        tab.show(f"{page}_downloads", when_ready(self._downloads), page)

    def _asked(self) -> tuple[Fitted, str, str, Validation | None]:
        fitted, view = self._fitted(), self._tab[f"{self._page}_view"] or _VIEWS[0]
        depth = self._tab[f"{self._page}_depth"]
        held_out = self._validation.if_ready() if self._validation and view == "Scores" else None
        return fitted, view, _FIRST_DEPTH if depth is None else depth, held_out

    def _content(self, asked: tuple[Fitted, str, str, Validation | None], _: object) -> TagChild:
        fitted, view, depth, held_out = asked
        model = fitted.model
        if view == "Tree":
            name = f"{self._page}_depth"
            depths = widgets.select(name, _DEPTHS, depth, id=name, aria_label="How deep to draw")
            draw = partial(views.tree_picture, model, "svg", int(depth) if depth else None)
            return widgets.zoomable(widgets.picture(draw, "The tree; Outline has its text"), depths)
        if view == "Outline":
            is_short = len(model.tree) <= _MOST_LINES
            text = (
                fitted.recipe.learner.text(model)
                if is_short
                else views.tree_text(model, _MOST_LINES)
            )
            return tags.pre(text, class_="scroll outline", tabindex=0)
        if view == "Rules":
            rules = views.rules_table(model).sort_values("Rows", ascending=False, kind="stable")
            return widgets.frame_table(rules.assign(Class=rules.Class.map(shown)), "rules")
        if view == "Importance":
            return _importances(model)
        return (
            _scores(fitted, held_out)
            if view == "Scores"
            else code_view(training_code(fitted.recipe))
        )

    def _tiles(self) -> Tag:
        fitted = self._fitted()
        tree, training = fitted.model.tree, fitted.training
        return tags.div(
            tile("Leaves", f"{tree.is_leaf.sum():,}", f"depth {tree.depth.max()}"),
            tile(
                "Training accuracy",
                percent(training.accuracy) if training else "–",
                f"optimistic: its own {counted(tree.count[0], 'row')}",
            ),
            self._validation and self._validation_tile(fitted, self._validation),
            class_="tiles",
        )

    def _validation_tile(self, fitted: Fitted, validation: Work[Validation]) -> Tag:
        title = "Cross-validated accuracy"
        if fitted.recipe.folds is None:
            return tile(title, "–", "give a number of folds")
        if (found := validation.if_ready()) is None:
            return tags.div(tags.span(title), state_of(validation), class_="tile")
        return tile(
            title, percent(found.scores.accuracy), f"held out, in {fitted.recipe.folds} folds"
        )

    def _downloads(self) -> Tag:
        model = self._fitted().model
        files: dict[str, tuple[str, Callable[[], str | bytes]]] = {
            "Model": (MODEL_FILE, partial(model_json, model)),
            "Rules": ("rules.csv", lambda: csv_text(views.rules_table(model))),
            "SVG": ("tree.svg", partial(widgets.drawn, partial(views.tree_picture, model, "svg"))),
            "PNG": ("tree.png", partial(widgets.drawn, partial(views.tree_picture, model, "png"))),
            "MATLAB function": ("predict_tree.m", partial(views.matlab_function, model)),
            "R function": ("predict_tree.R", partial(views.r_function, model)),
        }
        buttons = (self._tab.download(label, *file) for label, file in files.items())
        return tags.div(tags.span("Download"), *buttons, class_="downloads")


def _importances(model: Model) -> TagChild:
    rows = views.importance_table(model).head(_MOST_BARS).itertuples(index=False)
    bars = (
        [
            tags.span(shown(name)),
            tags.meter(value=share, aria_label=shown(name)),
            tags.small(f"{percent(share)}, {counted(splits, 'split')}"),
        ]
        for name, share, splits in rows
    )
    rest = f" These are the first {_MOST_BARS}." * (len(model.columns) > _MOST_BARS)
    said = "Each column's share of the impurity that the splits remove." + rest
    return TagList(widgets.notes([said]), tags.div(*bars, class_="bars"))


def _scores(fitted: Fitted, held_out: Validation | None) -> TagChild:
    found = {
        "Cross-validated": held_out and held_out.scores,
        "Cross-validated, per group": held_out and held_out.per_group,
        "Training rows": fitted.training,
    }
    said = ["Training scores are optimistic, as the tree has seen those rows."]
    if held_out is not None:
        said.insert(0, f"Held-out rows, in {held_out.folds.title()}.")
    ready = {title: scores for title, scores in found.items() if scores is not None}
    return TagList(widgets.notes([" ".join(said)]), score_view(ready))
