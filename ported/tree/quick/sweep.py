"""The screening kernel: one pass over each stretch keeps the cuts that could be best."""

from typing import NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, method, subroutine
from ported.tree.presort import class_of, is_zeros, rank_of
from ported.tree.quick.leaps import leap, shortest_leap
from ported.tree.quick.sides import QuickScore, Scratch, Sides
from ported.tree.stretches import Stretches, Windows, part_of

_SAME_LABELS, _UNSURE_LABELS, _DIFFERENT_LABELS = 0, 1, 2


class Task(NamedTuple):
    """What one sweep is asked. An empty array stands for none."""

    table: Array
    parents: Array
    """Each node's impurity. The score is then the gain over it, divided by the split's entropy."""
    label_scale: Array
    slack: float
    rounding: float
    """These widen the margin. If they are 0, a cut that only ties an earlier one is left out."""
    may_leap: bool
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
    """Keep the cuts whose ceiling reaches their node's floor. Returns how many; -1 if too many."""
    cells, slots, is_ratio = stretches.cells, scratch.slots, len(task.parents) > 0
    count = last = np.int64(0)
    while last < len(stretches.node):
        first, node = last, stretches.node[last]
        last = first + 1 if task.per_column else stretches.node_end(first)
        sides = scratch.sides_of(stretches.totals[node], task.table)
        left, mass, stride = sides.left, sides.mass, shortest_leap(len(sides.left))
        whole_term = sides.entropy_term(mass) if is_ratio else 1.0
        gained = task.parents[node] * mass if is_ratio else 0.0
        margin = sides.margin(task.slack) + task.rounding * abs(gained)
        floor = bar = -np.inf
        node_first, (begin, finish) = count, part_of(first, last, task.part, task.part_count)
        for stretch in range(begin, finish):
            at, stop = stretches.start[stretch], stretches.stop[stretch]
            end, zeros_ahead = windows.high[stretch] - 1, stretches.is_sparse
            if rank_of(cells[np.uint64(at)] ^ cells[np.uint64(stop - 1)]) == 0:
                continue
            for j in range(len(left)):
                left[j] = 0
            while at < end:
                until, tilt = end, bar if is_ratio else 0.0
                if task.may_leap and end - at > 2 * stride:
                    if bar > -np.inf and tilt < 1 and not zeros_ahead:
                        # A bound's rounding errs by under 4 margins, times 2 - tilt.
                        most = bar * whole_term - gained - 5 * margin * (2 - tilt)
                        at = leap(quick, stretches, sides, slots, at, end, tilt, most)
                    until = min(end, at + stride)
                passes_zeros = zeros_ahead and at < end and is_zeros(cells[np.uint64(at)])
                if passes_zeros:
                    _pass_zeros(stretches, at, stop, sides, slots)
                    zeros_ahead = False
                sums, left_mass = quick.restart(sides), 0
                for j in range(len(left)):
                    left_mass += left[j]

                for i in range(np.uint64(at), np.uint64(until)):
                    entry = cells[i]
                    if not is_zeros(entry):
                        j, weight = np.uint64(slots[class_of(entry)]), stretches.mass_at(i)
                        left[j] += weight
                        sums, left_mass = quick.move(sums, sides, j), left_mass + weight
                    elif zeros_ahead:
                        until = np.int64(i)
                        break
                    if rank_of(entry ^ cells[i + np.uint64(1)]) == 0:
                        continue
                    score, divisor = quick.rate(sums, sides, left_mass), 1.0
                    if is_ratio:
                        score, divisor = score + gained, whole_term - sides.size_terms(left_mass)
                    if score + margin <= bar * divisor or np.int64(i) < windows.low[stretch]:
                        continue
                    verdict = _compare_labels(sides, task.label_scale, 4 * task.rounding)
                    if verdict == _SAME_LABELS:
                        continue
                    if count == len(kept.size):
                        count = kept.drop_below(floor / mass, node_first, count)
                        if 4 * count > 3 * len(kept.size):
                            return -1
                    kept.stretch[count] = stretch
                    kept.size[count] = np.int64(i) + 1 - stretches.start[stretch]
                    kept.ceiling[count] = (score + margin) / divisor / mass
                    count += 1
                    if verdict == _DIFFERENT_LABELS:
                        floor = max(floor, (score - margin) / divisor)
                        bar = floor if task.rounding else (score + margin) / divisor
                at = until
        kept.floor[node] = floor / mass
        count = kept.drop_below(floor / mass, node_first, count)
    return count


@subroutine
def _pass_zeros(stretches: Stretches, at: int, stop: int, sides: Sides, slots: Array) -> None:
    for j in range(len(sides.left)):
        sides.left[j] = sides.totals[j]
    for i in range(np.uint64(at + 1), np.uint64(stop)):
        sides.left[np.uint64(slots[class_of(stretches.cells[i])])] -= stretches.mass_at(i)


@subroutine
def _compare_labels(sides: Sides, scale: Array, rounding: float) -> int:
    """Tell whether the sides' labels differ, or whether only exact arithmetic can say."""
    if not len(scale):
        return _DIFFERENT_LABELS
    left_top = left_next = right_top = right_next = 0.0
    left_label = right_label = 0
    for j in range(len(sides.left)):
        on_left = sides.left[j] * scale[sides.classes[j]]
        on_right = (sides.totals[j] - sides.left[j]) * scale[sides.classes[j]]
        left_next = max(left_next, min(on_left, left_top))
        right_next = max(right_next, min(on_right, right_top))
        if on_left > left_top:
            left_top, left_label = on_left, j
        if on_right > right_top:
            right_top, right_label = on_right, j
    if left_next >= left_top * (1 - rounding) or right_next >= right_top * (1 - rounding):
        return _UNSURE_LABELS
    return _SAME_LABELS if left_label == right_label else _DIFFERENT_LABELS
