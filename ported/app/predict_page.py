"""The Predict page: any model, on new data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
from htmltools import Tag, TagChild, TagList, tags
from shiny import reactive

from ported import workflow
from ported._base.errors import InputError
from ported._base.text import percent, shown
from ported.app import widgets
from ported.app.code_view import code_view
from ported.app.data_page import DataPage
from ported.app.reading_form import options_from, reading_form, typed_from
from ported.app.score_views import score_view
from ported.app.states import state_of, when_ready
from ported.app.tab import Tab
from ported.app.widgets import field, select, slot, tile
from ported.app.work import Lacking, Work
from ported.files.spreadsheet import csv_text
from ported.model.model import Model
from ported.scores import Scores
from ported.workflow.recipes import NamedFile
from ported.workflow.reproducing import MODEL_FILE, PREDICTIONS_FILE, prediction_code
from ported.workflow.saving import model_json
from ported.workflow.scoring import target_name

_VIEWS = ("Predictions", "Scores", "Code")
_MODELS = {
    "Fit": "The tree on Fit",
    "Tune": "The best tree on Tune",
    "Interactive": "The tree on Interactive",
    "file": "A saved model",
}
_ROWS = {"file": "A file of new rows", "Data": "The table on Data"}


def layout() -> TagList:
    variable = field(
        "Variable", widgets.text_input("variable"), "Where the file has several trees."
    )
    return TagList(
        tags.aside(
            widgets.form("model_choice", field("Model", select("model", _MODELS)), data_on="input"),
            widgets.upload("model_file", "Choose or drop a model", "Saved by ported, R or MATLAB."),
            slot("model_state"),
            widgets.fold(
                "Model options", widgets.form("model_options", variable, data_on="change")
            ),
            tags.hr(),
            widgets.form("rows_choice", field("Rows", select("rows", _ROWS)), data_on="input"),
            widgets.upload("new_file", "Choose or drop new data", "Columns are matched by name."),
            slot("new_state"),
            reading_form("new_reading"),
        ),
        tags.section(
            slot("Predict_state", class_="state"),
            tags.div(
                slot("Predict_tiles"),
                tags.div(
                    widgets.switch("Predict_view", {name: name for name in _VIEWS}, "View"),
                    slot("Predict_content"),
                    class_="card",
                ),
                slot("Predict_downloads"),
                class_="outcome",
            ),
            class_="result",
        ),
    )


@dataclass(frozen=True, eq=False)
class _Predicted:
    model: Any
    model_file: NamedFile | None
    file: NamedFile
    rows: pd.DataFrame
    predictions: pd.DataFrame
    remarks: list[str]
    scores: Scores | str
    """Or why there are none."""

    @staticmethod
    def of(model: Any, model_file: NamedFile | None, file: NamedFile) -> "_Predicted":
        rows = file.table(model)
        predictions, remarks = workflow.predict_table(model, rows, file.name)
        scores: Scores | str = "The rows have no column of true classes to score against."
        try:
            target = target_name(model, rows)
        except InputError:
            return _Predicted(model, model_file, file, rows, predictions, remarks, scores)
        try:
            scores, remarks = workflow.score_table(model, rows, target, name=file.name)
        except InputError as error:
            scores = f"There are no scores, as {error}."
        return _Predicted(model, model_file, file, rows, predictions, remarks, scores)


class PredictPage:
    def __init__(self, tab: Tab, data: DataPage, models: Mapping[str, Callable[[], Model]]) -> None:
        self._tab, self._data, self._models = tab, data, models
        self._saved: reactive.Value[NamedFile | None] = reactive.Value(None)
        self._new: reactive.Value[NamedFile | None] = reactive.Value(None)
        self._loaded = Work(tab, "model", "Reading", self._model_file, lambda file, _: file.model())
        self._predicted = Work(
            tab, "predict", "Predicting", self._asked, lambda asked, _: _Predicted.of(*asked)
        )
        view = Work(
            tab,
            "predict view",
            "Drawing",
            lambda: (self._predicted(), tab["Predict_view"] or _VIEWS[0]),
            lambda asked, _: _content(*asked),
        )
        tab.on_upload("model_file", self._open_model)
        tab.on_upload("new_file", self._open_rows)
        tab.on("model_options", partial(_set_options, self._saved, _given))
        tab.on("new_reading", partial(_set_options, self._new, options_from))
        tab.show("model_state", lambda: _file_note(self._saved()), "Predict")
        tab.show("new_state", lambda: _file_note(self._new()), "Predict")
        tab.show("Predict_state", lambda: state_of(view), "Predict")
        tab.show("Predict_tiles", when_ready(lambda: _tiles(self._predicted())), "Predict")
        tab.show("Predict_content", when_ready(view), "Predict")
        tab.show("Predict_downloads", when_ready(self._downloads), "Predict")

    def _open_model(self, file: NamedFile) -> None:
        self._saved.set(file)
        self._tab.fill("model_options", {"variable": ""})
        self._tab.fill("model_choice", {"model": "file"}, send=True)

    def _open_rows(self, file: NamedFile) -> None:
        self._new.set(file)
        self._tab.fill("new_reading", typed_from({}))
        self._tab.fill("rows_choice", {"rows": "file"}, send=True)

    def _model_file(self) -> NamedFile:
        if (file := self._saved()) is None:
            raise Lacking("No model yet", "Choose a file that ported, R or MATLAB saved.")
        return file

    def _asked(self) -> tuple[Any, NamedFile | None, NamedFile]:
        page = (self._tab["model_choice"] or {}).get("model", "Fit")
        is_new = (self._tab["rows_choice"] or {}).get("rows", "file") == "file"
        model, saved = (self._loaded(), self._saved()) if page == "file" else (None, None)
        if (file := self._new() if is_new else self._data.data().file) is None:
            raise Lacking("No rows to classify yet", "Choose a file that has the tree's columns.")
        try:
            return model or self._models[page](), saved, file
        except Lacking as lacking:
            advice = "Make a tree first, or choose a saved model."
            raise Lacking("No model yet", advice, lacking.page or page) from None
        except InputError as error:
            raise Lacking(f"There is no tree on {page}", widgets.sentence(error), page) from None

    def _downloads(self) -> Tag:
        found, download = self._predicted(), self._tab.download
        is_named = not found.rows.index.equals(pd.RangeIndex(len(found.rows)))
        return tags.div(
            tags.span("Download"),
            download(
                "Predictions", PREDICTIONS_FILE, partial(csv_text, found.predictions, is_named)
            ),
            None
            if found.model_file
            else download("Model", MODEL_FILE, partial(model_json, found.model)),
            class_="downloads",
        )


def _given(typed: Mapping[str, str]) -> dict[str, str]:
    return {name: text for name, text in typed.items() if text}


def _set_options(file: reactive.Value[Any], read: Callable[[Any], Any], typed: Any) -> None:
    if file() is not None:
        file.set(replace(file(), options=read(typed)))


def _file_note(file: NamedFile | None) -> TagChild:
    return None if file is None else widgets.notes([f"Chosen: {file.name}"])


def _tiles(found: _Predicted) -> TagChild:
    scores, model = found.scores, found.model_file
    counts = found.predictions.iloc[:, -1].value_counts()
    accuracy = (
        ("–", "no true classes")
        if isinstance(scores, str)
        else (percent(scores.accuracy), "on these rows")
    )
    return TagList(
        tags.div(
            tile("Rows", f"{len(found.rows):,}", shown(found.file.name)),
            tile(
                "Most often predicted",
                shown(counts.index[0]),
                percent(counts.iloc[0] / len(found.rows))
                + (f", by {shown(model.name)}" if model else ""),
            ),
            tile("Accuracy", *accuracy),
            class_="tiles",
        ),
        widgets.notes(found.remarks),
    )


def _content(found: _Predicted, view: str) -> TagChild:
    scores = found.scores
    if view == "Scores":
        return (
            widgets.notes([scores])
            if isinstance(scores, str)
            else score_view({"These rows": scores})
        )
    if view == "Code":
        saved = found.model_file or NamedFile(MODEL_FILE, MODEL_FILE)
        code = prediction_code(saved, found.file, not isinstance(scores, str))
        return code_view(code, f"Run either in the folder that has the data and {saved.name}.")
    head = found.predictions.head(widgets.MOST_ROWS)
    headings = ["Row", "Predicted class", *(f"P({shown(name)})" for name in head.columns[:-1])]
    rows = (
        [str(number), tags.th(widgets.cell_text(row[-1], None)), *map(widgets.cell_text, row[:-1])]
        for number, row in enumerate(head.itertuples(index=False), 1)
    )
    return TagList(widgets.table(headings, rows), widgets.rest_note(len(found.predictions)))
