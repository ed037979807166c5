"""The built-in fixture calls. Every fit loads this entry point, so it imports next to nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ported.hookspecs import hookimpl

if TYPE_CHECKING:
    from ported.verify.call import FixtureCall


@hookimpl
def ported_fixture_calls() -> list[FixtureCall]:
    from ported.verify.calls import catalogue, irootlab_workflows, r_experiments

    return [*catalogue.CALLS, *irootlab_workflows.CALLS, *r_experiments.CALLS]
