"""IRootLab's log of confusion matrices."""

from collections.abc import Mapping
from dataclasses import field
from typing import Any, Self

import numpy as np

from ported._base.checks import Array, number, whole_number
from ported._base.errors import InputError
from ported.irootlab.data import data_set, irdata, labels_of, places, texts
from ported.irootlab.decision import REFUSED
from ported.irootlab.objects import MatlabObject

_MOST_CELLS = 10**9
_UNCOUNTED = -1


class estlog_classxclass(MatlabObject):
    """Confusion matrices: `hits[test label, 1 + estimated label, slot]`; column 0 counts refusals.

    Classes are matched by their labels. `ratemode` 1 rates only the test label number `idx_rate`.
    With `flag_inc_t` 0, all records add up in one slot.
    """

    testlabels: Any = field(default_factory=list)
    estlabels: Any = field(default_factory=list)
    ratemode: int = 0
    idx_rate: int = 1
    flag_inc_t: int = 1
    hits: Any = field(default=None, init=False)
    _recorded: int = field(default=0, init=False)

    def allocate(self, n: int) -> Self:
        """Return an emptied copy with `n` slots."""
        tested, estimated = (texts(getattr(self, s), s) for s in ("testlabels", "estlabels"))
        shape = len(tested), 1 + len(estimated)
        count = whole_number(n, "n", 0, _MOST_CELLS // (shape[0] * shape[1] or 1))
        hits = np.zeros((*shape, count if self.is_on("flag_inc_t") else 1), np.int64)
        return self.copy(testlabels=tested, estlabels=estimated, hits=hits, _recorded=0)

    def record(self, pars: Mapping[str, irdata]) -> Self:
        """Return a copy that has counted `{"est": decided, "ds_test": reference}`."""
        if not isinstance(pars, Mapping) or not {"est", "ds_test"} <= pars.keys():
            raise InputError('record takes {"est": decided, "ds_test": reference}')
        counts = self._counts(data_set(pars["est"]), data_set(pars["ds_test"]))
        slot = self._recorded if self.is_on("flag_inc_t") else 0
        if slot < self.hits.shape[2]:
            hits = self.hits.copy()
        else:
            hits = np.dstack([self.hits, np.zeros_like(counts)])
        hits[:, :, slot] += counts
        return self.copy(hits=hits, _recorded=slot + 1)

    def _counts(self, est: irdata, reference: irdata) -> Array:
        shape = np.size(self.testlabels), 1 + np.size(self.estlabels)
        if self.hits is None or self.hits.shape[:2] != shape:
            raise InputError("the log must be allocated once it has its labels: log.allocate(n)")
        if est.classes is None:
            raise InputError("the estimate has no classes: pass it through a decider first")
        true_count = 0 if reference.classes is None else len(reference.classes)
        if len(est.classes) != true_count:
            raise InputError(
                f"the estimate has {len(est.classes)} classes and the test set {true_count}; "
                "if one has a row per group, so must the other"
            )
        rows, columns = _listed(reference, self.testlabels), _listed(est, self.estlabels)
        counted = (rows != _UNCOUNTED) & ((columns != _UNCOUNTED) | (est.classes == REFUSED))
        cells = (rows * shape[1] + columns + 1)[counted]
        return np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)

    def get_C(
        self, t: Any = None, flag_perc: int = 0, aggr: int = 0, flag_discount_rejected: int = 1
    ) -> Array:
        """Return the matrices of the slots `t`, counted from 1; by default, of all recorded.

        `aggr` 0 gives every slot, 1 their sum, and 2 the sum with rows that add up to 1. With
        `flag_perc`, rows are percentages, and `aggr` 3 gives their mean and 4 their deviation.
        """
        if self.hits is None:
            raise InputError("the log is empty: allocate it and record, or use a rater")
        chosen = places(t, "t", self.hits.shape[2], "slot")
        slots = chosen if len(chosen) else np.arange(self._recorded)
        hits, aggr = self.hits[:, :, slots], whole_number(aggr, "aggr", 0, 4)
        in_percent = number(flag_perc, "flag_perc") != 0
        if aggr and in_percent != (aggr >= 3):
            raise InputError(f"aggr {aggr} needs flag_perc {int(aggr >= 3)}")
        totals = hits.sum(axis=1, keepdims=True)
        if aggr == 2:
            return _ratio(hits.sum(axis=2), totals.sum(axis=2))
        if not in_percent:
            return hits.sum(axis=2) if aggr else hits
        percentages = 100 * _ratio(hits, totals)
        if number(flag_discount_rejected, "flag_discount_rejected"):
            percentages[:, 1:] = 100 * _ratio(hits[:, 1:], totals - hits[:, :1])
        if aggr == 0:
            return percentages
        tested = np.count_nonzero(totals, axis=2)
        means = _ratio(percentages.sum(axis=2), tested)
        if aggr == 3:
            return means
        squares = ((percentages - means[:, :, None]) ** 2 * (totals > 0)).sum(axis=2)
        return np.where(tested > 0, np.sqrt(squares / np.maximum(tested - 1, 1)), np.nan)

    def get_rate(self) -> float:
        """Return the percentage classified rightly: the mean over slots, and then over labels."""
        rates = self._rates(self.get_C(None, 1, 3)[:, :, None], self.get_C(None, 0, 1)[:, :, None])
        return float(rates[0]) if self.ratemode or self.hits.any() else np.nan

    def get_rates(self) -> Array:
        """Return the rate of each slot."""
        return self._rates(self.get_C(None, 1), self.get_C())

    def _rates(self, percentages: Array, hits: Array) -> Array:
        own = _places(self.testlabels, self.estlabels)  # rate-by-position
        rates = percentages[np.arange(len(own)), own + 1] * (own != _UNCOUNTED)[:, None]
        if whole_number(self.ratemode, "ratemode", 0, 1):
            return rates[whole_number(self.idx_rate, "idx_rate", 1, len(own)) - 1]
        return _ratio(rates.sum(axis=0), hits.any(axis=1).sum(axis=0))


def _listed(data: irdata, listed: list[str]) -> Array:
    """Return where each row's label stands in a list."""
    by_class = np.append(_places(labels_of(data), listed), _UNCOUNTED)
    return by_class[np.maximum(data.classes, -1)]


def _places(labels: list[str], listed: list[str]) -> Array:
    first = {label: place for place, label in reversed(list(enumerate(listed)))}
    return np.array([first.get(label, _UNCOUNTED) for label in labels], np.int64)


def _ratio(part: Array, whole: Array) -> Array:
    """Divide by counts, taking 0/0 as 0."""
    return part / np.maximum(whole, 1)
