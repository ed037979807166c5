"""Listing cuts, and adding up the classes on their two sides."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import bare_kernel, likely, raw
from ported._base.threads import Workers, batches
from ported.tree.cuts import Cuts, Scored
from ported.tree.entries import class_of, count_ties, is_zeros, rank_of
from ported.tree.stretches import Stretches, Windows

Judge = Callable[[Cuts, Array, Array], Scored]
"""From cuts and their sides' class masses, to the cuts worth keeping and their scores."""

_MASSES_PER_BATCH = 1 << 16  # Keeps NumPy's temporaries in cache.
_SHORTEST_PACKED = 8


class Spans(NamedTuple):
    """Windows to list cuts in, in order. A span's first and last cut are always listed."""

    stretch: Array
    low: Array
    high: Array
    step: Array
    """The fewest entries from one listed cut to the next."""
    skips_pure: bool = False
    """Leaves out a cut if the values on either side of it hold one and the same class."""

    @staticmethod
    def of(windows: Windows) -> Spans:
        """Return the spans of every cut."""
        return Spans(np.arange(len(windows.low)), *windows, np.ones(len(windows.low), np.int64))

    def judged(self, stretches: Stretches, judge: Judge, workers: Workers) -> Scored:
        lengths = np.maximum(self.high - self.low, 0) // self.step + 2

        def run(part: range) -> list[Scored]:
            stretch, size = np.empty((2, lengths[part.start : part.stop].sum()), np.int64)
            count = _list_cuts(stretches, self, part.start, part.stop, stretch, size)
            return each_batch(stretches, stretches.cuts(stretch[:count], size[:count]), judge)

        groups = workers.map(run, batches(lengths, _MASSES_PER_BATCH))
        return Scored.join([each for group in groups for each in group])


def each_batch(stretches: Stretches, cuts: Cuts, judge: Judge) -> list[Scored]:
    """Judge the cuts in batches, of which there is at least one."""
    count, class_count = len(cuts.size), stretches.totals.shape[1]
    step, kept = max(128, _MASSES_PER_BATCH // class_count), []
    left = np.zeros(class_count, np.int64)
    for first in range(0, max(count, 1), step):
        batch = cuts if count <= step else cuts.take(slice(first, first + step))
        # Each class is contiguous, which makes sums over classes quick.
        sides = np.empty((2, class_count, len(batch.size)))
        _side_masses(stretches, cuts, first, left, sides)
        kept.append(judge(batch, sides[0].T, sides[1].T))
    return kept


@bare_kernel
def _list_cuts(
    stretches: Stretches, spans: Spans, first: int, last: int, stretch: Array, size: Array
) -> int:
    cells, sizes, count = raw(stretches.cells), raw(size), 0
    for span in range(first, last):
        own, step, low, first_cut = spans.stretch[span], spans.step[span], spans.low[span], count
        start, place, final = stretches.start[own], low + 1, spans.high[span] - 1
        while final > low and rank_of(cells[final] ^ cells[final - 1]) == 0:
            final -= 1
        is_plain = spans.skips_pure and step == 1 and not stretches.is_sparse
        if is_plain and place < final and not count_ties(cells, low, final):
            sizes[count], count = place - start, count + 1
            for i in range(place + 1, final):
                sizes[count] = i - start  # Writing regardless saves a branch.
                count += class_of(cells[i] ^ cells[i - 1]) != 0
            place = final
        while place <= final:
            while rank_of(cells[place] ^ cells[place - 1]) == 0:
                place += 1
            sizes[count] = place - start
            listed, place, count = place, max(place + 1, min(place + step, final)), count + 1
            if spans.skips_pure and not is_zeros(cells[listed]):
                while (
                    place < final
                    and class_of(cells[place] ^ cells[listed]) == 0
                    and not is_zeros(cells[place])
                ):
                    place += 1
                # The class changes here. If that is amid equal values, their start is wanted too.
                while listed + 1 < place < final and rank_of(cells[place] ^ cells[place - 1]) == 0:
                    place -= 1
        for cut in range(first_cut, count):
            raw(stretch)[cut] = own
    return count


@bare_kernel
def _side_masses(stretches: Stretches, cuts: Cuts, first: int, masses: Array, sides: Array) -> None:
    """Fill `sides` from cut `first` on. `masses` are those left of the cut before."""
    entries, count = stretches.reader(), sides.shape[2]
    cells, owners, sizes = entries.cells, raw(cuts.stretch), raw(cuts.size)
    left, class_count = raw(masses), len(masses)
    bits = min(31, 63 // class_count)
    full = (1 << bits) - 1
    may_pack = not (entries.is_weighted or stretches.is_tallied or stretches.is_sparse)
    cut, on_left, on_right = first, raw(sides[0]), raw(sides[1])
    while cut < first + count:
        stretch, node, done = owners[cut], cuts.node[cut], 0
        start, unit = stretches.start[stretch], stretches.units[node]
        totals = raw(stretches.totals[node])
        if cut and owners[cut - 1] == stretch:
            done = sizes[cut - 1]
        else:
            for j in range(class_count):
                left[j] = 0
        while cut < first + count and owners[cut] == stretch:
            packed = 0
            if may_pack and _SHORTEST_PACKED <= sizes[cut] - done <= full:
                packed = entries.packed_masses(start + done, start + sizes[cut], bits)
                done = sizes[cut]
            for i in range(start + done, start + sizes[cut]):
                if likely(not is_zeros(cells[i])):
                    left[class_of(cells[i])] += entries.mass_at(i)
                    continue
                for j in range(class_count):
                    left[j] = totals[j]
                for other in range(i + 1, stretches.stop[stretch]):
                    left[class_of(cells[other])] -= entries.mass_at(other)
            for j in range(class_count):
                left[j] += packed & full
                packed >>= bits
                place = j * count + cut - first
                on_left[place], on_right[place] = left[j] * unit, (totals[j] - left[j]) * unit
            done, cut = sizes[cut], cut + 1
