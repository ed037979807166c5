"""Scores as tables and pictures."""

from collections.abc import Mapping
from functools import partial

from htmltools import Tag, TagChild, TagList, tags

from ported import views
from ported._base.text import shown
from ported.app.widgets import cell_text, notes, picture, table
from ported.scores import Scores

_OVERALL = {
    "Accuracy": "accuracy",
    "Balanced accuracy": "balanced_accuracy",
    "Kappa": "kappa",
    "AUC": "auc",
    "Cost per row": "mean_cost",
}
_BY_CLASS = {
    "Sensitivity": "sensitivity",
    "Specificity": "specificity",
    "Precision": "precision",
    "AUC": "class_auc",
}
_MOST_CLASSES = 40


def score_view(by_title: Mapping[str, Scores]) -> TagChild:
    """Return the measures of several sets of predictions side by side, and then each in detail."""
    overall = (
        [tags.th(title), *(cell_text(getattr(scores, name)) for name in _OVERALL.values())]
        for title, scores in by_title.items()
    )
    return TagList(
        table(["", *_OVERALL], overall, "scores"),
        tags.div(*map(_details, by_title, by_title.values()), class_="beside"),
    )


def _details(title: str, scores: Scores) -> Tag:
    if len(scores.classes) > _MOST_CLASSES:
        said = f"There are over {_MOST_CLASSES} classes. The command prints the scores of each."
        return tags.div(tags.h2(title), notes([said]))
    names = [shown(label) for label in scores.classes]
    headings, counts = scores.predicted_columns()
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    confusion = (
        [
            tags.th(name),
            *(
                tags.td(f"{count:,}", style=f"--share:{share:.2f}", class_=kind)
                for j, (count, share) in enumerate(zip(counts[i], shares[i], strict=True))
                for kind in ["right" if i == j else "wrong"]
            ),
        ]
        for i, name in enumerate(names)
    )
    columns = [getattr(scores, name).tolist() for name in _BY_CLASS.values()]
    by_class = (
        [tags.th(name), *map(cell_text, values)]
        for name, *values in zip(names, *columns, strict=True)
    )
    has_curve = scores.auc == scores.auc
    return tags.div(
        tags.h2(title),
        table([tags.small("true \\ predicted"), *headings], confusion, "confusion"),
        table(["", *_BY_CLASS], by_class),
        picture(partial(views.roc_picture, scores), f"ROC curves: {title}") if has_curve else None,
    )
