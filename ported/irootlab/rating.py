"""IRootLab's `rater`: training and testing a classifier, fold after fold."""

from collections.abc import Iterable
from typing import Any

from ported._base.errors import InputError
from ported.irootlab.adapter import as_block
from ported.irootlab.base import block
from ported.irootlab.confusion import estlog_classxclass
from ported.irootlab.data import data_set, irdata, labels_of
from ported.irootlab.decision import decider
from ported.irootlab.subsets import repetitions, sgs_crossval


class rater(block):
    """Trains `clssr` on the first bite of each repetition of `sgs`, and tests it on the second.

    The estimate passes through `postpr_est` (by default a `decider`) and the test set through
    `postpr_test`, into the log `ttlog`. The default `sgs` makes ten unseeded folds of whole groups.
    """

    clssr: Any = None
    sgs: Any = None
    postpr_est: Any = None
    postpr_test: Any = None
    ttlog: Any = None

    def use(self, data: Any) -> Any:
        """Return the filled log, for one data set or for a pair `[train, test]`."""
        if self.clssr is None:
            raise InputError(
                "clssr must be given: IRootLab's default, the linear discriminant clssr_d, is not "
                "ported; clssr_tree() or scikit-learn's LinearDiscriminantAnalysis() will do"
            )
        classifier = as_block(self.clssr, "clssr")
        decide = as_block(decider() if self.postpr_est is None else self.postpr_est, "postpr_est")
        reference = None if self.postpr_test is None else as_block(self.postpr_test, "postpr_test")
        sets = [
            data_set(each).copy(classlabels=labels_of(each))
            for each in (data if isinstance(data, list | tuple) else [data])
        ]
        pairs, log = self._pairs(sets), self._log(sets).allocate(1)  # It grows with each record.
        for train, test in pairs:
            est = data_set(classifier.boot().train(train).use(test))
            if self.postpr_est is None and est.nf != est.nc:
                raise InputError(
                    f"clssr must end in a classifier, with a column of probabilities per label, "
                    f"but gives {est.nf} for {est.nc}"
                )
            est = decide.boot().use(est)
            ds_test = test if reference is None else reference.boot().use(test)
            log = log.record({"est": est, "ds_test": ds_test})
        return log

    def _pairs(self, sets: list[irdata]) -> Iterable[list[irdata]]:
        if len(sets) == 1:
            generator = sgs_crossval(flag_group=1) if self.sgs is None else self.sgs
            return repetitions(generator, sets[0], 2)
        if len(sets) != 2 or self.sgs is not None:
            raise InputError("rater takes one data set or, without an sgs, the pair [train, test]")
        return [sets]

    def _log(self, sets: list[irdata]) -> Any:
        if self.ttlog is None:
            labels = list(dict.fromkeys(label for each in sets for label in each.classlabels))
            return estlog_classxclass(labels, labels)
        if isinstance(self.ttlog, type) or not hasattr(self.ttlog, "record"):
            raise InputError(f"ttlog must be an estlog_classxclass, not {self.ttlog!r:.60}")
        return self.ttlog
