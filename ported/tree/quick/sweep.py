"""The screening kernel: one pass over each stretch keeps the cuts that could be best."""

from typing import NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, likely, method, raw
from ported.tree.entries import class_of, is_zeros, rank_of
from ported.tree.quick.admitting import ADMITTED, REFUSED, Trends, labels_differ
from ported.tree.quick.leaps import Goal, leap, shortest_leap
from ported.tree.quick.runs import MOST_RUNS, Runs
from ported.tree.quick.sides import QuickScore, Scratch, Table
from ported.tree.stretches import Stretches, Windows

_MOST_CLASSES_BY_RUNS = 8  # With more, few runs are longer than one entry.
_RUNS_SPEED = 4  # Walking by runs is so much quicker that leaps pay only later.


class Task(NamedTuple):
    """What one sweep is asked. An empty array stands for none."""

    table: Table
    parents: Array
    """Each node's impurity. The score is then the gain over it, divided by the split's entropy."""
    label_scale: Array
    trends: Trends
    slack: float
    rounding: float
    """These widen the margin. If they are 0, only a node's first contender is of interest."""
    may_leap: bool
    by_runs: bool
    per_column: bool
    part: int
    part_count: int
    """Which of how many equal parts of each node's stretches to sweep."""


class Contenders(NamedTuple):
    """Room for the cuts kept. Ceilings and floors are per unit of mass."""

    stretch: Array
    size: Array
    ceiling: Array
    """A cut's quick score plus its margin."""
    floor: Array
    """By node: the best quick score minus its margin."""

    @staticmethod
    def make(room: int, node_count: int) -> "Contenders":
        places = np.empty(room, np.int64), np.empty(room, np.int64)
        return Contenders(*places, np.empty(room), np.empty(node_count))

    @method
    def drop_below(self, floor: float, first: int, count: int) -> int:
        kept = first
        for i in range(first, count):
            if self.ceiling[i] >= floor:
                self.stretch[kept], self.size[kept] = self.stretch[i], self.size[i]
                self.ceiling[kept] = self.ceiling[i]
                kept += 1
        return kept


@bare_kernel
def sweep(
    quick: QuickScore,
    stretches: Stretches,
    windows: Windows,
    task: Task,
    scratch: Scratch,
    kept: Contenders,
) -> int:
    """Keep the cuts whose ceiling reaches their node's floor. Returns how many; -1 if too many.

    `bar` is what a cut's ceiling must beat to be looked at: the floor, or else the best ceiling.
    """
    entries, slots, is_ratio = stretches.reader(), raw(scratch.slots), len(task.parents) > 0
    cells, owners, room = entries.cells, raw(stretches.node), len(kept.size)
    starts, stops = raw(stretches.start), raw(stretches.stop)
    lows, highs = raw(windows.low), raw(windows.high)
    runs = Runs(raw(scratch.runs[0]), raw(scratch.runs[1]))
    count = last = as_int(0)
    while last < len(stretches.node):
        first, node, last = last, owners[last], last + 1
        while not task.per_column and last < len(stretches.node) and owners[last] == node:
            last += 1
        sides = scratch.sides_of(stretches.totals[node], task.table, task.slack)
        by_runs = task.by_runs and sides.present <= _MOST_CLASSES_BY_RUNS
        left, mass = sides.left, sides.mass
        stride = shortest_leap(sides.present) * (_RUNS_SPEED if by_runs else 1)
        whole_term = sides.terms.entropy(mass) if is_ratio else 1.0
        gained = task.parents[node] * mass if is_ratio else 0.0
        margin, node_first = sides.margin + task.rounding * abs(gained), count
        floor = bar = -np.inf
        for stretch in range(
            first + (last - first) * task.part // task.part_count,
            first + (last - first) * (task.part + 1) // task.part_count,
        ):
            if bar >= 0 and not task.rounding:  # Both sides are pure, which no cut can beat.
                break
            at, end, zeros_ahead = starts[stretch], highs[stretch] - 1, stretches.is_sparse
            if rank_of(cells[at] ^ cells[stops[stretch] - 1]) == 0:
                continue
            may_leap, walk = task.may_leap and end - at > quick.fewest_to_leap * stride, stride
            while at < end:
                until, tilt, passes_zeros = end, bar if is_ratio else 0.0, is_zeros(cells[at])
                if passes_zeros or at == starts[stretch]:
                    for j in range(sides.present):
                        left[j] = sides.totals[j] * passes_zeros
                if passes_zeros:  # All are then on the left, but for the entries after this.
                    for i in range(at + 1, stops[stretch]):
                        left[slots[class_of(cells[i])]] -= entries.mass_at(i)
                if may_leap and end - at > 2 * stride:
                    if bar > -np.inf and tilt < 1 and not zeros_ahead:
                        # A bound's rounding errs by under 4 margins, times 2 - tilt.
                        goal = Goal(tilt, bar * whole_term - gained - 5 * margin * (2 - tilt))
                        was, at = at, leap(quick, entries, sides, slots, at, end, goal)
                        walk = stride if at > was else min(end, walk + walk // 2)  # If in vain.
                    until = min(end, at + walk)
                zeros_ahead = zeros_ahead and not passes_zeros
                sums, left_mass = quick.restart(sides), 0
                for j in range(sides.present):
                    left_mass += left[j]
                run_count = 0
                if by_runs and at < lows[stretch]:
                    until = min(until, lows[stretch])
                elif by_runs and at < until:
                    until = min(until, at + MOST_RUNS)
                    run_count = runs.find(entries, at, until)

                for step in range(run_count or until - at):
                    i = runs.last[step] if run_count else at + step
                    if likely(not is_zeros(cells[i])):
                        j = slots[class_of(cells[i])]
                        weight = runs.mass_of(step) if run_count else entries.mass_at(i)
                        left[j] += weight
                        sums, left_mass = quick.move(sums, sides, j), left_mass + weight
                    elif zeros_ahead:  # They change every class, so start again from them.
                        until = i
                        break
                    if rank_of(cells[i] ^ cells[i + 1]) == 0:
                        continue
                    score, divisor = quick.rate(sums, sides, left_mass), 1.0
                    if is_ratio:
                        score += gained
                        divisor = whole_term - sides.terms.of_parts(left_mass, mass)
                    if likely(score + margin <= bar * divisor) or i < lows[stretch]:
                        continue
                    verdict = ADMITTED
                    if len(task.label_scale):
                        verdict = labels_differ(sides, raw(task.label_scale), 4 * task.rounding)
                    if verdict == REFUSED or (
                        len(task.trends.signs)
                        and not task.trends.allow(sides, left_mass, node, stretches.column[stretch])
                    ):
                        continue
                    if count == room:
                        count = kept.drop_below(floor / mass, node_first, count)
                        if 4 * count > 3 * room:
                            return -1
                    kept.stretch[count], kept.size[count] = stretch, i + 1 - starts[stretch]
                    kept.ceiling[count], count = (score + margin) / divisor / mass, count + 1
                    if verdict == ADMITTED:
                        floor = max(floor, (score - margin) / divisor)
                        bar = floor if task.rounding else (score + margin) / divisor
                at = until
        kept.floor[node] = floor / mass
        count = kept.drop_below(floor / mass, node_first, count)
        if not task.rounding and task.part_count == 1:
            count = min(count, node_first + 1)
    return count
