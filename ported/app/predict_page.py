"""The Predict page: any model, on new data."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from htmltools import TagChild, TagList, tags
from shiny import reactive

from ported._base.errors import InputError
from ported._base.text import percent, shown
from ported.app import widgets
from ported.app.code_view import code_view
from ported.app.data_page import DataPage
from ported.app.file_field import ChosenFile, file_field
from ported.app.results import Files, result_layout, show_result, when_ready
from ported.app.score_views import score_view
from ported.app.tab import Tab
from ported.app.widgets import field, form, select, slot, tile
from ported.app.work import Lacking, NoResult, Work
from ported.files.spreadsheet import csv_text, has_row_names
from ported.model.model import Model
from ported.workflow.applying import Applied, apply_model
from ported.workflow.chosen_data import NamedFile
from ported.workflow.reproducing import MODEL_FILE, PREDICTIONS_FILE, prediction_code
from ported.workflow.saving import model_json

_VIEWS = ("Predictions", "Scores", "Code")
_MODELS = {
    "Fit": "The tree on Fit",
    "Tune": "The best tree on Tune",
    "Interactive": "The tree on Interactive",
    "file": "A saved model",
}
_ROWS = {"file": "A file of new rows", "Data": "The table on Data"}
_COLUMNS_BESIDE = 8


def layout() -> TagList:
    return TagList(
        tags.aside(
            form("model_choice", field("Model", select("model", _MODELS)), data_on="input"),
            file_field("model", "Choose or drop a model", "From ported, R or MATLAB.", False),
            tags.hr(),
            form("rows_choice", field("Rows", select("rows", _ROWS)), data_on="input"),
            file_field("new", "Choose or drop new data", "Columns are matched by name."),
            slot("true_classes"),
        ),
        result_layout("Predict", _VIEWS),
    )


class PredictPage:
    def __init__(self, tab: Tab, data: DataPage, models: Mapping[str, Callable[[], Model]]) -> None:
        self._tab, self._data, self._models = tab, data, models
        self._saved = ChosenFile(
            tab, "model", partial(tab.fill, "model_choice", {"model": "file"}, send=True)
        )
        self._new = ChosenFile(
            tab, "new", partial(tab.fill, "rows_choice", {"rows": "file"}, send=True)
        )
        self._target: reactive.Value[tuple[NamedFile, str] | None] = reactive.Value(None)
        self._loaded = Work(tab, "model", "Reading", self._model_file, lambda file, _: file.model())
        self._applied = Work(
            tab, "predict", "Predicting", self._asked, lambda asked, _: apply_model(*asked)
        )
        view = Work(
            tab,
            "predict view",
            "Drawing",
            lambda: (self._applied(), self._saved_in_use(), tab["Predict_view"]),
            lambda asked, _: _content(*asked),
        )
        tab.on("true classes", self._set_target)
        tab.show("model_state", lambda: _file_note(self._saved(), self._loaded), "Predict")
        tab.show("new_state", lambda: _file_note(self._new(), self._applied_to_new), "Predict")
        tab.show("true_classes", when_ready(lambda: _target_field(self._applied())), "Predict")
        show_result(tab, "Predict", self._tiles, view, self._files)

    def _choice(self, name: str) -> str:
        if (typed := self._tab[f"{name}_choice"]) is None:
            raise Lacking("Starting")
        return typed[name]

    def _model_file(self) -> NamedFile:
        if (file := self._saved()) is None:
            raise Lacking("No model yet", "Choose a file that ported, R or MATLAB saved.")
        return file

    def _saved_in_use(self) -> NamedFile | None:
        return self._saved() if self._choice("model") == "file" else None

    def _model(self) -> Any:
        if (page := self._choice("model")) == "file":
            return self._loaded()
        try:
            return self._models[page]()
        except Lacking as lacking:
            advice = "Make a tree first, or choose a saved model."
            raise Lacking("No model yet", advice, lacking.page or page) from None
        except InputError as error:
            raise Lacking(f"There is no tree on {page}", widgets.sentence(error), page) from None

    def _asked(self) -> tuple[Any, NamedFile, str | None]:
        model = self._model()
        if (
            file := self._new() if self._choice("rows") == "file" else self._data.data().file
        ) is None:
            raise Lacking("No rows to classify yet", "Choose a file that has the tree's columns.")
        chosen_for, target = self._target() or (None, None)
        return model, file, target if chosen_for == file else None

    def _applied_to_new(self) -> None:
        if self._choice("rows") == "file" and not (
            self._saved_in_use() and self._loaded.if_ready() is None
        ):
            self._applied()

    def _set_target(self, place: str) -> None:
        if place and (applied := self._applied.if_ready()):
            self._target.set((applied.file, applied.table.columns[int(place)]))

    def _tiles(self) -> TagChild:
        return _tiles(self._applied(), self._choice("rows") == "Data" and not self._saved_in_use())

    def _files(self) -> Files:
        applied = self._applied()
        is_named = has_row_names(applied.table)
        files = {
            "Predictions": (PREDICTIONS_FILE, partial(csv_text, applied.predictions, is_named))
        }
        return files | {"Model": (MODEL_FILE, partial(model_json, applied.model))}


def _file_note(file: NamedFile | None, use: Callable[[], object]) -> TagChild:
    if file is None:
        return None
    try:
        use()
    except InputError as error:
        return widgets.message(error)
    except NoResult:
        pass
    return widgets.notes([f"Chosen: {file.name}"])


def _target_field(applied: Applied) -> TagChild:
    names = list(applied.table.columns)
    labels: dict[Any, str] = {"": "none"} if applied.target is None else {}
    chosen = names.index(applied.target) if applied.target in names else ""
    control = select(
        "true classes", labels | dict(enumerate(map(shown, names))), chosen, id="true-classes"
    )
    return field("True classes", control, "The column to score against.")


def _tiles(applied: Applied, is_training: bool) -> TagChild:
    counts, size = applied.predictions.iloc[:, -1].value_counts(), len(applied.table)
    accuracy = "–", "not scored"
    if applied.scores is not None:
        basis = (
            "optimistic: the training rows" if is_training else f"against {shown(applied.target)}"
        )
        accuracy = percent(applied.scores.accuracy), basis
    return TagList(
        tags.div(
            tile("Rows", f"{size:,}", shown(applied.file.name)),
            tile("Most often predicted", shown(counts.index[0]), percent(counts.iloc[0] / size)),
            tile("Accuracy", *accuracy),
            class_="tiles",
        ),
        widgets.notes([*applied.table.attrs["guesses"], *applied.remarks]),
    )


def _content(applied: Applied, saved: NamedFile | None, view: str) -> TagChild:
    if view == "Code":
        saved = saved or NamedFile(MODEL_FILE, MODEL_FILE)
        advice = f"Run either in the folder that has the data and {saved.name}."
        return code_view(prediction_code(saved, applied), advice)
    if view != "Scores":
        return _predictions(applied)
    if applied.scores is None:
        return widgets.notes([f"There are no scores, as {applied.why_unscored}."])
    return score_view({"These rows": applied.scores})


def _predictions(applied: Applied) -> TagChild:
    """The first of the file's own columns follow, by which to know the rows."""
    found = applied.predictions.head(widgets.MOST_ROWS)
    own = applied.table.iloc[: len(found), :_COLUMNS_BESIDE]
    chances = [f"P({shown(name)})" for name in found.columns[:-1]]
    rows = (
        [
            str(number),
            tags.th(widgets.cell_text(label, None)),
            *map(widgets.cell_text, probabilities),
            *(tags.td(widgets.cell_text(value, None), class_="given") for value in values),
        ]
        for number, ((*probabilities, label), values) in enumerate(
            zip(found.itertuples(index=False), own.itertuples(index=False), strict=True), 1
        )
    )
    headings = ["Row", "Predicted", *chances, *map(shown, own.columns)]
    return TagList(widgets.table(headings, rows), widgets.rest_note(len(applied.table)))
