"""The Fit page: a tree that follows its settings."""

from htmltools import TagList, tags

from ported.app.data_page import DataPage
from ported.app.results import result_layout
from ported.app.settings import TypedSettings
from ported.app.settings_form import fold_fields, learners_that_ask, settings_form
from ported.app.tab import Tab
from ported.app.tree_result import VIEWS, FittedTree, TreeResult
from ported.app.work import Lacking, Work
from ported.model.model import Model
from ported.workflow.recipes import Recipe


def layout() -> TagList:
    folds = fold_fields(help="Empty for none.")
    return TagList(
        tags.aside(settings_form("Fit", learners_that_ask(False), folds, many=False)),
        result_layout("Fit", VIEWS),
    )


class FitPage:
    def __init__(self, tab: Tab, data: DataPage) -> None:
        settings = TypedSettings(tab, "Fit", data)
        self._fitted = Work(
            tab,
            "fit",
            "Fitting",
            settings.recipe,
            lambda recipe, progress: FittedTree.of(recipe, recipe.fit(progress)),
        )
        validation = Work(tab, "validation", "Validating", self._to_validate, Recipe.cross_validate)
        TreeResult(tab, "Fit", self._fitted, validation)
        settings.mark_errors_of(validation)

    def model(self) -> Model:
        return self._fitted().model

    def _to_validate(self) -> Recipe:
        if (recipe := self._fitted().recipe).folds is None:
            raise Lacking("No folds")
        return recipe
