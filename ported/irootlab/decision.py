"""IRootLab's `decider`."""

import numpy as np

from ported._base.checks import number
from ported._base.errors import InputError
from ported.irootlab.base import block
from ported.irootlab.data import irdata

REFUSED = -1


class decider(block):
    """Turns probabilities into classes: `decider().use(tree.use(data)).classes`.

    A row gets its first most probable class, counted from 0, or -1 ("refuse to decide") if that
    probability is below `decisionthreshold`. `X` becomes that probability.
    """

    decisionthreshold: float = 0

    def do_use(self, data: irdata) -> irdata:
        X, threshold = data.X, number(self.decisionthreshold, "decisionthreshold")
        if X.shape[1] == 0:
            raise InputError("X has no column of probabilities")
        classes = np.fmax(X, -np.inf).argmax(axis=1)
        support = X[np.arange(len(X)), classes]
        classes[support < threshold] = REFUSED
        return data.copy(X=support[:, None], classes=classes, fea_x=[1])
