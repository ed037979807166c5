"""The Data page: one table for all pages, how it is read, and its columns' roles."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
from htmltools import Tag, TagChild, TagList, tags
from shiny import reactive

from ported._base.errors import InputError
from ported._base.text import clipped, counted, percent, shown
from ported.app import widgets
from ported.app.file_field import ChosenFile, file_field
from ported.app.results import state_of, when_ready
from ported.app.tab import Tab
from ported.app.widgets import button, field, select, slot
from ported.app.work import Cancelled, Lacking, Work
from ported.workflow.recipes import ROLES, Data, NamedFile, column_kind, with_role
from ported.workflow.roles import unlabelled_remarks

EXAMPLES = {
    "iris.csv": ("Iris", "150 flowers of three species. Anderson (1935) and Fisher (1936)."),
    "loans.csv": ("Loans", "600 made-up loans, few of them bad: a case for costs."),
}

_COLUMNS_AT_ONCE = 25
_PREVIEW_ROWS = 10
_MOST_CLASSES = 12
_ROLE_LABELS = {role: role for role in ROLES} | {"ignore": "left out", "side": "for the criterion"}
_KIND_OPTIONS = {"label": "text_columns", "number": "number_columns"}


def layout() -> TagList:
    examples = (
        button([tags.strong(title), tags.small(about)], "example", name, class_="example")
        for name, (title, about) in EXAMPLES.items()
    )
    return TagList(
        tags.aside(
            tags.h2("Your table"),
            file_field(
                "data",
                "Choose or drop a file",
                "CSV, Excel, R, MATLAB, IRootLab, ARFF, Parquet, SPSS or Stata.",
            ),
            tags.h2("Or an example"),
            *examples,
        ),
        tags.section(
            slot("data_work", class_="state"),
            tags.div(slot("data_summary"), slot("data_preview"), class_="outcome"),
            class_="result",
        ),
    )


@dataclass(frozen=True, eq=False)
class _Read:
    file: NamedFile
    table: pd.DataFrame


class DataPage:
    """A file that cannot be read leaves the one before it in use."""

    def __init__(self, tab: Tab, first: NamedFile | None) -> None:
        self._tab = tab
        self._asked = ChosenFile(tab, "data")
        self._read: reactive.Value[_Read | None] = reactive.Value(None)
        self._chosen: reactive.Value[dict[str, str]] = reactive.Value({})
        self._start = reactive.Value(0)
        self._reading = Work(
            tab, "reading", "Reading", self._file, lambda file, _: _Read(file, file.table())
        )
        self._data = Work(
            tab,
            "roles",
            "Looking at the columns",
            lambda: (self._table(), self._chosen()),
            lambda asked, _: Data.of(asked[0].file, asked[0].table, asked[1]),
        )
        reactive.effect(priority=1)(self._adopt)
        if first is not None:
            self._asked.open(first)
        tab.on("example", self._open_example)
        tab.on("keep", lambda _: self._asked.open(self._table().file))
        tab.on("kind", self._set_kind)
        tab.on("role", lambda sent: self._set_role(sent["key"], sent["value"]))
        tab.on("pick", lambda sent: self._set_role(sent["value"], sent["key"]))
        tab.on("columns", self._start.set)
        tab.show("data_name", lambda: shown(read.file.name) if (read := self._read()) else None)
        tab.show("data_state", self._reading_state, "Data")
        tab.show("data_work", lambda: state_of(self._data_if_valid), "Data")
        tab.show("data_summary", when_ready(self._summary), "Data")
        tab.show("data_preview", when_ready(self._preview), "Data")

    def data(self) -> Data:
        """Return the data for another page, or raise why there are none."""
        try:
            return self._data()
        except InputError as error:
            raise Lacking("The data need attention", widgets.sentence(error), "Data") from None

    def picker(
        self, role: str, label: str, help: str | None = None, page: str = "Data"
    ) -> TagChild:
        """Return a list of the columns, from which one gets this role."""
        if (read := self._read()) is None:
            return None
        data = self._data.if_ready()
        roles = self._chosen() if data is None else data.role_by_column()
        names = {"": "none"} | {
            place: shown(name)
            for place, (name, kind) in enumerate(read.table.dtypes.items())
            if role != "weights" or kind.kind in "iuf"
        }
        places = (p for p, name in enumerate(read.table.columns) if roles.get(name) == role)
        if (chosen := next(places, None)) is not None and role == "target":
            del names[""]
        return field(label, select("pick", names, chosen, data_key=role, id=f"{page}-{role}"), help)

    def _file(self) -> NamedFile:
        if (file := self._asked()) is None:
            raise Lacking("No data yet", "Choose a table or an example first.", "Data")
        return file

    def _table(self) -> _Read:
        try:
            return self._reading()
        except (Cancelled, InputError):
            if (read := self._read()) is None:
                raise
            return read

    def _adopt(self) -> None:
        if (read := self._reading.if_ready()) is not None:
            with reactive.isolate():
                before, chosen = self._read(), self._chosen()
            if before is None or before.file.path != read.file.path:
                self._start.set(0)
                chosen = {}
            self._chosen.set({name: chosen[name] for name in chosen if name in read.table})
            self._read.set(read)

    def _open_example(self, name: str) -> None:
        if name in EXAMPLES:
            self._asked.open(NamedFile(str(Path(__file__).with_name(name)), name))

    def _set_kind(self, sent: dict[str, str]) -> None:
        if (read := self._read()) is None or int(sent["key"]) >= read.table.shape[1]:
            return
        name, options = read.table.columns[int(sent["key"])], dict(read.file.options)
        for kind, option in _KIND_OPTIONS.items():
            others = [each for each in options.pop(option, ()) if each != name]
            if names := others + [name] * (kind == sent["value"]):
                options[option] = names
        self._asked.open(replace(read.file, options=options))

    def _set_role(self, place: str, role: str) -> None:
        """Without a place, no column has the role any more."""
        if (read := self._read()) is None or int(place or 0) >= read.table.shape[1]:
            return
        chosen = self._chosen()
        if (data := self._data.if_ready()) is not None:  # Or other roles could change the guess.
            chosen = with_role(chosen, data.roles.target.name, "target")
        if place:
            chosen = with_role(chosen, read.table.columns[int(place)], role)
        else:
            chosen = {name: old for name, old in chosen.items() if old != role}
            if declared := read.table.attrs.get(role):
                chosen.setdefault(declared, "ignore")
        self._chosen.set(chosen)

    def _data_if_valid(self) -> Data | None:
        """The table is shown even if its roles are wrong, but not while they are being found."""
        with suppress(InputError, Lacking, Cancelled):
            return self._data()
        return None

    def _reading_state(self) -> TagChild:
        state = None if self._asked() is None else state_of(self._reading)
        if state is None or state.has_class("working"):
            return None
        if (read := self._read()) is None:
            return state
        kept = widgets.notes([f"{read.file.name} is still in use, as it was read before."])
        return TagList(state, kept, button("Go back to that", "keep"))

    def _summary(self) -> TagChild:
        if (read := self._read()) is None:
            return _welcome()
        table, data = read.table, self._data_if_valid()
        size = f"{counted(len(table), 'row')}, {counted(table.shape[1], 'column')}"
        is_example = Path(read.file.path).parent == Path(__file__).parent
        saving = Path(read.file.path).read_bytes
        return TagList(
            tags.div(
                tags.div(
                    tags.h1(shown(read.file.name)),
                    widgets.notes(["; ".join([size, *table.attrs["guesses"]])]),
                ),
                self._tab.download("Save this example", read.file.name, saving)
                if is_example
                else None,
                widgets.page_button("Fit a tree", "Fit"),
                class_="heading",
            ),
            tags.div(
                tags.div(
                    self.picker("target", "Target", _why_target(data)),
                    widgets.notes(unlabelled_remarks(data.roles.unlabelled if data else 0)),
                    state_of(self._data),
                ),
                _balance(data.roles.target) if data else None,
                class_="card target",
            ),
        )

    def _preview(self) -> TagChild:
        if (read := self._read()) is None:
            return None
        self._asked()  # A kind that was refused goes back to what it was.
        data, width = self._data_if_valid(), read.table.shape[1]
        roles = self._chosen() if data is None else data.role_by_column()
        start = min(self._start(), width - 1) // _COLUMNS_AT_ONCE * _COLUMNS_AT_ONCE
        places = range(start, min(start + _COLUMNS_AT_ONCE, width))
        part = read.table.iloc[:, places.start : places.stop]
        left_out = {} if data is None else data.roles.left_out
        headings = [
            _heading(place, column, roles.get(name, "feature"), left_out.get(name))
            for place, (name, column) in zip(places, part.items(), strict=True)
        ]
        rows = (
            [clipped(widgets.cell_text(value, None), 40) for value in row]
            for row in part.head(_PREVIEW_ROWS).itertuples(index=False)
        )
        return tags.div(
            tags.div(tags.h2("Columns and first rows"), _pager(places, width), class_="heading"),
            widgets.table(headings, rows, "preview"),
            class_="card",
        )


def _welcome() -> Tag:
    return tags.div(
        tags.h1("Grow a decision tree"),
        tags.p(
            "Start with a table that has a row for each case and a column of classes, or try an "
            "example. Your data stay on this computer."
        ),
        tags.dl(
            *(
                [tags.dt(page), tags.dd(purpose)]
                for page, purpose in {
                    "Fit": "See a tree change with its settings, and how well it does.",
                    "Tune": "Try ranges of settings, and rank them by cross-validation.",
                    "Interactive": "Choose the splits yourself, where the data leave a doubt.",
                    "Predict": "Classify new rows, also with a tree that R or MATLAB saved.",
                }.items()
            )
        ),
        class_="empty",
    )


def _why_target(data: Data | None) -> str:
    guess = data and data.roles.guess
    return f"A guess: {guess}." if guess else "The column of classes to predict."


def _balance(target: pd.Series) -> Tag:
    counts = target.value_counts()
    rows = (
        (label, count / len(target), f"{count:,} ({percent(count / len(target))})")
        for label, count in counts.head(_MOST_CLASSES).items()
    )
    rest = len(counts) - _MOST_CLASSES
    return widgets.bars(rows, f"and {rest:,} more" * (rest > 0))


def _heading(place: int, column: pd.Series, role: str, why_left_out: str | None) -> Tag:
    name, kind = shown(column.name), column_kind(column)
    kinds = {each: each for each in (kind, *_KIND_OPTIONS)}
    missing = len(column) - column.count()
    remarks = [f"{missing:,} missing"] * bool(missing) + [why_left_out] * bool(why_left_out)
    return tags.th(
        tags.div(name),
        select(
            "kind", kinds, kind, data_key=place, id=f"kind-{place}", aria_label=f"Kind of {name}"
        ),
        select(
            "role",
            _ROLE_LABELS,
            role,
            data_key=place,
            id=f"role-{place}",
            aria_label=f"Role of {name}",
        ),
        *map(tags.small, remarks),
        data_role=role,
    )


def _pager(places: range, width: int) -> TagChild:
    if len(places) == width:
        return None
    start, stop = places.start, places.stop
    return tags.div(
        tags.small(f"{start + 1:,} to {stop:,} of {width:,}"),
        button("Previous", "columns", start - 1, disabled=not start, id="columns-previous"),
        button("Next", "columns", stop, disabled=stop == width, id="columns-next"),
        class_="controls",
    )
