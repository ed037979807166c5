"""IRootLab's `fsgt` classes. Each is the registered criterion of the same name."""

from typing import Any

from ported._base.checks import Array
from ported._base.compiled import kernel_matrix
from ported._base.errors import InputError
from ported.criteria.criterion import Criterion
from ported.criteria.shapes import as_criterion
from ported.irootlab.data import training_rows
from ported.tree.sample import check_size


class fsgt:
    """The base of IRootLab's tree criteria. Subclass it and write `test` to make your own."""

    def test(self, X: Any, classes: Any) -> tuple[Any, int, float]:
        """Return `(grades, idx, threshold)`, as MATLAB's `[grades, idx, threshold] = o.test(...)`.

        X has a row per observation, and `classes` count from 0. `idx` is the chosen feature,
        counted from 1; rows with `X[:, idx - 1] <= threshold` go left.
        """
        raise InputError(f"{type(self).__name__} must define test(self, X, classes)")

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class _Registered(fsgt):
    registered_name: str

    def test(self, X: Any, classes: Any) -> tuple[Array | float, int, float]:
        values, numbers = training_rows(X, classes)
        check_size(len(values), numbers.max() + 1)
        test: Any = as_criterion(self.registered_name)
        return test(kernel_matrix(values), numbers)

    test.__doc__ = fsgt.test.__doc__


class fsgt_maxentr(_Registered):
    """Cuts at the edge of a class other than class 0, as evenly as it can.

    `grades` is one number, the product of the sides' sizes. `test` raises `InputError` where the
    original finds the criterion "not feasible".
    """

    registered_name = "fsgt_maxentr"


class fsgt_infgain(_Registered):
    """Information gain. `grades` is 1 minus each feature's least conditional entropy, in bits."""

    registered_name = "fsgt_infgain"


class fsgt_fisher(_Registered):
    """Fisher's ratio for classes 0 and 1, per feature, with a cut between their means."""

    registered_name = "fsgt_fisher"


def criterion_of(given: Any) -> Criterion:
    """Return what `clssr_tree.fsgt` stands for. Left empty, it is `fsgt_infgain`."""
    given = given or fsgt_infgain()
    if isinstance(given, _Registered) and getattr(given.test, "__func__", None) is _Registered.test:
        given = given.registered_name  # Not overridden, so the quicker forms apply.
    return as_criterion(given, "fsgt").bind(argument="fsgt")
