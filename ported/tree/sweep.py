"""The screening kernel: one pass over each sorted column keeps the cuts that could be best.

A cut's quick score is minus the children's impurities, each times its mass; or, given
the parent's impurity, the gain over the split's own entropy. Arguments that are None are compiled
away, so the common case pays for none of the others.
"""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import kernel, subroutine
from ported.tree.leaps import leap, shortest_leap
from ported.tree.presort import class_of, rank_of, row_of
from ported.tree.terms import Curves, entropy_term, grid_for, power_term, weighted_impurity

_SAME_LABELS, _UNSURE_LABELS, _DIFFERENT_LABELS = 0, 1, 2

_Sums = tuple[float, float, float]
"""One power's sums on the left and the right, and where the falling one must be redone."""


@kernel
def sweep(
    entries: Array,
    starts: Array,
    stops: Array,
    usable: Array,
    weights: Array | None,
    totals: Array,
    units: Array | None,
    min_rows: int,
    min_mass: float,
    table: Array | None,
    curves: Curves | None,
    gini_scale: float,
    parents: Array | None,
    label_scale: Array | None,
    slack: float,
    rounding: float,
    first: int,
    last: int,
    cuts: Array,
    ceilings: Array,
    floors: Array,
) -> int:
    """List as (node, column, rows on the left) the cuts whose ceiling reaches their node's floor.

    A ceiling is a quick score plus its margin, and a floor the best score minus its margin; both
    are per unit of mass. `slack` and `rounding` widen the margin for an exact score. If they
    are 0, none does, and a cut that only ties an earlier one is left out. Returns the number of
    cuts, or -1 if `cuts` is too short. `gini_scale` is 0 unless the impurity is that times Gini's.
    """
    class_count, count = totals.shape[1], 0
    masses = np.empty((3, class_count), np.int64)
    own, left, ahead = masses[0], masses[1], masses[2]
    terms = np.empty((class_count, 4))  # Entropy's term of each class, or each power's two.
    stride = shortest_leap(class_count)
    may_leap = curves is None or (parents is None and gini_scale > 0)
    is_double = curves is not None and len(curves[0]) > 1
    for node in range(np.uint64(len(starts))):
        start, stop, mass, unsplit = starts[node], stops[node], 0, 0.0
        for j in range(class_count):
            own[j], mass = totals[node, j], mass + totals[node, j]
        if curves is not None:
            sums = _power_sums(0, own, own, terms, table, curves)
            unsplit = weighted_impurity(sums[0], mass, 0, table, curves)
        grid = grid_for(mass if table is None else table.shape[1])
        whole_term, gained = entropy_term(mass, table, grid), 0.0
        if parents is not None:
            gained = parents[node] * mass
        margin = grid * 2.0**-52 * (2 * class_count + 2) + slack * mass + rounding * abs(gained)
        floor = bar = -np.inf
        node_first = count
        for column in range(np.uint64(first), np.uint64(last)):
            cells = entries[column]
            if not usable[node, column] or rank_of(cells[start] ^ cells[stop - 1]) == 0:
                continue
            for j in range(class_count):
                left[j] = 0
            at, end = start, stop - min_rows
            while at < end:
                until = end
                if may_leap and end - at > 2 * stride:
                    # With a divisor, the bar takes its share of the sizes' terms.
                    factor, most = (1.0, bar) if parents is None else (1 - bar, bar * whole_term)
                    most -= gained + 5 * margin * (1 + factor)
                    goal = most if curves is None else (most + unsplit) / gini_scale, factor, grid
                    if factor > 0 and bar > -np.inf:
                        at = leap(cells, at, end, left, ahead, own, weights, table, curves, goal)
                    until = min(end, at + stride)

                left_mass, class_sum = 0, 0.0
                for j in range(class_count):
                    left_mass += left[j]
                    if curves is None:
                        term = entropy_term(left[j], table, grid)
                        terms[j, 0] = term + entropy_term(own[j] - left[j], table, grid)
                        class_sum += terms[j, 0]
                if curves is not None:
                    sums = others = _power_sums(0, left, own, terms, table, curves)
                    if is_double:
                        others = _power_sums(1, left, own, terms, table, curves)

                for i in range(np.uint64(at), np.uint64(until)):
                    entry, j = cells[i], class_of(cells[i])
                    weight = 1 if weights is None else weights[row_of(entry)]
                    moved, left_mass = left[j] + weight, left_mass + weight
                    left[j], remaining = moved, own[j] - moved
                    if curves is None:
                        term = entropy_term(moved, table, grid)
                        term += entropy_term(remaining, table, grid)
                        class_sum += term - terms[j, 0]
                        terms[j, 0] = term
                    else:
                        sums = _moved_sums(0, sums, j, moved, remaining, terms, table, curves)
                        if sums[1] < sums[2]:
                            sums = _power_sums(0, left, own, terms, table, curves)
                        if is_double:
                            others = _moved_sums(
                                1, others, j, moved, remaining, terms, table, curves
                            )
                            if others[1] < others[2]:
                                others = _power_sums(1, left, own, terms, table, curves)
                    if rank_of(entry ^ cells[i + np.uint64(1)]) == 0:
                        continue

                    right_mass, size_terms = mass - left_mass, 0.0
                    if curves is None or parents is not None:
                        size_terms = entropy_term(left_mass, table, grid)
                        size_terms += entropy_term(right_mass, table, grid)
                    score, divisor = class_sum - size_terms, 1.0
                    if curves is not None:
                        score = -weighted_impurity(sums[0], left_mass, 0, table, curves)
                        score -= weighted_impurity(sums[1], right_mass, 0, table, curves)
                        if is_double:
                            score -= weighted_impurity(others[0], left_mass, 1, table, curves)
                            score -= weighted_impurity(others[1], right_mass, 1, table, curves)
                    if parents is not None:
                        score, divisor = score + gained, whole_term - size_terms
                    size = np.int64(i) + 1 - start
                    if score + margin <= bar * divisor or size < min_rows:
                        continue
                    if units is not None and min(left_mass, right_mass) * units[node] < min_mass:
                        continue

                    verdict = _DIFFERENT_LABELS
                    if label_scale is not None:
                        verdict = _compare_labels(left, own, label_scale, 4 * rounding)
                    if verdict == _SAME_LABELS:
                        continue
                    if count == len(ceilings):
                        count = _drop_below(floor / mass, node_first, count, cuts, ceilings)
                        if 4 * count > 3 * len(ceilings):
                            return -1
                    cuts[0, count], cuts[1, count], cuts[2, count] = node, column, size
                    ceilings[count] = (score + margin) / divisor / mass
                    count += 1
                    if verdict == _DIFFERENT_LABELS:
                        floor = max(floor, (score - margin) / divisor)
                        bar = floor if rounding else (score + margin) / divisor
                at = until
        floors[node] = floor / mass
        count = _drop_below(floors[node], node_first, count, cuts, ceilings)
    return count


@subroutine
def _power_sums(
    part: int, left: Array, totals: Array, terms: Array, table: Array | None, curves: Curves
) -> _Sums:
    """Note each class's terms of one power, and add them up."""
    on_left = on_right = 0.0
    for j in range(len(left)):
        terms[j, 2 * part] = power_term(left[j], part, table, curves)
        terms[j, 2 * part + 1] = power_term(totals[j] - left[j], part, table, curves)
        on_left, on_right = on_left + terms[j, 2 * part], on_right + terms[j, 2 * part + 1]
    return on_left, on_right, on_right / 16


@subroutine
def _moved_sums(
    part: int,
    sums: _Sums,
    j: int,
    moved: int,
    remaining: int,
    terms: Array,
    table: Array | None,
    curves: Curves,
) -> _Sums:
    """Update the sums for the new masses of class j."""
    on_left = power_term(moved, part, table, curves)
    on_right = power_term(remaining, part, table, curves)
    change = on_left - terms[j, 2 * part], on_right - terms[j, 2 * part + 1]
    terms[j, 2 * part], terms[j, 2 * part + 1] = on_left, on_right
    return sums[0] + change[0], sums[1] + change[1], sums[2]


@subroutine
def _compare_labels(left: Array, totals: Array, scale: Array, rounding: float) -> int:
    """Tell whether the sides' labels differ, or whether only exact arithmetic can say."""
    left_top = left_next = right_top = right_next = 0.0
    left_label = right_label = 0
    for j in range(len(left)):
        on_left, on_right = left[j] * scale[j], (totals[j] - left[j]) * scale[j]
        left_next = max(left_next, min(on_left, left_top))
        right_next = max(right_next, min(on_right, right_top))
        if on_left > left_top:
            left_top, left_label = on_left, j
        if on_right > right_top:
            right_top, right_label = on_right, j
    if left_next >= left_top * (1 - rounding) or right_next >= right_top * (1 - rounding):
        return _UNSURE_LABELS
    return _SAME_LABELS if left_label == right_label else _DIFFERENT_LABELS


@subroutine
def _drop_below(floor: float, first: int, count: int, cuts: Array, ceilings: Array) -> int:
    kept = first
    for i in range(first, count):
        if ceilings[i] >= floor:
            for field in range(3):
                cuts[field, kept] = cuts[field, i]
            ceilings[kept] = ceilings[i]
            kept += 1
    return kept
