"""The Data page: one table for all pages, how it is read, and its columns' roles."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from htmltools import Tag, TagChild, TagList, tags
from shiny import reactive

from ported._base.errors import InputError
from ported._base.text import shown
from ported.app import data_views, widgets
from ported.app.file_field import ChosenFile, file_field
from ported.app.results import state_of, when_ready
from ported.app.tab import Tab
from ported.app.widgets import button, slot
from ported.app.work import Cancelled, Lacking, Work
from ported.workflow.chosen_data import Data, NamedFile, with_role, without_role

EXAMPLES = {
    "iris.csv": ("Iris", "150 flowers of three species. Anderson (1935) and Fisher (1936)."),
    "loans.csv": ("Loans", "600 made-up loans, few of them bad: a case for costs."),
}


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

    def picker(self, role: str, page: str) -> Tag | None:
        """Return a list of the columns, if there are any, from which one gets this role."""
        if (read := self._read()) is None:
            return None
        return data_views.column_picker(read.table, self._roles(), role, page)

    def _roles(self) -> dict[str, str]:
        data = self._data.if_ready()
        return self._chosen() if data is None else data.role_by_column()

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
        name = read.table.columns[int(sent["key"])]
        self._asked.open(read.file.with_kind(name, sent["value"]))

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
            chosen = without_role(chosen, role, read.table)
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
            return data_views.welcome()
        data, path, download = self._data_if_valid(), Path(read.file.path), None
        if path.parent == Path(__file__).parent:
            download = self._tab.download("Save this example", read.file.name, path.read_bytes)
        return TagList(
            data_views.title(read.file.name, read.table, download),
            data_views.target_card(read.table, self._roles(), data, state_of(self._data)),
        )

    def _preview(self) -> TagChild:
        if (read := self._read()) is None:
            return None
        self._asked()  # A kind that was refused goes back to what it was.
        return data_views.preview(read.table, self._roles(), self._data_if_valid(), self._start())
