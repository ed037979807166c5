"""Long work in threads. A result is only ever given for the request as it stands now."""

from __future__ import annotations

import asyncio
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from contextvars import Context
from typing import Any, Generic, TypeVar

from shiny import reactive

from ported._base.errors import InputError
from ported.app.tab import Tab
from ported.learning.watching import Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.25


class NoResult(Exception):
    """Why there is nothing to show yet. It passes through all work that depends on it."""


class Lacking(NoResult):
    """The user has to do something first, perhaps on another page."""

    def __init__(
        self, title: str, advice: str = "", page: str = "", action: tuple[str, str] | None = None
    ) -> None:
        """`action` is the label of a button that does it, and what that sends."""
        self.title, self.advice, self.page, self.action = title, advice, page, action


class Busy(NoResult):
    def __init__(self, work: Work[Any]) -> None:
        self.work = work


class Cancelled(NoResult):
    def __init__(self, work: Work[Any]) -> None:
        self.work = work


class Work(Generic[Result]):
    """Calling it returns `compute(request(), progress)`, or raises `NoResult` or `InputError`.

    The first call with a new request starts the work, and stops that for the one before.
    """

    def __init__(
        self,
        tab: Tab,
        name: str,
        doing: str,
        request: Callable[[], Any],
        compute: Callable[[Any, Progress], Result],
    ) -> None:
        self.name, self.doing = name, doing
        self._tab, self._request, self._compute = tab, request, compute
        self._run: _Run | None = None
        self._restarts = reactive.Value(0)
        tab.on(f"cancel {name}", lambda _: self._stop())
        tab.on(f"restart {name}", lambda _: self.restart())
        tab.session.on_ended(self._abandon)

    def __call__(self) -> Result:
        self._restarts()
        try:
            request = self._request()
        except (NoResult, InputError):
            self._abandon()
            raise
        if self._run is None or self._run.request != request:
            self._abandon()
            self._run = _Run(self._tab, self.name, request, self._compute)
        if (future := self._run.finished()) is None:
            raise Busy(self)
        if future.cancelled():
            raise Cancelled(self)
        return future.result()

    def if_ready(self) -> Result | None:
        """Return the result, or None where a call would raise."""
        with suppress(NoResult, InputError):
            return self()
        return None

    def restart(self) -> None:
        """Forget a run that was cancelled, or any other."""
        self._abandon()
        self._run = None
        self._restarts.set(self._restarts() + 1)

    def _stop(self) -> None:
        if self._run is not None and self._run.future.cancel():
            self._run.finished.set(self._run.future)

    def _abandon(self) -> None:
        if self._run is not None and not self._run.future.done():
            self._run.future.cancel()
            self._run = None


class _Run:
    def __init__(self, tab: Tab, name: str, request: Any, compute: Callable[..., Any]) -> None:
        self.request = request
        self.future: Future[Any] = Future()
        self.finished: reactive.Value[Future[Any] | None] = reactive.Value(None)
        self._share = 0.0
        # A daemon, since work that reports no progress must not keep the app from ending.
        threading.Thread(target=self._work, args=[compute], daemon=True).start()
        self._watcher = asyncio.create_task(self._watch(tab, name), context=Context())

    def _work(self, compute: Callable[..., Any]) -> None:
        settle: Callable[[Any], None]
        try:
            settle, outcome = self.future.set_result, compute(self.request, self._report)
        except InputError as error:
            settle, outcome = self.future.set_exception, error
        except Exception as error:  # A plugin's fault, or ours. The tab must live on.
            traceback.print_exc()
            cause = f"{type(error).__name__}: {error}"
            settle, outcome = self.future.set_exception, InputError(f"this failed with {cause}")
        with suppress(InvalidStateError):  # It was cancelled.
            settle(outcome)

    def _report(self, share: float) -> None:
        if self.future.cancelled():
            raise InputError("cancelled")
        self._share = share

    async def _watch(self, tab: Tab, name: str) -> None:
        waiting = asyncio.wrap_future(self.future)
        while (await asyncio.wait([waiting], timeout=_SECONDS_BETWEEN_REPORTS))[1]:
            if self._share:
                report: Any = {"action": "progress", "work": name, "share": float(self._share)}
                await tab.session.send_custom_message("ported", report)
        if not waiting.cancelled():
            waiting.exception()  # Or asyncio would log it as overlooked.
        async with reactive.lock():
            self.finished.set(self.future)
            await reactive.flush()
