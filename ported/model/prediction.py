"""What a model says of new rows."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ported._base.checks import Array
from ported._base.text import distinct, label_text

if TYPE_CHECKING:
    import pandas as pd

NO_CLASS = -1


@dataclass(frozen=True, eq=False)
class Prediction:
    """Many rows share a leaf, so each row's answer is looked up only when it is asked for."""

    classes: tuple[Any, ...]
    nodes: Array
    """The node where each row's path ends."""
    node_probabilities: Array
    node_labels: Array

    @staticmethod
    def of_rows(classes: tuple[Any, ...], probabilities: Array, labels: Array) -> Prediction:
        """Return the prediction of something that has no nodes."""
        return Prediction(classes, np.arange(len(labels)), probabilities, labels)

    @property
    def probabilities(self) -> Array:
        """Rows by classes. A row without a class has zeros."""
        return self.node_probabilities.take(self.nodes, axis=0)

    @property
    def labels(self) -> Array:
        """Each row's class as an index into `classes`, or -1 for none."""
        return self.node_labels.take(self.nodes)

    def frame(self, index: Any = None) -> pd.DataFrame:
        """Return a column of probabilities per class, and then the class."""
        import pandas as pd

        *names, heading = distinct([*map(label_text, self.classes), "Class"])
        result = pd.DataFrame(self.probabilities, index, names, copy=False)
        result[heading] = pd.Categorical.from_codes(self.labels, names)
        return result
