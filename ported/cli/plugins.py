"""`ported plugins`."""

import json
import shutil
import warnings
from inspect import Parameter
from textwrap import wrap
from typing import get_args

import click

from ported._base.console import table
from ported._base.errors import InputError
from ported.cli.output import deliver, remark
from ported.registry import Entry, Kind, registry

_LEAST_ROOM = 30


@click.command("plugins")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> int:
    """List learners, criteria, hooks and fixture calls.

    The exit status is 1 if a plugin is broken or a name is taken twice.
    """
    rows, troubles = [], {}
    with warnings.catch_warnings(action="ignore"):  # Failures are listed below instead.
        entries = [(kind, entry) for kind in get_args(Kind) for entry in registry().entries(kind)]
    for kind, entry in entries:
        try:
            rows.append(_row(kind, entry))
            registry().find(kind, entry.name)
        except InputError as error:
            troubles[entry.name] = str(error)
    for plugin, cause in registry().failures.items():
        troubles[plugin] = f"plugin {plugin} failed to load: {cause}"

    if as_json:
        deliver(json.dumps({"plugins": rows, "errors": list(troubles.values())}, indent=2) + "\n")
    elif rows:
        deliver(_text(rows))
    for trouble in troubles.values():
        remark(f"ported: {trouble}")
    return 1 if troubles else 0


def _text(rows: list[dict[str, str]]) -> str:
    """The last column, the parameters, is wrapped to the terminal's width."""
    *columns, parameters = ([name, *(row[name] for row in rows)] for name in rows[0])
    lines = []
    for start, rest in zip(table(columns, left=len(columns)), parameters, strict=True):
        room = max(shutil.get_terminal_size().columns - len(start) - 2, _LEAST_ROOM)
        for place, part in enumerate(wrap(rest, room) or [""]):
            lines.append(f"{' ' * len(start) if place else start}  {part}".rstrip() + "\n")
    return "".join(lines)


def _row(kind: Kind, entry: Entry) -> dict[str, str]:
    from ported.criteria.shapes import as_criterion

    shape, parameters = str(kind), []
    if kind == "criterion":
        criterion = as_criterion(entry.value, f"criterion {entry.name!r} of {entry.owner}")
        shape = criterion.shape
        parameters = [
            name if default is Parameter.empty else f"{name}={default}"
            for name, default in criterion.parameters.items()
        ]
    elif kind == "learner":
        parameters = list(getattr(entry.value, "defaults", ()))
    return {
        "name": entry.name,
        "shape": shape,
        "distribution": entry.owner,
        "parameters": ", ".join(parameters),
    }
