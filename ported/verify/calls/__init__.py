"""The built-in fixture calls. Every fit loads this entry point, so it imports next to nothing."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ported.hookspecs import hookimpl

if TYPE_CHECKING:
    from ported.verify.call import FixtureCall


@hookimpl
def ported_fixture_calls() -> list[FixtureCall]:
    from ported.verify.calls import irootlab_workflows, r_experiments, table

    return [*table.CALLS, *irootlab_workflows.CALLS, *r_experiments.CALLS]


def mirror(name: str) -> Any:
    """Return a mirror, importing it only once a case needs it."""
    return import_module(f"ported.{name}")
