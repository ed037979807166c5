"""The Tune page: a search that starts on request, and its ranking."""

from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from htmltools import Tag, TagChild, TagList, tags
from shiny import reactive

from ported import workflow
from ported._base.text import counted
from ported.app import widgets
from ported.app.code_view import code_view
from ported.app.data_page import DataPage
from ported.app.results import Files, result_layout, show_result, state_of
from ported.app.settings import TypedSettings, typed_for
from ported.app.settings_form import fold_fields, learners_that_ask, settings_form
from ported.app.tab import Tab
from ported.app.widgets import button, field, select, tile
from ported.app.work import Lacking, Work
from ported.learning.grid import expand
from ported.model.model import Model
from ported.workflow.recipes import Recipe
from ported.workflow.reproducing import MODEL_FILE, training_code
from ported.workflow.saving import model_json
from ported.workflow.tuning_report import Tuning

_VIEWS = ("Averages", "Each fold", "Plot", "Code")
_TRAINING = "train_"


def layout() -> TagList:
    measures = {each: each.replace("_", " ") for each in workflow.MEASURES}
    folds = fold_fields(
        field("Rank by", select("measure", measures)),
        field(
            "Outer folds",
            widgets.text_input("outer_folds", placeholder="none"),
            "Repeats the search, for a score that is not optimistic.",
        ),
        help="At least 2.",
    )
    advice = "Give values as 1, 5, 20, or a range as 1:8, or with a step as 0:0.01:0.1."
    return TagList(
        tags.aside(
            widgets.notes([advice]),
            settings_form("Tune", learners_that_ask(False), folds, many=True),
            tags.div(button("Start the search", "search", class_="primary"), class_="start"),
        ),
        result_layout("Tune", _VIEWS),
    )


class _Order(NamedTuple):
    column: str = "rank"
    rises: bool = True


class TunePage:
    """A search is kept while its settings are changed, and is shown again if they come back."""

    def __init__(self, tab: Tab, data: DataPage) -> None:
        self._tab, self._settings = tab, TypedSettings(tab, "Tune", data)
        self._started: reactive.Value[Recipe | None] = reactive.Value(None)
        self._order = reactive.Value(_Order())
        self._search = Work(tab, "search", "Searching", self._started, Recipe.tune)
        self._count = Work(tab, "count", "Counting", self._settings.recipe, _setting_count)
        view = Work(tab, "search view", "Drawing", self._asked, lambda asked, _: _content(*asked))
        tab.on("search", self._start)
        tab.on("sort", lambda order: self._order.set(_Order(*order)))
        tab.on("use", self._take_to_fit)
        show_result(tab, "Tune", lambda: _tiles(self._found()), view, self._files)
        self._settings.mark_errors_of(self._found)

    def model(self) -> Model:
        return self._found().best_model

    def _start(self, _: object) -> None:
        if state_of(self._settings.recipe) is None:
            self._started.set(self._settings.recipe())
            self._order.set(_Order())
            self._search.restart()

    def _found(self) -> Tuning:
        if (recipe := self._settings.recipe()) == self._started():
            return self._search()
        title = "Ready to search" if self._started() is None else "The settings have changed"
        plan = f"{counted(self._count(), 'setting')} will be tried in {recipe.folds} folds."
        raise Lacking(title, plan, action=("Start the search", "search"))

    def _asked(self) -> tuple[Any, ...]:
        view = self._tab["Tune_view"] or _VIEWS[0]
        return self._found(), self._started(), view, self._order(), self._tab["against"]

    def _take_to_fit(self, rank: int) -> None:
        if state_of(self._found) is None:
            found, recipe = self._found(), self._settings.recipe()
            row = {name: found.ranking[name].iloc[rank - 1] for name in found.parameters}
            typed = typed_for(recipe, row, self._tab[self._settings.form])
            self._tab.fill("Fit_settings", typed, send=True)
            self._tab.tell("open", page="Fit")

    def _files(self) -> Files:
        found = self._found()
        return {
            "Best model": (MODEL_FILE, partial(model_json, found.best_model)),
            "Averages": ("averages.csv", found.csv),
            "Each fold": ("folds.csv", partial(found.csv, by_fold=True)),
        }


def _setting_count(recipe: Recipe, _: object) -> int:
    return len(expand(recipe.learner, recipe.settings(), recipe.grid).points)


def _tiles(found: Tuning) -> TagChild:
    return tags.div(
        tile("Settings tried", f"{len(found.ranking):,}", found.folds.title()),
        tags.div(
            *(
                (tags.small if place else tags.b)(widgets.sentence(line))
                for place, line in enumerate(found.verdict().splitlines())
            ),
            class_="tile verdict",
        ),
        class_="tiles",
    )


def _content(found: Tuning, recipe: Recipe, view: str, order: _Order, against: Any) -> TagChild:
    if view == "Code":
        return code_view(training_code(recipe))
    if view != "Plot":
        return _table(found, found.ranking if view == "Averages" else found.details, order)
    name = against if against in found.parameters else found.parameters[0]
    names = {each: each for each in found.parameters}
    return TagList(
        field("Against", select("against", names, name, id="against"), class_="inline"),
        widgets.picture(lambda: found.plot(name).content("svg"), f"The score against {name}"),
    )


def _table(found: Tuning, frame: pd.DataFrame, order: _Order) -> TagChild:
    order = order if order.column in frame else _Order()
    key = frame[order.column]
    if order.column in found.parameters:  # Numbers in their order, and then any text.
        key = pd.to_numeric(key, errors="coerce")
    keys = pd.DataFrame({"number": key, "text": frame[order.column].astype(str)})
    places = keys.sort_values(["number", "text"], ascending=order.rises, kind="stable").index

    def heading(place: int, name: str) -> Tag:
        is_key, is_setting = name == order.column, name in ("rank", "fold", *found.parameters)
        label = name if is_setting else name.removeprefix(_TRAINING).replace("_", " ")
        rows = "training" if name.startswith(_TRAINING) else "held out"
        note = None if is_setting or name in ("leaves", "error") else tags.small(rows)
        rises = not order.rises if is_key else is_setting
        return tags.th(
            button([note, label], "sort", [name, rises], id=f"sort-{place}"),
            aria_sort=("ascending" if order.rises else "descending") if is_key else None,
        )

    digits = dict.fromkeys(found.parameters) | {"leaves": 1}
    rows = (
        [
            button("Fit", "use", row[0], aria_label=f"Fit the setting of rank {row[0]}"),
            *(widgets.cell_text(v, digits.get(k, 4)) for k, v in zip(frame, row, strict=True)),
        ]
        for row in frame.loc[places[: widgets.MOST_ROWS]].itertuples(index=False)
    )
    headings = ["", *(heading(*each) for each in enumerate(frame.columns))]
    return TagList(widgets.table(headings, rows, "ranking"), widgets.rest_note(len(frame)))
