"""Passing a run of one class in one step.

Where a score is convex, no cut within such a run beats both of its ends (Fayyad and Irani 1992).
"""

from typing import Any, NamedTuple

from ported._base.compiled import method
from ported.tree.entries import MAX_CLASSES, count_ties, entry_of
from ported.tree.stretches import Entries

MOST_RUNS = 256


class Runs(NamedTuple):
    """Room for the runs among some entries."""

    last: Any
    """Each run's last place."""
    passed: Any
    """The mass before each run, and after the last."""

    @method
    def mass_of(self, run: int) -> Any:
        return self.passed[run + 1] - self.passed[run]

    @method
    def find(self, entries: Entries, first: int, stop: int) -> int:
        """List the runs and return how many, or 0 if that would not pay.

        The first entry is a run of its own, as the cut before it may not be allowed. A run may not
        end in a cut if values repeat, so then it also ends with each value.
        """
        cells, ties = entries.cells, count_ties(entries.cells, first, stop)
        if 0 < 2 * ties < stop - first:
            return 0
        fields = entry_of(-(ties > 0), 0, MAX_CLASSES - 1)
        count, mass = 1, entries.row_mass_at(first)
        self.last[0], self.passed[0], self.passed[1] = first, 0, mass
        for i in range(first + 1, stop):
            mass += entries.row_mass_at(i)
            self.last[count], self.passed[count + 1] = i, mass  # Writing regardless saves a branch.
            count += (cells[i] ^ cells[i + 1]) & fields != 0
        return count + (self.last[count - 1] != stop - 1)
