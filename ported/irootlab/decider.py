"""IRootLab's `decider`."""

from dataclasses import dataclass

import numpy as np

from ported._base.checks import number
from ported._base.errors import InputError
from ported.irootlab.data import data_set, irdata

_REFUSED = -1


@dataclass
class decider:
    """Turns probabilities into classes: `decider().use(tree.use(data)).classes`.

    A row gets its first most probable class, counted from 0, or -1 ("refuse to decide") if that
    probability is below `decisionthreshold`.
    """

    decisionthreshold: float = 0

    def use(self, data: irdata) -> irdata:
        """Return a data set with the decided `classes`, and in `X` the probability of each."""
        X, threshold = data_set(data).X, number(self.decisionthreshold, "decisionthreshold")
        if X.shape[1] == 0:
            raise InputError("X has no column of probabilities")
        classes = np.fmax(X, -np.inf).argmax(axis=1)
        support = X[np.arange(len(X)), classes]
        classes[support < threshold] = _REFUSED
        return irdata(support, classes, data.classlabels, None, data.groupcodes, data.obsnames)
