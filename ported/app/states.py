"""What stands in a result's place while there is none."""

from collections.abc import Callable
from typing import Any

from htmltools import Tag, TagChild, tags
from shiny import req

from ported._base.errors import InputError
from ported.app.widgets import button, message, page_button
from ported.app.work import Busy, Cancelled, Lacking, NoResult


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
        return tags.div(message(error), class_="halt failed")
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
