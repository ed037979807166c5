"""Telling a caller how far the work has come."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Progress = Callable[[float], None]
"""Is told the share of the work done. It may raise, to cancel."""


class _Cancelled(BaseException):
    """Carries what `progress` raised past the code that blames a failure on a hook or a setting."""


@dataclass(frozen=True)
class _Watcher:
    report: Progress

    def ported_progress(self, share: float) -> None:
        try:
            self.report(share)
        except Exception as error:
            raise _Cancelled(error) from None


def watching(
    work: Callable[[Any], Any], hooks: Any, progress: Progress | None, is_long: bool = True
) -> Any:
    """Return `work(hooks)`, with a hook that reports if it is long. What that raises passes on."""
    if progress is None:
        return work(hooks)
    try:
        result = work([hooks, _Watcher(progress)] if is_long else hooks)
    except _Cancelled as cancelled:
        raise cancelled.args[0] from None
    progress(1.0)  # A learner need not call hooks.
    return result


def part_of(progress: Progress | None, step: float, steps: float, span: float = 1) -> Any:
    """Return what reports the progress of one of several steps, or of `span` of them."""
    return progress and (lambda share: progress((step + share * span) / steps))
