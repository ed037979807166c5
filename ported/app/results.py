"""The frame of a result: tiles, a card of views, and downloads; or what stands in its place."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from htmltools import Tag, TagChild, tags
from shiny import req

from ported._base.errors import InputError
from ported.app.tab import Tab
from ported.app.widgets import button, message, page_button, slot, switch
from ported.app.work import Busy, Cancelled, Lacking, NoResult

Files = Mapping[str, tuple[str, Callable[[], str | bytes]]]
"""By the label of its button, a file's name and what makes its content."""


def result_layout(page: str, views: Sequence[str], *above: TagChild) -> Tag:
    """Return the slots that `show_result` fills. The chosen view is sent as PAGE_view."""
    tabs = switch(f"{page}_view", {name: name for name in views}, "View")
    return tags.section(
        slot(f"{page}_state", class_="state"),
        *above,
        tags.div(
            slot(f"{page}_tiles"),
            tags.div(tabs, slot(f"{page}_content"), class_="card"),
            slot(f"{page}_downloads"),
            class_="outcome",
        ),
        class_="result",
    )


def show_result(
    tab: Tab,
    page: str,
    tiles: Callable[[], TagChild],
    content: Callable[[], TagChild],
    files: Callable[[], Files],
    awaited: Callable[[], Any] | None = None,
) -> None:
    """Fill the slots. The result is current once `awaited`, by default `content`, returns."""

    def downloads() -> Tag:
        buttons = (tab.download(label, *file) for label, file in files().items())
        return tags.div(tags.span("Download"), *buttons, class_="downloads")

    tab.show(f"{page}_state", lambda: state_of(awaited or content), page)
    for name, part in {"tiles": tiles, "content": content, "downloads": downloads}.items():
        tab.show(f"{page}_{name}", when_ready(part), page)


def state_of(result: Callable[[], Any]) -> Tag | None:
    """Say why there is no result, if there is none. app.css dims or hides what follows this."""
    try:
        result()
    except Busy as busy:
        return tags.div(
            tags.span(busy.work.doing + "…"),
            tags.progress(data_work=busy.work.name, aria_label=busy.work.doing),
            button("Cancel", f"cancel {busy.work.name}"),
            class_="working",
            role="status",
        )
    except Cancelled as cancelled:
        said = tags.span(f"{cancelled.work.doing} was cancelled.")
        return tags.div(
            said, button("Start again", f"restart {cancelled.work.name}"), class_="halt"
        )
    except Lacking as lacking:
        way = None
        if lacking.action:
            way = button(*lacking.action, class_="primary")
        elif lacking.page:
            way = page_button(f"Go to {lacking.page}", lacking.page)
        return tags.div(tags.h2(lacking.title), tags.p(lacking.advice), way, class_="halt empty")
    except InputError as error:
        return tags.div(tags.h2("No result"), message(error), class_="halt failed")
    return None


def when_ready(content: Callable[[], TagChild]) -> Callable[[], TagChild]:
    """Keep the old content during work, so that the page does not jump. It is dimmed then."""

    def current() -> TagChild:
        try:
            return content()
        except Busy:
            return req(False, cancel_output=True)
        except (NoResult, InputError):
            return None

    return current
