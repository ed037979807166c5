"""Generalised simulated annealing (Tsallis and Stariolo, 1996), as R tunes three or more classes.

Its seed is fixed, so the thresholds are repeatable, but need not be the cheapest
(annealed-thresholds).
"""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, subroutine
from ported.imbtree.polishing import Simplex, polish
from ported.imbtree.threshold_cost import Labellings, assign, mean_cost

_EVALUATIONS = 3000
_HOTTEST, _COLDEST = 250, 0.1
_LONGEST_JUMP = 1e8
_LEAST_THRESHOLD = 1e-10

# L'Ecuyer's (1988) combined generator, shuffled. Its state is the table, then three numbers.
_SEED = 100377
_FIRST, _SECOND, _LATEST = 32, 33, 34
_MODULUS = 2147483563


def anneal(task: Labellings) -> Array:
    """Return the best thresholds found, each from 0 to 1."""
    count = len(task.cost)
    best, current, trial, lowest = np.full((4, count), 1 / count)
    _anneal(task, _seeded(), Simplex.empty(count), best, current, trial, lowest)
    return best


@bare_kernel
def _anneal(
    task: Labellings,
    stream: Array,
    room: Simplex,
    best: Array,
    current: Array,
    trial: Array,
    lowest: Array,
) -> None:
    """`lowest` is the cheapest current point of the latest turn."""
    count = len(best)
    current_cost = best_cost = mean_cost(task, current)
    turn = idle_turns = 0
    while True:
        turn = turn + 1 if _temperature(turn + 1) >= _COLDEST else 1
        temperature, improved, lowest_cost = _temperature(turn), False, np.inf
        for proposal in range(2 * count):
            for j in range(count):
                moves = proposal < count or j == proposal - count
                trial[j] = _jumped(current[j], temperature, stream) if moves else current[j]
            cost = mean_cost(task, trial)
            rise = cost - current_cost
            if rise < 0 or _uniform(stream) ** 16 <= 1 - 16 * rise / (temperature / turn):
                assign(current, trial)
                current_cost = cost
            if cost < best_cost:
                assign(best, current)
                best_cost, improved = cost, True
            if task.evaluations[0] >= _EVALUATIONS:
                return
            if current_cost < lowest_cost:
                assign(lowest, current)
                lowest_cost = current_cost
        idle_turns = 0 if improved else idle_turns + 1
        if improved or turn == 1:
            assign(trial, best)
            cost = polish(task, trial, room)
            if cost < best_cost:
                assign(best, trial)
                best_cost, idle_turns = cost, 0
        if idle_turns >= count:
            cost = polish(task, lowest, room)
            idle_turns = 0
            if cost < best_cost:
                assign(best, lowest)
                best_cost = cost
                if task.evaluations[0] >= _EVALUATIONS:
                    return


@subroutine
def _temperature(turn: int) -> float:
    return _HOTTEST * (np.exp(1.5 * np.log(2.0)) - 1) / (np.exp(1.5 * np.log(turn + 1.0)) - 1)


@subroutine
def _jumped(value: float, temperature: float, stream: Array) -> float:
    """Move by a draw from Tsallis's distribution, wrapping round from 1 to 0."""
    p = q = square = 0.0
    while not 0 < square < 1:
        p = 2 * _uniform(stream) - 1
        q = 2 * _uniform(stream) - 1
        square = p * p + q * q
    normal = np.sqrt(-2 / square * np.log(square))
    spread = np.sqrt(np.pi) * np.exp(np.log(temperature) / 1.5) * np.exp(1.5 * np.log(1.5))
    spread /= np.exp(-np.log(2.0) / 3) / 2
    jump = np.exp(-3 * np.log(5.566316001780236 / spread)) * (q * normal)
    jump /= np.exp(3 * np.log(abs(p * normal)))
    if abs(jump) > _LONGEST_JUMP:
        jump = np.copysign(_LONGEST_JUMP * _uniform(stream), jump)
    value = np.fmod(np.fmod(value + jump, 1.0) + 1, 1.0)
    return value + _LEAST_THRESHOLD if value < _LEAST_THRESHOLD else value


def _seeded() -> Array:
    stream, first = np.empty(_LATEST + 1, np.int64), _SEED
    for i in range(39, -1, -1):
        first = 40014 * first % _MODULUS
        stream[i % 32] = first
    stream[_FIRST], stream[_SECOND], stream[_LATEST] = first, _SEED, first
    return stream


@subroutine
def _uniform(stream: Array) -> float:
    stream[_FIRST] = 40014 * stream[_FIRST] % _MODULUS
    stream[_SECOND] = 40692 * stream[_SECOND] % 2147483399
    place = stream[_LATEST] // 67108862
    drawn = stream[place] - stream[_SECOND]
    stream[_LATEST], stream[place] = drawn + (_MODULUS - 1) * (drawn < 1), stream[_FIRST]
    return min(stream[_LATEST] * 4.6566130573917691e-10, 0.99999988)
