"""The pieces that pages are made of. htmltools escapes all text, so names stay text."""

import base64
import json
import math
import re
import threading
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import pandas as pd
from htmltools import Tag, TagChild, TagList, tags
from shiny import ui

from ported._base.text import clipped, label_text, printable, shown
from ported.app.guard import MOST_UPLOAD_BYTES, UPLOAD_LIMIT

MOST_ROWS = 200

_UNBOUND: dict[str, Any] = {"data-shiny-no-bind-input": True}
_DRAWING = threading.Lock()  # Matplotlib's settings and fonts are shared by all threads.


def slot(name: str, **attributes: Any) -> Tag:
    """Return a place that `Tab.show` fills."""
    return ui.output_ui(name, **attributes)


def form(name: str, *children: TagChild, **attributes: Any) -> Tag:
    """Return a form whose values are sent together whenever one changes."""
    return tags.form(*children, id=name, autocomplete="off", **attributes)


def button(label: TagChild, name: str, value: Any = None, **attributes: Any) -> Tag:
    """Return a button that sends a value."""
    sent = json.dumps(value)
    return tags.button(label, type="button", data_send=name, data_value=sent, **attributes)


def page_button(label: str, page: str) -> Tag:
    return tags.button(label, type="button", data_page=page, class_="primary")


def text_input(name: str, value: str = "", **attributes: Any) -> Tag:
    return tags.input(
        _UNBOUND, type="text", name=name, value=value, spellcheck="false", **attributes
    )


def lines_input(name: str) -> Tag:
    return tags.textarea(_UNBOUND, name=name, rows=1, placeholder="One per line")


def checkbox(name: str, label: str, checked: bool = False, **attributes: Any) -> Tag:
    box = tags.input(_UNBOUND, type="checkbox", name=name, checked=checked, **attributes)
    return tags.label(box, label, class_="check")


def select(name: str, labels: Mapping[Any, str], chosen: Any = None, **attributes: Any) -> Tag:
    """Return a list to choose from. Outside a form, it sends its value by itself."""
    options = (tags.option(labels[key], value=str(key), selected=key == chosen) for key in labels)
    return tags.select(_UNBOUND, *options, name=name, **attributes)


def switch(name: str, labels: Mapping[str, str], description: str, **attributes: Any) -> Tag:
    """Return a row of tabs. They are radio buttons, which the arrow keys move between."""
    choices = (
        tags.label(
            tags.input(_UNBOUND, type="radio", name=name, value=key, checked=not place),
            tags.span(labels[key]),
        )
        for place, key in enumerate(labels)
    )
    return tags.div(
        {"class": "switch"}, *choices, role="radiogroup", aria_label=description, **attributes
    )


def field(label: TagChild, control: TagChild, help: TagChild = None, **attributes: Any) -> Tag:
    return tags.div(
        {"class": "field"},
        tags.label(tags.span(label), control),
        help and tags.small(help),
        **attributes,
    )


def fold(summary: str, *children: TagChild, **attributes: Any) -> Tag:
    return tags.details(tags.summary(summary), *children, **attributes)


def upload(name: str, label: str, help: str) -> Tag:
    """Return a field that takes a file. Shiny finds its parts by these ids and classes."""
    chooser = tags.input(
        id=name, type="file", class_="shiny-input-file", data_most=MOST_UPLOAD_BYTES
    )
    limit = f"Up to {UPLOAD_LIMIT}.".replace(" ", "\N{NO-BREAK SPACE}")
    return tags.div(
        tags.label(chooser, tags.strong(label), tags.small(f"{help} {limit}")),
        tags.div(
            tags.div(class_="progress-bar"),
            id=f"{name}_progress",
            class_="progress shiny-file-input-progress",
        ),
        class_="upload",
        data_limit=UPLOAD_LIMIT,
    )


def message(error: object) -> Tag:
    return tags.p(sentence(error), class_="problem", role="alert")


def notes(texts: Iterable[str]) -> TagList:
    return TagList(*(tags.p(sentence(text), class_="note") for text in texts))


def sentence(said: object) -> str:
    """Reword the library's message, which may name an option that here is a field."""
    text = re.sub(r"give --target\b.*", "choose the target, the column of classes", str(said))
    text = (
        re.sub(r"\s\(--outer\)", "", text).replace("--cv ", "folds: ").replace("; give --cost", "")
    )
    text = printable(" ".join(text.replace("needs --features", "is left out").splitlines()))
    # Other first words may be names, whose case matters.
    is_prose = re.match(r"(an?|cannot|choose|column|give|no|row|the|there|this|unknown) ", text)
    return text[0].upper() + text[1:] if is_prose else text


def cell_text(value: Any, digits: int | None = 4) -> str:
    """Write a value for a table. Without `digits`, a number is written in full."""
    if value is pd.NaT or value is pd.NA or (isinstance(value, float) and math.isnan(value)):
        return "–"
    if isinstance(value, float) and digits is not None:
        return f"{value:z.{digits}f}"
    return printable(clipped(label_text(value).removesuffix(" 00:00:00"), 2000))


def table(headings: Iterable[Any], rows: Iterable[Iterable[Any]], kind: str = "") -> Tag:
    """Return a table that scrolls. A cell that is a `th` or a `td` already is kept."""

    def row(cells: Iterable[Any], make: Callable[..., Tag]) -> Tag:
        is_cell = ("th", "td").__contains__
        return tags.tr(*(c if is_cell(getattr(c, "name", "")) else make(c) for c in cells))

    body = tags.tbody(*(row(cells, tags.td) for cells in rows))
    whole = tags.table(tags.thead(row(headings, tags.th)), body, class_=kind or None)
    return tags.div(whole, class_="scroll", tabindex=0)


def rest_note(count: int) -> TagChild:
    said = f"The first {MOST_ROWS} of {count:,} rows are shown. The download has them all."
    return notes([said] * (count > MOST_ROWS))


def bars(rows: Iterable[tuple[Any, float, str]], note: str = "") -> Tag:
    """Return a bar for each name, share and remark."""
    cells = (
        [tags.span(shown(name)), tags.meter(value=share, aria_label=shown(name)), tags.small(said)]
        for name, share, said in rows
    )
    return tags.div(*cells, tags.small(note) if note else None, class_="bars")


def tile(label: str, value: TagChild, detail: TagChild = None) -> Tag:
    return tags.div(tags.span(label), tags.strong(value), tags.small(detail), class_="tile")


def drawn(draw: Callable[[], bytes]) -> bytes:
    """Return a picture's content, making one at a time."""
    with _DRAWING:
        return draw()


def picture(draw: Callable[[], bytes], description: str) -> Tag:
    """Return an SVG as an image, in which a browser runs nothing."""
    source = "data:image/svg+xml;base64," + base64.b64encode(drawn(draw)).decode()
    return tags.img(src=source, alt=description, draggable="false")


def zoomable(image: Tag, *controls: TagChild) -> Tag:
    steps = {"out": ("−", "Zoom out"), "in": ("+", "Zoom in"), "fit": ("Whole", "Show it whole")}
    buttons = (
        tags.button(sign, type="button", data_zoom=step, aria_label=name, title=name)
        for step, (sign, name) in steps.items()
    )
    return tags.div(
        tags.div(*controls, *buttons, class_="controls"),
        tags.div(image, class_="canvas", tabindex=0),
        class_="zoomable",
    )
