"""The screening kernel: one pass over each sorted column keeps the cuts that could be best.

A cut's quick score is minus the children's burdens, a burden being impurity times mass; or, given
the parent's impurity, the gain over the split's own entropy. Arguments that are None are compiled
away, so the common case pays for none of the others.
"""

import numpy as np

from ported.checks import Array
from ported.compiled import kernel, subroutine
from ported.tree.terms import Curves, entropy_term, grid_for, on_curve, power_term
from ported.tree.words import class_of, rank_of, row_of

_SAME_LABELS, _UNSURE_LABELS, _DIFFERENT_LABELS = 0, 1, 2


@kernel
def sweep(
    words: Array,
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
    parents: Array | None,
    label_scale: Array | None,
    slack: float,
    blur: float,
    first: int,
    last: int,
    cuts: Array,
    ceilings: Array,
    floors: Array,
) -> int:
    """List as (node, column, rows on the left) the cuts whose ceiling reaches their node's floor.

    A ceiling is a quick score plus its margin, and a floor the best score minus its margin; both
    are per unit of mass. `slack` and `blur` widen the margin for an exact score to follow. If they
    are 0, none does, and a cut that only ties an earlier one is left out. Returns the number of
    cuts, or -1 if `cuts` is too short.
    """
    class_count, count = totals.shape[1], 0
    left, ahead = np.empty(class_count, np.int64), np.empty(class_count, np.int64)
    # Each class's terms so far: line 0 for entropy; lines 2p and 2p + 1 for power p's two sides.
    terms = np.empty((4, class_count + 2))
    sums, refresh_below = class_count, class_count + 1  # Two more places in each line.
    stride = 24 + 4 * class_count
    for node in range(np.uint64(len(starts))):
        start, stop, mass = starts[node], stops[node], 0
        for j in range(class_count):
            mass += totals[node, j]
        grid = grid_for(mass if table is None else table.shape[1])
        whole_term, gained = entropy_term(mass, table, grid), 0.0
        if parents is not None:
            gained = parents[node] * mass
        margin = grid * 2.0**-52 * (2 * class_count + 2) + slack * mass + blur * abs(gained)
        floor = bar = -np.inf
        node_first = count
        for column in range(np.uint64(first), np.uint64(last)):
            cells = words[column]
            if not usable[node, column] or rank_of(cells[start] ^ cells[stop - 1]) == 0:
                continue
            for j in range(class_count):
                left[j] = 0
            if curves is not None:
                exponents, shifts, offsets, lines = curves
                for part in range(len(exponents)):
                    on_left, on_right = 2 * part, 2 * part + 1
                    terms[on_left, sums] = terms[on_right, sums] = 0.0
                    for j in range(class_count):
                        term = power_term(totals[node, j], part, table, exponents[part])
                        terms[on_left, j], terms[on_right, j] = 0.0, term
                        terms[on_right, sums] += term
                    terms[on_right, refresh_below] = terms[on_right, sums] / 16

            at, end, left_mass, class_sum = start, stop - min_rows, 0, 0.0
            while at < end:
                until = end
                if curves is None:
                    if end - at > 2 * stride and bar > (-np.inf if parents is None else 0):
                        goal = (gained + 3 * margin, bar, parents is not None, stride, grid)
                        at = _leap(cells, at, end, left, ahead, totals[node], weights, table, goal)
                    until, left_mass, class_sum = min(end, at + 2 * stride), 0, 0.0
                    for j in range(class_count):
                        term = entropy_term(left[j], table, grid)
                        terms[0, j] = term + entropy_term(totals[node, j] - left[j], table, grid)
                        left_mass, class_sum = left_mass + left[j], class_sum + terms[0, j]

                for i in range(np.uint64(at), np.uint64(until)):
                    word, j = cells[i], class_of(cells[i])
                    weight = 1 if weights is None else weights[row_of(word)]
                    moved, left_mass = left[j] + weight, left_mass + weight
                    left[j], remaining = moved, totals[node, j] - moved
                    if curves is None:
                        term = entropy_term(moved, table, grid)
                        term += entropy_term(remaining, table, grid)
                        class_sum += term - terms[0, j]
                        terms[0, j] = term
                    else:
                        for part in range(len(exponents)):
                            for side in range(2):
                                line, held = 2 * part + side, remaining if side else moved
                                term = power_term(held, part, table, exponents[part])
                                terms[line, np.uint64(sums)] += term - terms[line, j]
                                terms[line, j] = term
                            if terms[line, np.uint64(sums)] < terms[line, np.uint64(refresh_below)]:
                                terms[line, sums] = 0.0  # A falling sum loses digits.
                                for other in range(class_count):
                                    terms[line, sums] += terms[line, other]
                                terms[line, refresh_below] = terms[line, sums] / 16
                    if rank_of(word ^ cells[i + np.uint64(1)]) == 0:
                        continue

                    right_mass, size_terms = mass - left_mass, 0.0
                    if curves is None or parents is not None:
                        size_terms = entropy_term(left_mass, table, grid)
                        size_terms += entropy_term(right_mass, table, grid)
                    score, divisor = class_sum - size_terms, 1.0
                    if curves is not None:
                        score = 0.0
                        for part in range(len(exponents)):
                            for side in range(2):
                                held = right_mass if side else left_mass
                                whole = power_term(held, part, table, exponents[part])
                                power_sum = terms[2 * part + side, np.uint64(sums)] / whole
                                score -= held * on_curve(power_sum, part, shifts, offsets, lines)
                    if parents is not None:
                        score, divisor = score + gained, whole_term - size_terms
                    size = np.int64(i) + 1 - start
                    if score + margin <= bar * divisor or size < min_rows:
                        continue
                    if units is not None and min(left_mass, right_mass) * units[node] < min_mass:
                        continue

                    verdict = _DIFFERENT_LABELS
                    if label_scale is not None:
                        verdict = _compare_labels(left, totals, node, label_scale, 4 * blur)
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
                        bar = floor if blur else (score + margin) / divisor
                at = until
        floors[node] = floor / mass
        count = _drop_below(floors[node], node_first, count, cuts, ceilings)
    return count


@subroutine
def _leap(
    cells: Array,
    at: int,
    end: int,
    left: Array,
    ahead: Array,
    totals: Array,
    weights: Array | None,
    table: Array | None,
    goal: tuple[float, float, bool, int, float],
) -> int:
    """Pass over stretches in which no cut can reach the bar, only counting their classes.

    A side's Shannon burden never falls as it gains rows. So within a stretch, no cut scores above
    minus the left burden at its start and the right burden at its end. The split's own entropy is
    concave, so it is least at one of the ends.
    """
    headroom, bar, is_ratio, stride, grid = goal
    length, trust, left_burden, needed = 0, 0.8, 0.0, 0.0
    while length == 0 or length >= stride:
        ones = 0
        for j in range(len(left)):
            ahead[j] = left[j]
        if weights is None and len(left) == 2:  # This loop is vectorised.
            for i in range(np.uint64(at), np.uint64(at + length)):
                ones += cells[i] & 1
            ahead[0], ahead[1] = ahead[0] + length - ones, ahead[1] + ones
        else:
            for i in range(np.uint64(at), np.uint64(at + length)):
                ahead[class_of(cells[i])] += 1 if weights is None else weights[row_of(cells[i])]
        left_mass, right_mass, left_terms, right_terms = 0, 0, 0.0, 0.0
        for j in range(len(left)):
            left_mass, right_mass = left_mass + ahead[j], right_mass + totals[j] - ahead[j]
            left_terms += entropy_term(ahead[j], table, grid)
            right_terms += entropy_term(totals[j] - ahead[j], table, grid)
        left_term, right_term = (
            entropy_term(left_mass, table, grid),
            entropy_term(right_mass, table, grid),
        )
        right_burden, needed_ahead = right_term - right_terms, bar
        if is_ratio:
            needed_ahead *= (
                entropy_term(left_mass + right_mass, table, grid) - left_term - right_term
            )
        if length and headroom - left_burden - right_burden > min(needed, needed_ahead):
            length, trust = length // 4 or 1, trust / 2
            continue
        at, left_burden, needed = at + length, left_term - left_terms, needed_ahead
        for j in range(len(left)):
            left[j] = ahead[j]
        # Guess that each row takes its share of the right burden with it.
        room = needed - (headroom - left_burden - right_burden)
        length = max(1, int((end - at) * max(0.0, min(1.0, trust * room / (right_burden + 1)))))
    return at


@subroutine
def _compare_labels(left: Array, totals: Array, node: int, scale: Array, blur: float) -> int:
    """Tell whether the sides' labels differ, or whether only exact arithmetic can say."""
    left_top = left_next = right_top = right_next = 0.0
    left_label = right_label = 0
    for j in range(len(left)):
        on_left, on_right = left[j] * scale[j], (totals[node, j] - left[j]) * scale[j]
        left_next = max(left_next, min(on_left, left_top))
        right_next = max(right_next, min(on_right, right_top))
        if on_left > left_top:
            left_top, left_label = on_left, j
        if on_right > right_top:
            right_top, right_label = on_right, j
    if left_next >= left_top * (1 - blur) or right_next >= right_top * (1 - blur):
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
