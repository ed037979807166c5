"""AIB with no screening, lists or groups: every loss is computed, and every seat is looked at."""

from functools import cache, reduce
from math import inf, log
from operator import add


def _sum(terms):
    return reduce(add, terms, 0.0)  # The built-in sum compensates, from Python 3.12 on.


def exhaustive_merges(table):
    """Return each merge's two nodes, counted from 0 and sorted, and each merge's loss."""
    total = _sum(table.T.ravel().tolist())
    vectors = [[x / total for x in column] for column in table.T.tolist()]
    masses = [_sum(vector) for vector in vectors]

    @cache
    def term(a):
        return _sum(x * log(x / masses[a]) for x in vectors[a] if x)

    @cache
    def loss(a, b):
        if a > b:
            return loss(b, a)
        if a == b or not masses[a] or not masses[b]:
            return inf
        both = masses[a] + masses[b]
        result = both * log(both) + (term(a) + term(b))
        for x in filter(None, map(add, vectors[a], vectors[b])):
            result -= x * log(x)
        return result

    seats, partner, merges, losses = list(range(len(vectors))), {}, [], []
    while len(living := [node for node in seats if masses[node]]) > 1:
        orphans = [node for node in living if partner.get(node) not in seats]
        for place, node in enumerate(orphans):
            partner[node] = min(orphans[:place] + living, key=lambda other: loss(node, other))
        first = min(living, key=lambda node: loss(node, partner[node]))
        second, union = partner[first], len(vectors)
        merges.append(sorted([first, second]))
        losses.append(loss(first, second))
        vectors.append(list(map(add, vectors[first], vectors[second])))
        masses.append(masses[first] + masses[second])
        lower, upper = sorted([seats.index(first), seats.index(second)])
        seats[lower] = union
        seats[upper] = seats[-1]
        seats.pop()
        for node in living:
            if partner[node] in seats and loss(node, union) < loss(node, partner[node]):
                partner[node] = union
    return merges, losses
