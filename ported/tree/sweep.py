"""The screening kernel: one pass over each sorted column keeps the cuts that could be best.

A cut's quick score is minus the children's impurities, each times its mass; or, given the
parent's impurity, the gain over the split's own entropy. Arguments that are None are compiled
away, so the common case pays for none of the others.
"""

import math

import numpy as np

from ported.checks import Array
from ported.compiled import kernel, subroutine
from ported.tree.words import class_of, rank_of, row_of

Curves = tuple[Array, Array, Array, Array]
"""Per power sum: its exponent, the shift and offset that find a cell, and each cell's line."""

_SAME_LABELS, _UNSURE_LABELS, _DIFFERENT_LABELS = 0, 1, 2


@subroutine
def entropy_term(mass: int, table: Array | None, grid: float) -> float:
    """Return m·ln m, rounded by adding `grid` so that sums of such terms are exact."""
    if table is not None:
        return table[0, np.uint64(mass)]
    return (mass * math.log(max(mass, 1)) + grid) - grid


@subroutine
def _power_term(mass: int, part: int, table: Array | None, exponent: float) -> float:
    if table is not None:
        return table[part + 1, np.uint64(mass)]
    return float(mass) * mass if exponent == 2 else float(mass) ** exponent


@subroutine
def _on_curve(power_sum: float, part: int, shifts: Array, offsets: Array, lines: Array) -> float:
    cell = (np.float64(power_sum).view(np.int64) >> shifts[part]) - offsets[part]
    cell = min(np.uint64(cell), np.uint64(lines.shape[1] - 1))
    return lines[part, cell, 0] + lines[part, cell, 1] * power_sum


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


@kernel
def sweep(
    words: Array,
    starts: Array,
    stops: Array,
    usable: Array,
    weights: Array | None,
    totals: Array,
    min_rows: int,
    table: Array | None,
    grids: Array,
    margins: Array,
    curves: Curves | None,
    parents: Array | None,
    labels: tuple[Array, float] | None,
    keep_ties: bool,
    first: int,
    last: int,
    cuts: Array,
    ceilings: Array,
    floors: Array,
) -> int:
    """List as (node, column, rows on the left) the cuts whose ceiling reaches their node's floor.

    A ceiling is a quick score plus its margin, and a floor the best score minus its margin.
    Returns the number of cuts, or -1 if `cuts` is too short.
    """
    class_count = totals.shape[1]
    left = np.empty(class_count, np.int64)
    # Per class, its terms so far: line 0 for entropy; lines 2p and 2p + 1 for power p's sides.
    terms, first_terms = np.zeros((4, class_count)), np.zeros((4, class_count))
    sums, first_sums, refresh_below = np.zeros(4), np.zeros(4), np.zeros(2)
    count = 0
    for node in range(len(starts)):
        start, stop, grid, margin = starts[node], stops[node], grids[node], margins[node]
        mass, first_sum = 0, 0.0
        for j in range(class_count):
            mass += totals[node, j]
            first_terms[0, j] = entropy_term(totals[node, j], table, grid)
            first_sum += first_terms[0, j]
        whole_term = entropy_term(mass, table, grid)
        if curves is not None:
            exponents, shifts, offsets, lines = curves
            for part in range(len(exponents)):
                first_sums[2 * part + 1] = 0.0
                for j in range(class_count):
                    term = _power_term(totals[node, j], part, table, exponents[part])
                    first_terms[2 * part, j], first_terms[2 * part + 1, j] = 0.0, term
                    first_sums[2 * part + 1] += term
        floor = bar = -np.inf
        node_first = count
        for column in range(first, last):
            if not usable[node, column]:
                continue
            if rank_of(words[column, start]) == rank_of(words[column, stop - 1]):
                continue
            for j in range(class_count):
                left[j], terms[0, j] = 0, first_terms[0, j]
            if curves is not None:
                for line in range(2 * len(exponents)):
                    sums[line], refresh_below[line >> 1] = first_sums[line], first_sums[line] / 16
                    for j in range(class_count):
                        terms[line, j] = first_terms[line, j]
            left_mass, class_sum, following = 0, first_sum, words[column, start]
            for i in range(np.uint64(start + 1), np.uint64(max(stop - min_rows + 1, 0))):
                word, following = following, words[np.uint64(column), i]
                j = class_of(word)
                weight = 1 if weights is None else weights[row_of(word)]
                left_mass += weight
                moved = left[j] + weight
                left[j], remaining = moved, totals[np.uint64(node), j] - moved
                if curves is None:
                    term = entropy_term(moved, table, grid) + entropy_term(remaining, table, grid)
                    class_sum += term - terms[0, j]
                    terms[0, j] = term
                else:
                    for part in range(len(exponents)):
                        for side in range(2):
                            line, held = 2 * part + side, remaining if side else moved
                            term = _power_term(held, part, table, exponents[part])
                            sums[line] += term - terms[line, j]
                            terms[line, j] = term
                        line = 2 * part + 1
                        if sums[line] < refresh_below[part]:  # A falling sum loses digits.
                            sums[line] = 0.0
                            for other in range(class_count):
                                sums[line] += terms[line, other]
                            refresh_below[part] = sums[line] / 16
                if rank_of(word ^ following) == 0:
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
                            whole = _power_term(held, part, table, exponents[part])
                            power_sum = sums[2 * part + side] / whole
                            score -= held * _on_curve(power_sum, part, shifts, offsets, lines)
                if parents is not None:
                    score, divisor = score + parents[node] * mass, whole_term - size_terms
                if score + margin <= bar * divisor or np.int64(i) - start < min_rows:
                    continue

                verdict = _DIFFERENT_LABELS
                if labels is not None:
                    verdict = _compare_labels(left, totals, node, labels[0], labels[1])
                if verdict == _SAME_LABELS:
                    continue
                if count == len(ceilings):
                    count = _drop_below(floor, node_first, count, cuts, ceilings)
                    if 4 * count > 3 * len(ceilings):
                        return -1
                cuts[0, count], cuts[1, count], cuts[2, count] = node, column, np.int64(i) - start
                ceilings[count] = (score + margin) / divisor
                if verdict == _DIFFERENT_LABELS:
                    floor = max(floor, (score - margin) / divisor)
                    bar = floor if keep_ties else ceilings[count]
                count += 1
        count = _drop_below(floor, node_first, count, cuts, ceilings)
        floors[node] = floor
    return count
