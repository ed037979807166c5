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
from ported.app.results import Files, show_result, state_of
from ported.app.score_views import score_view
from ported.app.tab import Tab
from ported.app.widgets import tile
from ported.app.work import Work
from ported.model.model import Model
from ported.scores import Scores
from ported.workflow.cross_validation import Validation
from ported.workflow.exports import exported
from ported.workflow.recipes import Recipe
from ported.workflow.reproducing import MODEL_FILE, training_code

VIEWS = ("Tree", "Outline", "Rules", "Importance", "Scores", "Code")
_DEPTHS = {**{str(depth): f"To depth {depth}" for depth in (2, 3, 4, 5, 6, 8, 10)}, "": "Any depth"}
_FIRST_DEPTH = "4"
_MOST_LINES = 2000
_MOST_BARS = 50


@dataclass(frozen=True, eq=False)
class FittedTree:
    """A tree, how it was made, and how it does on its own rows."""

    recipe: Recipe
    model: Model
    training: Scores | None

    @staticmethod
    def of(recipe: Recipe, model: Model) -> "FittedTree":
        roles, cost = recipe.data.roles, recipe.learner.cost_of(recipe.given)
        with suppress(InputError):  # Some trees refuse rows that they were fitted to.
            scores = workflow.score_table(model, roles.table, roles.target, cost)[0]
            return FittedTree(recipe, model, scores)
        return FittedTree(recipe, model, None)


class TreeResult:
    """`awaited` is what the page waits for, if that is not always the tree's view."""

    def __init__(
        self,
        tab: Tab,
        page: str,
        fitted: Callable[[], FittedTree],
        validation: Work[Validation] | None = None,
        awaited: Callable[[], object] | None = None,
    ) -> None:
        self._tab, self._page, self._fitted, self._validation = tab, page, fitted, validation
        self.view = Work(tab, f"{page} view", "Drawing", self._asked, self._content)
        show_result(tab, page, self._tiles, self.view, self._files, awaited)

    def _asked(self) -> tuple[FittedTree, str, str, Validation | None]:
        fitted, view = self._fitted(), self._tab[f"{self._page}_view"] or VIEWS[0]
        depth = self._tab[f"{self._page}_depth"]
        held_out = self._validation.if_ready() if self._validation and view == "Scores" else None
        return fitted, view, _FIRST_DEPTH if depth is None else depth, held_out

    def _content(
        self, asked: tuple[FittedTree, str, str, Validation | None], _: object
    ) -> TagChild:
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
            return _rules(model)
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
            self._validation_tile(fitted, self._validation) if self._validation else None,
            class_="tiles",
        )

    def _validation_tile(self, fitted: FittedTree, validation: Work[Validation]) -> Tag:
        title = "Cross-validated accuracy"
        if fitted.recipe.folds is None:
            return tile(title, "–", "give a number of folds")
        if (found := validation.if_ready()) is None:
            return tags.div(tags.span(title), state_of(validation), class_="tile")
        return tile(
            title, percent(found.scores.accuracy), f"held out, in {fitted.recipe.folds} folds"
        )

    def _files(self) -> Files:
        model = self._fitted().model
        return {
            "Model": (MODEL_FILE, partial(exported, model, "json")),
            "Rules": ("rules.csv", partial(exported, model, "rules")),
            "SVG": ("tree.svg", partial(widgets.drawn, partial(views.tree_picture, model, "svg"))),
            "PNG": ("tree.png", partial(widgets.drawn, partial(views.tree_picture, model, "png"))),
            "MATLAB function": ("predict_tree.m", partial(exported, model, "matlab")),
            "R function": ("predict_tree.R", partial(exported, model, "r")),
        }


def _rules(model: Model) -> TagChild:
    """The largest come first, and the columns that may be missing last, as they take much room."""
    rules = views.rules_table(model)
    top = rules.sort_values("Rows", ascending=False, kind="stable").head(widgets.MOST_ROWS)
    top = top.assign(Class=top.Class.map(shown), **{"Or missing": top.pop("OrMissing")})
    rows = (map(widgets.cell_text, row) for row in top.itertuples(index=False))
    return TagList(widgets.table(top.columns, rows, "rules"), widgets.rest_note(len(rules)))


def _importances(model: Model) -> TagChild:
    top = views.importance_table(model).head(_MOST_BARS).itertuples(index=False)
    rows = ((name, share, f"{percent(share)}, {counted(n, 'split')}") for name, share, n in top)
    rest = len(model.columns) - _MOST_BARS
    return TagList(
        widgets.notes(["Each column's share of the impurity that the splits remove."]),
        widgets.bars(rows, f"and {rest:,} more" * (rest > 0)),
    )


def _scores(fitted: FittedTree, held_out: Validation | None) -> TagChild:
    found, said = {}, "Training scores are optimistic, as the tree has seen those rows."
    if held_out is not None:
        found = {
            "Cross-validated": held_out.scores,
            "Cross-validated, per group": held_out.per_group,
        }
        said = f"The held-out rows of {held_out.folds.title()}. {said}"
    found["Training rows"] = fitted.training
    ready = {title: scores for title, scores in found.items() if scores is not None}
    return TagList(widgets.notes([said]), score_view(ready))
