"""What a search found, as tables, text and a picture."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ported._base import console
from ported._base.checks import Array, one_of
from ported._base.plain import plain
from ported._base.text import clipped, counted, printable
from ported.files.spreadsheet import csv_text
from ported.learning.grid import UNUSED, Grid
from ported.learning.trials import Trials
from ported.model.model import Model
from ported.scores.measures import mean_of_defined
from ported.workflow.cross_validation import Validation
from ported.workflow.folds import Folds

if TYPE_CHECKING:
    from ported._base.figures import Picture


@dataclass(frozen=True, eq=False)
class Tuning:
    """The result of `tune`. A column whose name begins with `train_` is about the training rows."""

    measure: str
    parameters: list[str]
    folds: Folds
    ranking: pd.DataFrame
    """A row per setting, best first: rank, parameters, means over the folds, and any `error`."""
    details: pd.DataFrame
    """A row per setting and fold. Folds count from 1."""
    best_settings: dict[str, Any]
    """Every setting of the learner, as `fit` takes them."""
    best_model: Model
    """Fitted to all rows."""
    honest: Validation | None
    """How the whole search did in the outer folds."""

    @staticmethod
    def of(
        grid: Grid,
        trials: Trials,
        order: Array,
        measure: str,
        folds: Folds,
        model: Model,
        honest: Validation | None,
    ) -> Tuning:
        """Tabulate the trials. `order` has the settings' places, from best to worst."""
        found = trials.held_out | {f"train_{name}": each for name, each in trials.training.items()}
        found = {name: each[:, order] for name, each in (found | {"leaves": trials.leaves}).items()}
        points = [[_cell(value) for value in grid.points[place]] for place in order]
        taken = {*found, "rank", "fold", "error"}
        names = [f"{name}_setting" if name in taken else name for name in grid.names]
        settings = pd.DataFrame(points, columns=names, dtype=object)
        settings.insert(0, "rank", np.arange(1, len(order) + 1))

        failed = np.isin(order, list(trials.failures))
        means = {name: mean_of_defined(each) for name, each in found.items()}
        spread = pd.DataFrame(found[measure]).std().to_numpy()
        ranking = pd.DataFrame({measure: means[measure], f"{measure}_sd": spread} | means)
        ranking[failed] = np.nan
        if failed.any():
            ranking["error"] = [str(trials.failures.get(place, "")) for place in order]

        count = len(folds.parts)
        by_fold = {"fold": np.tile(np.arange(1, count + 1), len(order))}
        details = pd.DataFrame(by_fold | {name: each.T.ravel() for name, each in found.items()})
        repeated = settings.loc[settings.index.repeat(count)].reset_index(drop=True)
        return Tuning(
            measure,
            names,
            folds,
            pd.concat([settings, ranking], axis=1),
            pd.concat([repeated, details], axis=1),
            grid.settings[order[0]],
            model,
            honest,
        )

    @property
    def best(self) -> dict[str, Any]:
        """The winner's values of the tuned parameters, but for those that it has no use for."""
        return {name: value for name in self.parameters if (value := self.ranking[name][0]) != ""}

    def verdict(self) -> str:
        """Name the winner, and say how far its score can be trusted."""
        best = ", ".join(f"{name}={_text(value)}" for name, value in self.best.items())
        score = f"{self.measure} {self.ranking[self.measure][0]:.4f}"
        lines = [f"Best: {best or 'the defaults'}, with {score}"]
        if self.honest is not None:
            name = "mean_cost" if self.measure == "cost" else self.measure
            honest = f"{self.measure} {getattr(self.honest.scores, name):.4f}"
            lines.append(f"That score is optimistic. Outer folds give an honest one: {honest}")
        elif len(self.ranking) > 1:
            lines.append(
                "That score is optimistic, as the winner was chosen for it. "
                "Outer folds (--outer) give an honest one."
            )
        return "\n".join(lines)

    def text(self, top: int = 20) -> str:
        """Return the `top` settings, any failures, the verdict, and the outer folds' report."""
        table, measure = self.ranking, self.measure
        errors = table.get("error", pd.Series("", table.index))
        best = table[errors == ""].head(top)
        others = [name for name in ("accuracy", "kappa") if name != measure]
        columns = [[name, *map(_text, best[name])] for name in ("rank", *self.parameters)]
        for name in (measure, f"{measure}_sd", *others, f"train_{measure}", "leaves"):
            form = "z.1f" if name == "leaves" else "z.4f"
            heading = "sd" if name.endswith("_sd") else name
            columns.append(
                [heading, *("-" if np.isnan(x) else format(x, form) for x in best[name])]
            )
        lines = [f"{counted(len(table), 'setting')} in {self.folds.title()}"]
        lines += console.table(columns, left=0)
        if more := (errors == "").sum() - len(best):
            lines.append(f"... and {more:,} more")
        for error, count in errors[errors != ""].value_counts().head(5).items():
            lines.append(f"{counted(count, 'setting')} failed: {error}")
        outer = [] if self.honest is None else ["", f"The whole search in {self.honest.text()}"]
        return "\n".join([*lines, "", self.verdict(), *outer])

    def csv(self, by_fold: bool = False) -> str:
        """Return `ranking`, or `details`, as CSV."""
        table = self.details if by_fold else self.ranking
        return csv_text(table.fillna(dict.fromkeys(self.parameters, "None")))

    def summary(self) -> dict[str, Any]:
        """Return the results as plain JSON values, with None for what is undefined."""
        return self.folds.summary() | {
            "measure": self.measure,
            "best": _records(pd.DataFrame([self.best], dtype=object))[0] if self.best else {},
            "verdict": self.verdict(),
            "ranking": _records(self.ranking),
            "details": _records(self.details),
            "honest": self.honest and self.honest.summary(),
        }

    def plot(self, parameter: str | None = None) -> Picture:
        """Draw the score against a parameter, by default the first; the others are the winner's."""
        from ported.views.tuning_picture import plot_tuning

        name = one_of(parameter or self.parameters[0], "the parameter to plot", self.parameters)
        rows, fixed = self.ranking, {k: _text(v) for k, v in self.best.items() if k != name}
        if name not in self.best:  # The winner's criterion lacks it, so take the best that has it.
            rows = rows[rows[name] != ""]
            fixed = {k: _text(rows[k].iloc[0]) for k in self.parameters if k != name}
        for other, value in fixed.items():
            rows = rows[rows[other].map(_text).isin([value, ""])]
        rows = rows[~rows[name].map(_text).duplicated()]
        measure = self.measure
        scores = rows[measure], rows[f"{measure}_sd"], rows[f"train_{measure}"]
        title = ", ".join(f"{other}={value}" for other, value in fixed.items() if value)
        return plot_tuning(name, rows[name].tolist(), measure, *scores, title)

    __str__ = __repr__ = text


def _cell(value: Any) -> Any:
    """Return a number, text, a truth value or None as it is, and anything else as text."""
    if value is UNUSED:
        return ""
    if isinstance(value := plain(value), str | int | float | None):
        return value
    return str(getattr(value, "__name__", None) or getattr(value, "name", value))


def _text(value: Any) -> str:
    return printable(clipped(f"{value:.12g}" if isinstance(value, float) else str(value), 40))


def _records(table: pd.DataFrame) -> Any:
    """Return the rows with None for NaN, and infinities as text."""
    text = json.dumps(table.to_dict("records"))
    return json.loads(text, parse_constant=lambda word: None if word == "NaN" else word)
