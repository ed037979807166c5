"""What the Data page shows of a table: its target, its columns and its first rows."""

from collections.abc import Mapping

import pandas as pd
from htmltools import Tag, TagChild, tags

from ported._base.text import clipped, percent, shown
from ported.app import widgets
from ported.app.widgets import button, field, select
from ported.workflow.chosen_data import KIND_OPTIONS, ROLES, Data, column_kind
from ported.workflow.inputs import size_and_guesses
from ported.workflow.roles import unlabelled_remarks

_COLUMNS_AT_ONCE = 25
_PREVIEW_ROWS = 10
_MOST_CLASSES = 12
_ROLE_LABELS = {role: role for role in ROLES} | {"ignore": "left out", "side": "for the criterion"}


def title(name: str, table: pd.DataFrame, download: TagChild) -> Tag:
    return tags.div(
        tags.div(tags.h1(shown(name)), widgets.notes([size_and_guesses(table)])),
        download,
        widgets.page_button("Fit a tree", "Fit"),
        class_="heading",
    )


def target_card(
    table: pd.DataFrame, roles: Mapping[str, str], data: Data | None, trouble: TagChild
) -> Tag:
    """Without `data`, the roles are wrong, and `trouble` says why."""
    guess = data and data.roles.guess
    why = f"A guess: {guess}." if guess else "The column of classes to predict."
    return tags.div(
        tags.div(
            field("Target", column_picker(table, roles, "target", "Data"), why),
            widgets.notes(unlabelled_remarks(data.roles.unlabelled if data else 0)),
            trouble,
        ),
        _balance(data.roles.target) if data else None,
        class_="card target",
    )


def column_picker(table: pd.DataFrame, roles: Mapping[str, str], role: str, page: str) -> Tag:
    """Return a list of the columns, from which one gets this role."""
    names = {"": "none"} | {
        place: shown(name)
        for place, (name, kind) in enumerate(table.dtypes.items())
        if role != "weights" or kind.kind in "iuf"
    }
    places = (place for place, name in enumerate(table.columns) if roles.get(name) == role)
    if (chosen := next(places, None)) is not None and role == "target":
        del names[""]
    return select("pick", names, chosen, data_key=role, id=f"{page}-{role}")


def preview(table: pd.DataFrame, roles: Mapping[str, str], data: Data | None, column: int) -> Tag:
    """Return the first rows of as many columns as are shown at once, this one among them."""
    width = table.shape[1]
    start = min(column, width - 1) // _COLUMNS_AT_ONCE * _COLUMNS_AT_ONCE
    places = range(start, min(start + _COLUMNS_AT_ONCE, width))
    part = table.iloc[:, places.start : places.stop]
    left_out = {} if data is None else data.roles.left_out
    headings = [
        _heading(place, values, roles.get(name, "feature"), left_out.get(name))
        for place, (name, values) in zip(places, part.items(), strict=True)
    ]
    rows = (
        [clipped(widgets.cell_text(value, None), 40) for value in row]
        for row in part.head(_PREVIEW_ROWS).itertuples(index=False)
    )
    return tags.div(
        tags.div(tags.h2("Columns and first rows"), _pager(places, width), class_="heading"),
        widgets.table(headings, rows, "preview"),
        class_="card",
    )


def welcome() -> Tag:
    return tags.div(
        tags.h1("Grow a decision tree"),
        tags.p(
            "Start with a table that has a row for each case and a column of classes, or try an "
            "example. Your data stay on this computer."
        ),
        tags.dl(
            *(
                [tags.dt(page), tags.dd(purpose)]
                for page, purpose in {
                    "Fit": "See a tree change with its settings, and how well it does.",
                    "Tune": "Try ranges of settings, and rank them by cross-validation.",
                    "Interactive": "Choose the splits yourself, where the data leave a doubt.",
                    "Predict": "Classify new rows, also with a tree that R or MATLAB saved.",
                }.items()
            )
        ),
        class_="empty",
    )


def _balance(target: pd.Series) -> Tag:
    counts = target.value_counts()
    rows = (
        (label, count / len(target), f"{count:,} ({percent(count / len(target))})")
        for label, count in counts.head(_MOST_CLASSES).items()
    )
    rest = len(counts) - _MOST_CLASSES
    return widgets.bars(rows, f"and {rest:,} more" * (rest > 0))


def _heading(place: int, column: pd.Series, role: str, why_left_out: str | None) -> Tag:
    name, kind = shown(column.name), column_kind(column)
    kinds = {each: each for each in (kind, *KIND_OPTIONS)}
    missing = len(column) - column.count()
    remarks = [f"{missing:,} missing"] * bool(missing) + [why_left_out] * bool(why_left_out)
    return tags.th(
        tags.div(name),
        select(
            "kind", kinds, kind, data_key=place, id=f"kind-{place}", aria_label=f"Kind of {name}"
        ),
        select(
            "role",
            _ROLE_LABELS,
            role,
            data_key=place,
            id=f"role-{place}",
            aria_label=f"Role of {name}",
        ),
        *map(tags.small, remarks),
        data_role=role,
    )


def _pager(places: range, width: int) -> TagChild:
    if len(places) == width:
        return None
    start, stop = places.start, places.stop
    return tags.div(
        tags.small(f"{start + 1:,} to {stop:,} of {width:,}"),
        button("Previous", "columns", start - 1, disabled=not start, id="columns-previous"),
        button("Next", "columns", stop, disabled=stop == width, id="columns-next"),
        class_="controls",
    )
