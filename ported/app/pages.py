"""The five pages as one Shiny app. Each tab gets pages of its own."""

from pathlib import Path

from htmltools import HTMLDependency, TagList, head_content, tags
from shiny import App, Inputs, Outputs, Session

from ported.app import data_page, fit_page, interactive_page, predict_page, tune_page
from ported.app.tab import Tab
from ported.app.widgets import slot, switch
from ported.workflow.chosen_data import NamedFile

_LAYOUTS = {
    "Data": data_page.layout,
    "Fit": fit_page.layout,
    "Tune": tune_page.layout,
    "Interactive": interactive_page.layout,
    "Predict": predict_page.layout,
}
_ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 24 24'%3E"
    "%3Cpath d='M3 12h7M21 5H10v14h11' fill='none' stroke='%232563a8' stroke-width='4' "
    "stroke-linecap='round' stroke-linejoin='round'/%3E%3C/svg%3E"
)


def make_app(first: NamedFile | None = None) -> App:
    """Return the app, which starts with the table `first`."""

    def server(input: Inputs, output: Outputs, session: Session) -> None:
        tab = Tab(session)
        data = data_page.DataPage(tab, first)
        models = {
            "Fit": fit_page.FitPage(tab, data).model,
            "Tune": tune_page.TunePage(tab, data).model,
            "Interactive": interactive_page.InteractivePage(tab, data).model,
        }
        predict_page.PredictPage(tab, data, models)

    files = {f"/{name}": Path(__file__).with_name(name) for name in ("app.css", "app.js")}
    return App(_document(), server, static_assets=files)


def _document() -> TagList:
    head = head_content(
        tags.meta(name="viewport", content="width=device-width, initial-scale=1"),
        tags.title("ported"),
        tags.link(rel="icon", href=_ICON),
        tags.link(rel="stylesheet", href="app.css"),
        tags.script(src="app.js", defer=True),
    )
    header = tags.header(
        tags.span(tags.img(src=_ICON, alt=""), "ported", class_="brand"),
        tags.nav(switch("page", {name: name for name in _LAYOUTS}, "Page")),
        slot("data_name"),
    )
    pages = (
        tags.div(layout(), id=name, class_="page", hidden=name != "Data")
        for name, layout in _LAYOUTS.items()
    )
    ended = tags.p(
        "The app has ended, so nothing here is current. Start it again with ported app.",
        id="ended",
        role="alert",
        hidden=True,
    )
    # This takes the place of Shiny's spinners, whose inline script the guard's policy forbids.
    no_spinners = HTMLDependency("shiny-busy-indicators", "9999")
    whole = tags.div(ended, header, tags.main(*pages), id="app", lang="en", inert=True)
    return TagList(head, no_spinners, whole)
