"""Trying every set of a few levels. The best set is lined up first, where the search finds it.

A set is a number with a bit for each level on the left. It always has the first level.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel, subroutine
from ported.criteria.forms import PowerForm, ShannonForm
from ported.criteria.shapes import Impurity, Score
from ported.tree.cuts import Cuts
from ported.tree.frontier import Frontier
from ported.tree.levels import LinedUp, run_masses
from ported.tree.screen import Objective, Screen
from ported.tree.side_sums import SideSums, cut_arguments
from ported.tree.terms import Curves, entropy_term, grid_for, power_term, weighted_impurity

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

    def best_first(self, nodes: Frontier, usable: Array, units: Array, levels: LinedUp) -> Array:
        """Return the order of the levels that has each node's best set first."""
        counts, rows = np.diff(levels.bounds), levels.stops - levels.starts
        tried = usable[levels.node, levels.column] & (counts > 2) & (counts <= FEW_LEVELS)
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
        quick: tuple[Array | None, Curves | None, float] = None, None, np.inf
        has_terms = screen and (screen.form == ShannonForm() or isinstance(screen.form, PowerForm))
        if screen and has_terms and screen.can_bound(self.objective):
            quick = screen.table, screen.curves, screen.slack
        cells, class_count = nodes.entries.ravel(), nodes.sample.class_count
        side = {
            name: run_masses(cells, values, levels.starts, levels.stops, class_count)
            for name, values in self.side_sums.columns.items()
        }
        given = (levels.masses, rows, levels.bounds, least_rows, least_mass[levels.node], *quick)
        best, room = np.full(len(counts), -1), 1 << (counts[groups] - 1)
        batches = np.cumsum(room) * class_count // _MASSES_PER_BATCH
        for batch in np.split(groups, np.flatnonzero(np.diff(batches)) + 1):
            group, sets = _contenders(batch, *given)
            best[group] = sets
            if (rivals := np.bincount(group - batch[0])[group - batch[0]] > 1).any():
                group, sets = group[rivals], sets[rivals]
                chosen = (levels.bounds, group, sets)
                sides = _sides(levels.masses, *chosen) * units[levels.node[group]]
                sums = {name: _sides(each, *chosen).swapaxes(1, 2) for name, each in side.items()}
                cuts = Cuts(group, levels.column[group], sets)
                scores = self.exact_scores(
                    sides[0].T, sides[1].T, **cut_arguments(cuts.column, sums)
                )
                winners = cuts.first_best(scores, per_column=False)
                best[group[winners]] = sets[winners]
        return _chosen_first(levels.bounds, best)


@kernel
def _contenders(
    groups: Array,
    masses: Array,
    rows: Array,
    bounds: Array,
    least_rows: int,
    least_mass: Array,
    table: Array | None,
    curves: Curves | None,
    slack: float,
) -> tuple[Array, Array]:
    """List the sets that keep the limits and could be best, each group's prefixes first.

    The quick score and its margin are the sweep's. With an infinite `slack` there is none.
    """
    found = np.empty((2, (1 << (bounds[groups + 1] - bounds[groups] - 1)).sum()), np.int64)
    sums, terms = np.empty((3, 1 << FEW_LEVELS), np.int64), np.empty((2, 1 << FEW_LEVELS))
    of_class, sizes, totals, term_sums, quick = sums[0], sums[1], sums[2], terms[0], terms[1]
    listed = 0
    for group in groups:
        levels = slice(bounds[group], bounds[group + 1])
        every = _sum_sets(rows[levels], sizes)
        _sum_sets(masses[levels].sum(axis=1), totals)
        grid = grid_for(totals[every] if table is None else table.shape[1])
        quick[: every + 1] = 0
        for part in range(0 if slack == np.inf else 1 if curves is None else len(curves[0])):
            term_sums[:every] = 0
            for j in range(masses.shape[1]):
                _sum_sets(masses[levels, j], of_class)
                for s in range(np.uint64(every if of_class[every] else 0)):
                    if curves is None:
                        term_sums[s] += entropy_term(of_class[s], table, grid)
                    else:
                        term_sums[s] += power_term(of_class[s], part, table, curves)
            for s in range(np.uint64(1), np.uint64(every)):
                if curves is None:
                    quick[s] = term_sums[s] - entropy_term(totals[s], table, grid)
                else:
                    quick[s] -= weighted_impurity(term_sums[s], totals[s], part, table, curves)

        floor = -np.inf
        for left in range(1, every, 2):
            right = every - left
            fits = min(sizes[left], sizes[right]) >= least_rows
            fits &= min(totals[left], totals[right]) >= least_mass[group]
            quick[left] = quick[left] + quick[right] if fits else np.nan
            floor = quick[left] if quick[left] > floor else floor
        floor -= 2 * (slack * totals[every] + grid * 2.0**-52 * (2 * masses.shape[1] + 2))
        for prefixes in (True, False):
            for left in range(1, every, 2):
                if quick[left] >= floor and ((left & (left + 1)) == 0) == prefixes:
                    found[0, listed], found[1, listed], listed = group, left, listed + 1
    return found[0, :listed], found[1, :listed]


@subroutine
def _sum_sets(amounts: Array, sums: Array) -> int:
    """Add up the levels' amounts for every set, and return the set of all."""
    sums[0] = 0
    for i in range(len(amounts)):
        amount, known = np.int64(amounts[i]), np.uint64(1 << i)
        for s in range(known):
            sums[known + s] = sums[s] + amount
    return (1 << len(amounts)) - 1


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
