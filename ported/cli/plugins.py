"""`ported plugins`."""

import json
import warnings
from inspect import Parameter

import click

from ported._base.console import table
from ported._base.errors import InputError
from ported.cli.output import deliver, remark
from ported.registry import Entry, Kind, registry

_KINDS: tuple[Kind, ...] = ("learner", "criterion", "tree hook", "fixture call")


@click.command("plugins")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(as_json: bool) -> int:
    """List the installed learners, criteria, tree-builder hooks and fixture calls.

    The exit status is 1 if a plugin is broken or a name is taken twice.
    """
    rows, troubles = [], {}
    with warnings.catch_warnings(action="ignore"):  # Failures are listed below instead.
        entries = [(kind, entry) for kind in _KINDS for entry in registry().entries(kind)]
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
        lines = [list(rows[0]), *(list(row.values()) for row in rows)]
        aligned = table(zip(*lines, strict=True), left=len(lines[0]))
        deliver("".join(line.rstrip() + "\n" for line in aligned))
    for trouble in troubles.values():
        remark(f"ported: {trouble}")
    return 1 if troubles else 0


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
        "parameters": ", ".join(parameters),
        "distribution": entry.owner,
    }
