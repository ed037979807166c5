"""The annealer's local search: Nelder and Mead's simplex inside a logarithmic barrier.

The cost is a step function, so R's labels need every one of its trial points.
"""

from typing import NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, subroutine
from ported.imbtree.threshold_cost import Labellings, assign, extended_add, mean_cost

_BARRIER_WEIGHT = 1e-4
_BARRED = 1e35
_MOST_PASSES = 100
_MOST_SIMPLEX_VALUES = 500
_TOLERANCE = 2.0**-26


class Simplex(NamedTuple):
    """Room for the search."""

    vertices: Array
    values: Array
    middle: Array
    reflected: Array
    trial: Array

    @staticmethod
    def empty(count: int) -> "Simplex":
        return Simplex(np.empty((count + 1, count)), np.empty(count + 1), *np.empty((3, count)))


@bare_kernel
def polish(task: Labellings, point: Array, room: Simplex) -> float:
    """Move `point` to where the search ends, and return its cost."""
    cost = mean_cost(task, point)
    value = _with_barrier(task, point, point)
    for _ in range(_MOST_PASSES):
        earlier_cost, earlier_value = cost, value
        value = _simplex(task, point, room)
        if abs(value - earlier_value) < 1e-6 * (0.001 + abs(value)):
            break
        cost = mean_cost(task, point)
        if cost > earlier_cost:
            break
    return mean_cost(task, point)


@bare_kernel
def _with_barrier(task: Labellings, point: Array, centre: Array) -> float:
    barrier = rest = 0.0
    for j in range(len(point)):
        x = point[j]
        if not 0 <= x <= 1:
            return _BARRED
        barrier, rest = extended_add(barrier, rest, centre[j] * np.log(x) - x)
        barrier, rest = extended_add(barrier, rest, (1 - centre[j]) * np.log(1 - x) + x)
    value = mean_cost(task, point) - _BARRIER_WEIGHT * (barrier + rest)
    return value if np.isfinite(value) else _BARRED


@subroutine
def _simplex(task: Labellings, centre: Array, room: Simplex) -> float:
    """Nash's variant. Move `centre` to the best vertex, and return its value."""
    vertices, values, middle, reflected, trial = room
    count, step = len(centre), 0.0
    for j in range(count):
        step = max(step, 0.1 * centre[j])
    for i in range(count + 1):
        for j in range(count):
            vertices[i, j] = centre[j] + step * (i == j + 1)
    values[0] = _with_barrier(task, centre, centre)
    tolerance, size = _TOLERANCE * (abs(values[0]) + _TOLERANCE), 10 * count * step
    best, used, are_new = 0, 1, True
    while used <= _MOST_SIMPLEX_VALUES:
        for i in range(count + 1):
            if are_new and i != best:
                values[i], used = _with_barrier(task, vertices[i], centre), used + 1
        worst, are_new = best, False
        for i in range(count + 1):
            best = i if values[i] < values[best] else best
            worst = i if values[i] > values[worst] else worst
        if values[worst] <= values[best] + tolerance:
            break
        _centroid(middle, vertices, worst)
        _blend(reflected, 2.0, middle, vertices[worst])
        value, highest, used = _with_barrier(task, reflected, centre), values[worst], used + 2
        if value < highest:
            assign(vertices[worst], reflected)
            values[worst] = value
        _blend(trial, 2.0 if value < values[best] else 0.5, vertices[worst], middle)
        value = _with_barrier(task, trial, centre)
        if value < values[worst]:
            assign(vertices[worst], trial)
            values[worst] = value
        if values[worst] == highest:
            earlier_size, size, are_new = size, _shrink(vertices, best), True
            if size >= earlier_size:
                break
    assign(centre, vertices[best])
    return values[best]


@subroutine
def _centroid(middle: Array, vertices: Array, left_out: int) -> None:
    for j in range(len(middle)):
        total = -vertices[left_out, j]
        for i in range(len(vertices)):
            total += vertices[i, j]
        middle[j] = total / len(middle)


@subroutine
def _blend(result: Array, weight: float, first: Array, second: Array) -> None:
    for j in range(len(result)):
        result[j] = weight * first[j] + (1 - weight) * second[j]


@subroutine
def _shrink(vertices: Array, best: int) -> float:
    """Move the vertices halfway to the best, and return their summed distance from it."""
    size = 0.0
    for i in range(len(vertices)):
        for j in range(vertices.shape[1]):
            vertices[i, j] = (vertices[i, j] - vertices[best, j]) / 2 + vertices[best, j]
            size += abs(vertices[i, j] - vertices[best, j])
    return size
