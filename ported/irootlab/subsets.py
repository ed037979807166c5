"""Drawing folds and samples, with MATLAB's seeded random numbers."""

from collections.abc import Iterator
from dataclasses import field
from typing import Any

import numpy as np

from ported._base.checks import Array, one_of, real_array, vector, whole_array, whole_number
from ported._base.errors import InputError
from ported.irootlab.data import data_set, irdata, labels_of
from ported.irootlab.groups import sorted_groups
from ported.irootlab.objects import MatlabObject
from ported.model.arrays import spans

_MOST_REPETITIONS = 1_000_000


class _Stratum:
    """Rows that are drawn from together, in units: single rows, or whole groups."""

    def __init__(self, rows: Array, units: Array) -> None:
        self.rows = rows[units.argsort(kind="stable")]
        self.sizes = np.unique(units, return_counts=True)[1]
        self.starts = self.sizes.cumsum() - self.sizes

    def __len__(self) -> int:
        return len(self.sizes)

    def rows_of(self, units: Array) -> Array:
        """Return the rows of these units, unit after unit."""
        if len(self) == len(self.rows):
            return self.rows[units]
        return self.rows[spans(self.starts[units], self.sizes[units])]


class sgs(MatlabObject):
    """The base of the subset generators.

    `flag_group` keeps the rows of a group together, and `flag_perclass` draws from each class by
    itself. A `randomseed` above 0 gives MATLAB's draws for that seed.
    """

    flag_group: int = field(default=0, kw_only=True)
    flag_perclass: int = field(default=0, kw_only=True)
    randomseed: int = field(default=0, kw_only=True)
    no_reps: int = field(default=10, kw_only=True)

    def get_obsidxs(self, data: irdata) -> list[list[Array]]:
        """Return the repetitions. Each is a list of bites: vectors of row numbers from 1."""
        strata = self._strata(data_set(data))
        seed = whole_number(self.randomseed, "randomseed", most=2**32 - 1)
        chance = np.random.RandomState(seed if seed > 0 else None)
        return [
            [
                np.concatenate(list(map(_Stratum.rows_of, strata, units))) + 1
                for units in zip(*bites_by_stratum, strict=True)
            ]
            for bites_by_stratum in self._draw(list(map(len, strata)), chance)
        ]

    def _draw(self, counts: list[int], chance: Any) -> Iterator[list[list[Array]]]:
        """Yield for each repetition, per stratum of so many units, the units of each bite."""
        raise NotImplementedError

    def _repetitions(self) -> int:
        return whole_number(self.no_reps, "no_reps", 1, _MOST_REPETITIONS)

    def _strata(self, data: irdata) -> list[_Stratum]:
        if not data.no:
            raise InputError("the data has no rows to draw from")
        rows = units = np.arange(data.no)
        if self.is_on("flag_group") and (codes := data.per_row("groupcodes")):
            names, groups = sorted_groups(codes)
            units = groups if len(names) < data.no else rows  # grouping-falls-back
        if not self.is_on("flag_perclass"):
            return [_Stratum(rows, units)]
        if (classes := data.per_row("classes")) is None or not (labels := labels_of(data)):
            raise InputError("flag_perclass needs classes, and the data has none")
        rows = rows[classes >= 0]  # strata-drop-negatives
        _, firsts, unit_of_row = np.unique(units[rows], return_index=True, return_inverse=True)
        homes = classes[rows[firsts]][unit_of_row]  # group-straddles
        strata = [rows[homes == number] for number in range(len(labels))]
        for label, members in zip(labels, strata, strict=True):
            if not len(members):
                raise InputError(f"flag_perclass finds nothing to draw in the class {label!r}")
        return [_Stratum(members, units[members]) for members in strata]


def _permutation(chance: Any, count: int) -> Array:
    """MATLAB's `randperm`, from 0."""
    return chance.random_sample(count).argsort(kind="stable")


class sgs_crossval(sgs):
    """Makes `no_reps` folds. A repetition's bites are the rows outside its fold, and those in it.

    `flag_loo` leaves out one row or group at a time. `flag_autoreduce` lowers the number of folds
    to what the data allows.
    """

    flag_loo: int = field(default=0, kw_only=True)
    flag_autoreduce: int = field(default=0, kw_only=True)

    def _draw(self, counts: list[int], chance: Any) -> Iterator[list[list[Array]]]:
        fold_count, folds = self._fold_count(min(counts)), []
        for count in counts:
            order, stretches = _permutation(chance, fold_count), np.empty(count, np.int64)
            stretches[_permutation(chance, count)] = (
                fold_count * np.arange(1, count + 1) - 1
            ) // count
            folds.append(order[stretches])
        for fold in range(fold_count):
            yield [[np.flatnonzero(each != fold), np.flatnonzero(each == fold)] for each in folds]

    def _fold_count(self, fewest: int) -> int:
        if self.is_on("flag_loo"):
            if self.is_on("flag_perclass"):
                raise InputError("flag_loo cannot be combined with flag_perclass")
            return fewest
        wanted = self._repetitions()
        if wanted > fewest and not self.is_on("flag_autoreduce"):
            raise InputError(
                f"no_reps asks for {wanted} folds, but only {fewest} rows or groups can be shared "
                "among them; lower it, or set flag_autoreduce"
            )
        return min(wanted, fewest)


class sgs_randsub(sgs):
    """Draws `no_reps` times, without replacement, bites that are these shares of the data.

    `type` "balanced" takes the shares of the smallest class from every class, and "fixed" takes
    the counts `bites_fixed`.
    """

    bites: Any = field(default_factory=lambda: [0.9, 0.1])
    type: str = "simple"
    bites_fixed: Any = None

    def _draw(self, counts: list[int], chance: Any) -> Iterator[list[list[Array]]]:
        ends = [self._sizes(count, min(counts)).cumsum() for count in counts]
        for _ in range(self._repetitions()):
            yield [
                np.split(_permutation(chance, count), cuts)[:-1]
                for count, cuts in zip(counts, ends, strict=True)
            ]

    def _sizes(self, count: int, fewest: int) -> Array:
        kind = one_of(self.type, "type", ("simple", "balanced", "fixed"))
        if kind == "fixed":
            given = [] if self.bites_fixed is None else self.bites_fixed
            sizes = vector(whole_array(given, "bites_fixed"), "bites_fixed")
            if not len(sizes) or sizes.min() < 0 or sizes.sum() > fewest:
                raise InputError(f"bites_fixed must be counts that add up to at most {fewest}")
            return sizes
        if kind == "balanced":
            if not self.is_on("flag_perclass"):
                raise InputError('type "balanced" needs flag_perclass')
            count = fewest
        shares = vector(real_array(self.bites, "bites"), "bites")
        if not (len(shares) and shares.min() > 0 and shares.sum() <= 1 + 1e-12):
            raise InputError("bites must be positive shares that add up to at most 1")
        sizes = np.maximum(1, np.floor(shares * count + 0.5)).astype(np.int64)
        largest = shares.argsort(kind="stable")[-1]
        sizes[largest] -= max(0, sizes.sum() - count)
        if sizes[largest] < 1:
            raise InputError(f"{count} rows or groups are too few for these {len(sizes)} bites")
        return sizes


def repetitions(generator: Any, data: irdata, bite_count: int) -> Iterator[list[irdata]]:
    """Yield the data sets of the first bites of each repetition."""
    if isinstance(generator, type) or not hasattr(generator, "get_obsidxs"):
        raise InputError(f"sgs must be an object such as sgs_randsub(), not {generator!r:.60}")
    for bites in generator.get_obsidxs(data):
        if len(bites) < bite_count:
            raise InputError(f"sgs must give {bite_count} bites: one to train on, and one to test")
        yield data.split_map(bites[:bite_count])
