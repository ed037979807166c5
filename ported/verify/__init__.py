"""Fixtures: reading them, checking the port against them, and recording them from the originals."""

from typing import TYPE_CHECKING

from ported.lazy import lazy_exports

if TYPE_CHECKING:
    from ported.verify.call import Explanation, FixtureCall, FixtureError, Original
    from ported.verify.fixtures import Case, load_cases
    from ported.verify.interpreters import Settings
    from ported.verify.live import run_live
    from ported.verify.recording import record
    from ported.verify.runner import Outcome, check

__all__ = [
    "Case",
    "Explanation",
    "FixtureCall",
    "FixtureError",
    "Original",
    "Outcome",
    "Settings",
    "check",
    "load_cases",
    "record",
    "run_live",
]

__getattr__ = lazy_exports(
    __name__,
    {
        "Case": "ported.verify.fixtures",
        "Explanation": "ported.verify.call",
        "FixtureCall": "ported.verify.call",
        "FixtureError": "ported.verify.call",
        "Original": "ported.verify.call",
        "Outcome": "ported.verify.runner",
        "Settings": "ported.verify.interpreters",
        "check": "ported.verify.runner",
        "load_cases": "ported.verify.fixtures",
        "record": "ported.verify.recording",
        "run_live": "ported.verify.live",
    },
)
