"""The base of IRootLab's blocks."""

from dataclasses import MISSING, field
from typing import Any, Self

from ported._base.errors import InputError
from ported.irootlab.data import data_set, irdata
from ported.irootlab.objects import MatlabObject


class block(MatlabObject):
    """A step of an analysis. As in MATLAB, `boot` and `train` return changed copies.

    To make your own, write `do_use`, and `do_train` if it learns. Annotations declare settings.
    """

    needs_boot = False
    classlabels: list[str] | None = field(default=None, init=False)
    """The labels of a trained classifier's columns of probabilities."""
    _booted: bool = field(default=False, init=False)
    _input: irdata | None = field(default=None, init=False)
    """The columns and labels that it was trained on, as a set without rows."""

    def do_train(self, data: irdata) -> None:
        """Learn from `data` by assigning to `self`, which is the copy that `train` returns."""

    def do_use(self, data: irdata) -> irdata:
        """Return a new data set, such as `data.copy(X=...)`."""
        raise InputError(f"{type(self).__name__} must define do_use(self, data)")

    @property
    def flag_trainable(self) -> bool:
        """Whether the block learns anything."""
        return type(self).do_train is not block.do_train

    @property
    def flag_classifier(self) -> bool:
        """Whether the block gives probabilities, a column for each of its `classlabels`."""
        return False

    def boot(self) -> Self:
        """Return a copy that is untrained, and ready to train."""
        untrained = {
            each.name: each.default_factory() if each.default is MISSING else each.default
            for each in self.__dataclass_fields__.values()
            if not each.init
        }
        return self.copy(**untrained | {"_booted": True})

    def train(self, data: irdata, *more: Any, **named: Any) -> Self:
        """Return a copy trained on `data`. Further arguments go to `do_train`."""
        data = data_set(data)
        self._require_boot()
        if data.classes is not None and len(data.classes) == 1:
            data = data.as_one_row(data.no)
        trained = self.copy(_input=data.without_rows())
        if self.flag_trainable:
            if data.classes is not None and data.classes.min(initial=0) < 0:
                raise InputError("classes holds a negative class: an outlier or a refusal")
            trained.do_train(data, *more, **named)
        return trained

    def use(self, data: irdata) -> irdata:
        """Return a new data set. Fields that the block does not change are carried over."""
        data = data_set(data)
        if self.flag_trainable:
            width = self.trained_on().nf
            if (data := data.as_one_row(width)).nf != width:
                name = type(self).__name__
                raise InputError(f"X has {data.nf} features; {name} was trained on {width}")
        elif data.fea_x is not None:
            data = data.as_one_row(len(data.fea_x))
        self._require_boot()
        return self.do_use(data)

    def trained_on(self) -> irdata:
        """Return the training set's columns and labels, without its rows."""
        if self._input is None:
            raise InputError(f"{type(self).__name__} is not trained: o = o.boot().train(data)")
        return self._input

    def _require_boot(self) -> None:
        if self.needs_boot and not self._booted:
            raise InputError(f"{type(self).__name__} must be booted first: o.boot().train(data)")


def estimate(data: irdata, probabilities: Any, labels: Any) -> irdata:
    """Return a classifier's output for these rows."""
    return data.copy(X=probabilities, classes=None, classlabels=labels, fea_x=None, _axis_prefix="")
