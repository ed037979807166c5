"""IRootLab's `fsgt_infgain`: the least conditional entropy, among cuts in a window.

Its candidates and its counts are its own, so it sweeps the engine's sorted columns itself. A
quick score from a table screens them; those within a margin get the original's formula.
"""

import math
import sys

import numpy as np
from ported_criteria.entropies import SHANNON

from ported.plugin import (
    Array,
    Frontier,
    InputError,
    RowTest,
    Sample,
    class_of,
    kernel,
    row_of,
    subroutine,
)

TINY, HUGE = sys.float_info.min, sys.float_info.max


def fsgt_infgain(X: Array, classes: Array) -> tuple[Array, int, float]:
    if len(X) < 2 or classes.max() < 0:
        raise InputError(
            "fsgt_infgain needs at least two rows in X, and a class that is not negative"
        )
    negatives, places = np.unique(np.minimum(classes, 0), return_inverse=True)
    first_class = int(np.count_nonzero(negatives))
    codes = np.where(classes < 0, places, classes + first_class)
    root = Frontier.root(Sample(X, codes, int(codes.max()) + 1))
    (entropies,), (thresholds,) = _best_per_column(root, first_class)
    column = int(entropies.argmin())
    return 1 - entropies, column + 1, thresholds[column]  # infgain-grade


def _on_frontier(nodes: Frontier) -> tuple[Array, Array]:
    entropies, thresholds = _best_per_column(nodes, 0)
    columns = entropies.argmin(axis=1)
    return columns, thresholds[np.arange(len(nodes)), columns]


def _best_per_column(nodes: Frontier, first_class: int) -> tuple[Array, Array]:
    """Return entropies and thresholds, nodes by columns. Codes below `first_class` are negative."""
    X, longest = nodes.sample.X, int(nodes.count.max())
    entropies, thresholds = np.full((2, len(nodes), X.shape[1]), np.inf)
    counts = np.arange(longest + 1.0)
    table = counts * np.log(np.maximum(counts, 1))
    given = (X, nodes.entries, nodes.starts, nodes.stops, nodes.masses.astype(np.int64), table)
    nodes.workers.map(
        lambda part: _search(*given, first_class, part.start, part.stop, entropies, thresholds),
        nodes.column_parts(),
    )
    if np.isinf(entropies).any():
        raise InputError("X has values so near the largest double that fsgt_infgain has no window")
    return entropies, thresholds


@subroutine
def _window(values: Array, cells: Array, count: int) -> tuple[int, int]:
    """Return the first and last sorted entry that candidates lie between (infgain-window)."""
    least, most, top = values[0], values[count - 1], count - 1
    while top > 0 and values[top - 1] == most:
        top -= 1
    i, j = 0, count - 1
    while i < count and class_of(cells[i]) == class_of(cells[0]):
        i += 1
    while j >= 0 and class_of(cells[j]) == class_of(cells[top]):
        j -= 1
    a = min(least + HUGE, values[i] if i < count else np.inf)
    b = max(most - HUGE, values[j] if j >= 0 else -np.inf)
    # As least <= a and b <= most, the middle two of the four are these.
    low, high = max(least, b), min(a, most)
    low, high = min(low, high), max(low, high)
    first, last = 0, count - 1
    while first < count and values[first] < low:
        first += 1
    while last >= 0 and values[last] > high:
        last -= 1
    return (0, 0) if first > last else (max(first - 1, 0), min(last + 1, count - 1))


@subroutine
def _x_log_x(count: int, table: Array) -> float:
    return table[np.uint64(count)] if count < len(table) else count * math.log(count)


@subroutine
def _conditional_entropy(left: Array, right: Array, first: int, stop: int) -> float:
    left_sum = right_sum = left_terms = right_terms = 0.0
    for j in range(first, stop):
        left_sum, right_sum = left_sum + (left[j] + TINY), right_sum + (right[j] + TINY)
    for j in range(first, stop):
        left_terms += (left[j] + TINY) * math.log10((left[j] + TINY) / left_sum)
        right_terms += (right[j] + TINY) * math.log10((right[j] + TINY) / right_sum)
    return -(left_terms + right_terms) / (math.log10(2.0) * (left_sum + right_sum))


@kernel
def _search(
    X: Array,
    entries: Array,
    starts: Array,
    stops: Array,
    totals: Array,
    table: Array,
    first_class: int,
    first_column: int,
    last_column: int,
    entropies: Array,
    thresholds: Array,
) -> None:
    room, width = len(table), totals.shape[1]
    values, cuts, quick = np.empty(room), np.empty(room), np.empty(room)
    left, right = np.zeros(max(width, room), np.int64), np.zeros(max(width, room), np.int64)
    sent, moving, terms = np.zeros(width, np.int64), np.zeros(width, np.int64), np.zeros(width)
    lone_left, lone_right = np.zeros(width, np.int64), np.zeros(width, np.int64)
    for node in range(len(starts)):
        count, class_stop, lone_count = stops[node] - starts[node], 0, 0
        for j in range(width):
            # negative-classes are not counted, and a class of one row is counted apart.
            moving[j] = totals[node, j] if j >= first_class and totals[node, j] > 1 else 0
            lone_count += j >= first_class and totals[node, j] == 1
            class_stop = j + 1 if totals[node, j] else class_stop
        for column in range(first_column, last_column):
            cells = entries[column, starts[node] : stops[node]]
            for i in range(count):
                values[i] = X[row_of(cells[i]), np.uint64(column)]
            first, last = _window(values, cells, count)
            cut_count = last - first
            for i in range(cut_count):  # infgain-repeats
                cuts[i] = (values[np.uint64(first + i)] + values[np.uint64(first + i + 1)]) / 2

            if lone_count:  # infgain-lone-member
                for i in range(count):
                    j = class_of(cells[i])
                    if j >= first_class and totals[node, j] == 1:
                        goes_left = goes_right = 0
                        for cut in range(cut_count):
                            goes_left += values[i] <= cuts[cut]
                            goes_right += values[i] > cuts[cut]
                        lone_left[j], lone_right[j] = goes_left, goes_right
            left_size = right_size = 0
            for j in range(class_stop):
                if totals[node, j] != 1:
                    lone_left[j] = lone_right[j] = 0
                sent[j], terms[j] = 0, table[moving[j]]
                left_size += lone_left[j]
                right_size += lone_right[j] + moving[j]

            # The quick score is the entropy times the total count, less a constant.
            moved, class_sum, least = 0, 0.0, np.inf
            margin = (left_size + right_size) * (1e-12 + 4e-14 * count)
            for cut in range(cut_count):
                before = moved
                while moved < count and values[np.uint64(moved)] <= cuts[cut]:
                    j = class_of(cells[np.uint64(moved)])
                    step = int(moving[j] > 0)
                    sent[j] += step
                    term = table[np.uint64(sent[j])] + table[np.uint64(moving[j] - sent[j])]
                    class_sum, terms[j] = class_sum + (term - terms[j]), term
                    moved, left_size, right_size = moved + 1, left_size + step, right_size - step
                score = _x_log_x(left_size, table) + _x_log_x(right_size, table) - class_sum
                if cuts[cut] != cuts[cut]:  # Between two infinities; it has no side at all.
                    quick[cut] = -np.inf
                elif moved == before and cut > 0 and cuts[cut - 1] == cuts[cut - 1]:
                    quick[cut] = np.inf  # The same counts as the last candidate, which wins.
                else:
                    quick[cut], least = score, min(least, score)

            only_class_0 = class_stop == first_class + 1
            moved = 0
            for j in range(class_stop):
                sent[j] = 0
            for cut in range(cut_count):
                if quick[cut] > least + margin and not only_class_0:
                    continue
                while moved < count and values[np.uint64(moved)] <= cuts[cut]:
                    sent[class_of(cells[np.uint64(moved)])] += 1
                    moved += 1
                for j in range(first_class, class_stop):
                    counted = moving[j] > 0 and cuts[cut] == cuts[cut]
                    slot = cut if only_class_0 else j
                    left[slot] = lone_left[j] + counted * sent[j]
                    right[slot] = lone_right[j] + counted * (moving[j] - sent[j])
                if only_class_0 and cut + 1 < cut_count:
                    continue
                # infgain-only-class-0: the sums run over the candidates, and the first is chosen.
                span = (0, cut_count) if only_class_0 else (first_class, class_stop)
                entropy = _conditional_entropy(left, right, span[0], span[1])
                if entropy < entropies[node, column]:
                    entropies[node, column] = entropy
                    thresholds[node, column] = cuts[0 if only_class_0 else cut]


TEST = RowTest(
    "fsgt_infgain", fsgt_infgain, on_frontier=_on_frontier, without_quirks=SHANNON.without_quirks
)
