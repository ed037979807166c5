"""`ported aib`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from ported._base.errors import InputError
from ported.cli.output import deliver, remark
from ported.cli.output_options import check_outputs, output_option, picture_option, suffix
from ported.cli.reading import file_and_variable, reading_options, what_was_read

if TYPE_CHECKING:
    from ported.aib import Hierarchy

_MILESTONES = (0.5, 0.75, 0.9, 0.95, 0.99, 1.0)


@click.command("aib")
@click.argument("table")
@click.option("--cut", type=click.IntRange(min=1), metavar="N", help="Make N clusters.")
@click.option(
    "--keep",
    type=float,
    metavar="SHARE",
    help="Make the fewest clusters that keep this share of the information, from 0 to 1.",
)
@output_option(
    "-o",
    "--output",
    formats=["csv"],
    may_print=True,
    help="Write CSV to FILE; - is standard output.",
)
@picture_option("--plot", "the tree and its information")
@click.option("--transpose", is_flag=True, help="The rows are values, and the columns classes.")
@click.option(
    "--row-names/--no-row-names",
    default=None,
    help="Whether a column of numbers names the rows: the one called class, or the first.",
)
@click.option("--jobs", type=click.IntRange(min=1), metavar="N", help="Use at most N threads.")
@reading_options
def command(
    table: str,
    cut: int | None,
    keep: float | None,
    output: str | None,
    plot: str | None,
    transpose: bool,
    row_names: bool | None,
    jobs: int | None,
    variable: str | None,
    **reading: Any,
) -> None:
    """Cluster the values of a class-by-value table.

    TABLE holds counts or probabilities, with a row for each class and a column for each value,
    such as a word. Without --cut or --keep, the result is how much information about the class
    each number of clusters keeps.

    \b
    Examples:
      ported aib words.csv
      ported aib words.csv --cut 4
      ported aib words.csv --keep 0.9 --output clusters.csv --plot tree.png
    """
    if cut is not None and keep is not None:
        raise InputError("give --cut or --keep, not both")
    if keep is not None and not 0 <= keep <= 1:
        raise InputError(f"--keep must be a share from 0 to 1, such as 0.9, not {keep:g}")
    table, variable = file_and_variable(table, variable)
    check_outputs(table)

    from ported.aib import agglomerate
    from ported.files.counts import read_counts

    rows = read_counts(table, row_names, variable=variable, **reading)
    counts = rows.T if transpose else rows
    tree = agglomerate(counts, jobs, name=table)
    if cut is not None and cut > len(tree.leaves):
        raise InputError(
            f"--cut must be at most {len(tree.leaves)}, the number of values that occur, not {cut}"
            + "; if the values are the rows, give --transpose"
            * (cut <= len(counts) and not transpose)
        )
    clusters = cut if keep is None else tree.clusters_for(keep)

    remark(what_was_read(table, rows))
    lines = _summary(tree, len(counts), clusters)
    if plot is not None:
        deliver(tree.plot(clusters).content(suffix(plot)), plot)
    if output is None:
        deliver("\n".join(lines + _details(tree, clusters)) + "\n")
    else:
        deliver(_csv(tree, clusters), output)
        remark("\n".join(lines))


def _summary(tree: Hierarchy, classes: int, clusters: int | None) -> list[str]:
    from ported._base.text import counted, percent

    lines = [
        f"{counted(classes, 'class', 'classes')} and {counted(len(tree.masses), 'value')}"
        f" share {tree.information[0]:.4g} nats of information."
    ]
    if clusters is not None:
        verb = "keeps" if clusters == 1 else "keep"
        lines += [f"{counted(clusters, 'cluster')} {verb} {percent(tree.shares[clusters - 1])}."]
    return lines


def _details(tree: Hierarchy, clusters: int | None) -> list[str]:
    from ported._base.text import percent, printable, quoted_if_unclear

    if clusters is None:
        counts = sorted({tree.clusters_for(share) for share in _MILESTONES})
        rows = [f"{count:8}  {percent(tree.shares[count - 1]):>6}" for count in counts]
        return [
            "",
            "clusters    kept",
            *rows,
            "",
            "List the clusters with --cut N or --keep SHARE.",
        ]
    groups: dict[int | str, Any] = dict(enumerate(tree.members(clusters), 1))
    if len(tree.leaves) < len(tree.masses):
        groups["Never occur"] = tree.value_names()[tree.masses == 0]
    return [""] + [
        f"{title}: " + ", ".join(printable(quoted_if_unclear(str(name), ',"')) for name in names)
        for title, names in groups.items()
    ]


def _csv(tree: Hierarchy, clusters: int | None) -> str:
    import pandas as pd

    from ported.files.spreadsheet import csv_text

    columns: dict[str, Any]
    if clusters is None:
        counts = range(1, len(tree.leaves) + 1)
        columns = {"clusters": counts, "information": tree.information[::-1], "kept": tree.shares}
    else:
        columns = {"value": tree.names, "cluster": tree.labels(clusters) + 1, "mass": tree.masses}
    return csv_text(pd.DataFrame(columns))
