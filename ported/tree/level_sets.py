"""Trying every set of a few levels. The best set is lined up first, where the search finds it.

A set is a number with a bit for each level on the left. It always has the first level.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, kernel
from ported._base.threads import batches
from ported.criteria.forms import PowerForm, ShannonForm
from ported.criteria.shapes import Impurity, Score
from ported.tree.cuts import Cuts
from ported.tree.frontier import Frontier
from ported.tree.levels import LinedUp, run_masses
from ported.tree.quick.screen import Objective, Screen
from ported.tree.quick.shannon import Shannon
from ported.tree.quick.sides import QuickScore, Scratch, Table, tabulate
from ported.tree.side_sums import SideSums, cut_arguments
from ported.tree.stretches import Stretches

FEW_LEVELS = 10
_MASSES_PER_BATCH = 1 << 17


@dataclass(frozen=True)
class SetSearch:
    """Finds the best set that keeps the limits. Of equal sets, a prefix of the line-up wins."""

    score: Score
    exact_scores: Callable[..., Array]
    """Takes the sides' masses, and what a score may ask for of its cuts."""
    objective: Objective
    side_sums: SideSums
    screen: Screen | None

    @cached_property
    def _orders_two_classes(self) -> bool:
        """Whether the best set for two classes is a prefix by rate (Breiman et al. 1984)."""
        if isinstance(self.score, Impurity) and self.score.concave:
            return True
        if not isinstance(form := self.score.screen_form(), PowerForm):
            return form is not None  # The other forms are all of convex scores, or their ratios.
        rates = np.linspace(0, 1, 1025)
        with np.errstate(all="ignore"):
            curve = form.combine(*(rates**each + (1 - rates) ** each for each in form.exponents))
            return bool((np.diff(curve, 2) < 0).all())

    def best_first(self, nodes: Frontier, stretches: Stretches, levels: LinedUp) -> Array:
        """Return the order of the levels that has each node's best set first."""
        counts, rows = np.diff(levels.bounds), levels.stops - levels.starts
        tried = (counts > 2) & (counts <= FEW_LEVELS)
        units = stretches.units
        least_rows, least_mass = self.objective.min_rows, self.objective.min_mass / units
        if self._orders_two_classes:
            needed = np.count_nonzero(nodes.masses, axis=1)[levels.node] > 2
            for end in (levels.bounds[:-1], levels.bounds[1:] - 1):  # A limit rules out a prefix.
                needed |= rows[end] < least_rows
                if self.objective.min_mass:
                    needed |= levels.masses[end].sum(axis=1) < least_mass[levels.node]
            tried &= needed
        if not len(groups := tried.nonzero()[0]):
            return np.arange(len(rows))

        screen = self.screen
        quick: tuple[QuickScore, Table, float] = Shannon(), tabulate(0, ()), np.inf
        if screen and screen.form != ShannonForm(ratio=True) and screen.can_bound(self.objective):
            quick = screen.quick, screen.table, screen.slack
        cells, class_count = nodes.entries.ravel(), nodes.sample.class_count
        side = {
            name: run_masses(cells, values, levels.starts, levels.stops, class_count)
            for name, values in self.side_sums.columns.items()
        }
        limits = _Limits(least_rows, least_mass)
        best, room = np.full(len(counts), -1), 1 << (counts[groups] - 1)
        scratch, scores = Scratch.make(class_count), np.empty(1 << FEW_LEVELS)
        for part in batches(room, _MASSES_PER_BATCH // class_count):
            batch = groups[part.start : part.stop]
            found = np.empty((2, room[part.start : part.stop].sum()), np.int64)
            given = (batch, levels, stretches.totals, limits, *quick, scratch, scores, found)
            group, sets = found[:, : _contenders(*given)]
            best[group] = sets
            if (rivals := np.bincount(group - batch[0])[group - batch[0]] > 1).any():
                group, sets = group[rivals], sets[rivals]
                chosen = (levels.bounds, group, sets)
                sides = _sides(levels.masses, *chosen) * units[levels.node[group]]
                sums = {name: _sides(each, *chosen).swapaxes(1, 2) for name, each in side.items()}
                cuts = Cuts.unsearched(group, levels.column[group], sets)
                exact = self.exact_scores(
                    sides[0].T, sides[1].T, **cut_arguments(cuts.column, sums)
                )
                winners = cuts.first_best(exact, per_column=False)
                best[group[winners]] = sets[winners]
        return _chosen_first(levels.bounds, best)


class _Limits(NamedTuple):
    rows: int
    mass: Array
    """By node."""


@bare_kernel
def _contenders(
    groups: Array,
    levels: LinedUp,
    totals: Array,
    limits: _Limits,
    quick: QuickScore,
    table: Table,
    slack: float,
    scratch: Scratch,
    scores: Array,
    found: Array,
) -> int:
    """List groups and sets that keep the limits and could be best, each group's prefixes first.

    The quick score and its margin are the sweep's. An infinite `slack` rules nothing out.
    """
    listed = 0
    for group in groups:
        first, node = levels.bounds[group], levels.node[group]
        count, sides = (
            levels.bounds[group + 1] - first,
            scratch.sides_of(totals[node], table, slack),
        )
        every, row_count = (1 << count) - 1, 0
        for level in range(first, first + count):
            row_count += levels.stops[level] - levels.starts[level]
        for j in range(sides.present):
            sides.left[j] = 0
        floor, chosen, size, left_mass = -np.inf, 0, 0, 0
        for step in range(1 << (count - 1)):  # In Gray's order, one level moves at each step.
            bit = 0
            while step and not (2 * step) >> bit & 1:
                bit += 1
            chosen, level = chosen ^ 1 << bit, first + bit
            sign = 2 * (chosen >> bit & 1) - 1
            size += sign * (levels.stops[level] - levels.starts[level])
            for j in range(sides.present):
                moved = sign * as_int(levels.masses[level, np.uint64(sides.classes[j])])
                sides.left[j], left_mass = sides.left[j] + moved, left_mass + moved
            scores[chosen] = np.nan
            has_rows = min(size, row_count - size) >= limits.rows
            if has_rows and min(left_mass, sides.mass - left_mass) >= limits.mass[node]:
                scores[chosen] = score = quick.rate(quick.restart(sides), sides, left_mass)
                floor = max(floor, score)
        floor -= 2 * sides.margin
        for prefixes in (True, False):
            for left in range(1, every, 2):
                if scores[left] >= floor and ((left & (left + 1)) == 0) == prefixes:
                    found[0, listed], found[1, listed], listed = group, left, listed + 1
    return listed


@kernel
def _sides(amounts: Array, bounds: Array, groups: Array, sets: Array) -> Array:
    """Add up amounts by level and class, to sides by classes by sets."""
    sides = np.zeros((2, amounts.shape[1], len(sets)))
    for j in range(amounts.shape[1]):
        for cut in range(len(sets)):
            first, left, right = bounds[groups[cut]], 0.0, 0.0
            for i in range(bounds[groups[cut] + 1] - first):
                amount, is_left = amounts[np.uint64(first + i), j], sets[cut] >> i & 1
                left, right = left + amount * is_left, right + amount * (1 - is_left)
            sides[0, j, cut], sides[1, j, cut] = left, right
    return sides


@kernel
def _chosen_first(bounds: Array, sets: Array) -> Array:
    """Return the order with each group's set first. A set of -1 leaves its group as it is."""
    order = np.arange(bounds[-1])
    for group in np.flatnonzero(sets > 0):
        place = first = bounds[group]
        for is_left in (1, 0):
            for i in range(bounds[group + 1] - first):
                if sets[group] >> i & 1 == is_left:
                    order[place], place = first + i, place + 1
    return order
