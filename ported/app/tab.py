"""One browser tab: what its page sends, and what it is sent. app.js is the other end."""

import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from htmltools import Tag, TagChild, tags
from shiny import Session, reactive, render
from starlette.concurrency import run_in_threadpool
from starlette.responses import PlainTextResponse, Response

from ported._base.errors import InputError
from ported.workflow.chosen_data import NamedFile

Handler = Callable[[Any], object]


class Tab:
    """The page sends named values, a whole form as one, so that none is seen half changed."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self._values: dict[str, reactive.Value[Any]] = defaultdict(lambda: reactive.Value(None))
        self._handlers: dict[str, Handler] = {}
        self._outbox: list[dict[str, Any]] = []
        session.on_flushed(self._deliver, once=False)

        @reactive.effect(priority=1)
        @reactive.event(session.input["event"])
        def _receive() -> None:
            event = session.input["event"]()
            self._handlers.get(event["name"], self._values[event["name"]].set)(event["value"])
            self.tell("answered", turn=event["turn"])

    def __getitem__(self, name: str) -> Any:
        """Return the latest value of this name, or None."""
        return self._values[name]()

    def on(self, name: str, handler: Handler) -> None:
        """Hand each value of this name to a function, in place of keeping it."""
        self._handlers[name] = handler

    def on_upload(self, name: str, handler: Callable[[NamedFile], None]) -> None:
        """Hand each file that is chosen in this field to a function."""

        @reactive.effect
        @reactive.event(self.session.input[name])
        def _uploaded() -> None:
            upload = self.session.input[name]()[0]
            # A client can send any value, and must not make the app open other files.
            if Path(tempfile.gettempdir()).resolve() in Path(upload["datapath"]).resolve().parents:
                handler(NamedFile(upload["datapath"], upload["name"]))

    def show(self, name: str, content: Callable[[], TagChild], page: str | None = None) -> None:
        """Keep a slot filled. While its page is closed it is empty, so nothing in it grows old."""

        @self.session.output(id=name, suspend_when_hidden=False)
        @render.ui
        def _slot() -> TagChild:
            return content() if page is None or self["page"] == page else None

    def tell(self, action: str, **details: Any) -> None:
        """Have app.js do something, once the slots are up to date."""
        self._outbox.append({"action": action, **details})

    def fill(self, form: str, values: dict[str, Any], send: bool = False) -> None:
        """Put values in a form's fields. With `send`, the page takes them as typed."""
        self.tell("fill", form=form, values=values, send=send)

    def download(self, label: str, filename: str, make: Callable[[], str | bytes]) -> Tag:
        """Return a button that saves what `make` returns."""

        async def respond(_: Any) -> Response:
            try:
                return Response(
                    await run_in_threadpool(make), media_type="application/octet-stream"
                )
            except InputError as error:
                return PlainTextResponse(str(error), 422)

        address = self.session.dynamic_route(filename, respond)  # type: ignore[arg-type]
        return tags.button(label, type="button", data_download=address, data_filename=filename)

    async def _deliver(self) -> None:
        while self._outbox:
            await self.session.send_custom_message("ported", self._outbox.pop(0))
