"""ImbTreeEntropy's six entropies.

Each is written once, over an `Arithmetic`: R rounds one way at the root and another in its split
search, and the form without quirks follows the textbooks.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from inspect import Parameter, signature

import numpy as np

from ported.plugin import (
    Array,
    Impurity,
    InputError,
    PowerForm,
    ShannonForm,
    c_log,
    c_log2,
    c_pow,
    extended_sum,
    ordered_sum,
)


@dataclass(frozen=True)
class Arithmetic:
    name: str
    total: Callable[[Array], Array]
    lg: Callable[[Array], Array]
    power: Callable[[Array, float], Array]


def _lg_by_division(values: Array) -> Array:
    return c_log(values) / math.log(2)


def _r_power(values: Array, exponent: float) -> Array:
    return values * values if exponent == 2 else c_pow(values, exponent)


def _power_of_present(values: Array, exponent: float) -> Array:
    return np.where(values > 0, c_pow(values, exponent), 0)


SPLIT = Arithmetic("split", ordered_sum, _lg_by_division, c_pow)
ROOT = Arithmetic("root", extended_sum, c_log2, _r_power)
TEXTBOOK = Arithmetic("textbook", ordered_sum, c_log2, _power_of_present)

Form = ShannonForm | PowerForm | Callable[[Array], Array]
"""What an entropy is made of. A plain function is applied to Shannon's entropy."""


def shannon(way: Arithmetic) -> Form:
    return ShannonForm()


def renyi(way: Arithmetic, alpha: float = 2.0) -> Form:
    if alpha == 1:
        return ShannonForm()
    return PowerForm((alpha,), lambda s: (1 / (1 - alpha)) * way.lg(s))


def tsallis(way: Arithmetic, alpha: float = 2.0) -> Form:
    if alpha == 1:
        return ShannonForm()
    return PowerForm((alpha,), lambda s: (1 / (alpha - 1)) * (1 - s))


def sharma_mittal(way: Arithmetic, alpha: float = 2.0, beta: float = 0.5) -> Form:
    if way.name == "split" and alpha == 1:  # mittal-q-one
        return ShannonForm()
    if way.name == "textbook" and beta == 1:
        return renyi(way, alpha)
    if way.name == "textbook" and alpha == 1:
        return lambda bits: (2 ** ((1 - beta) * bits) - 1) / (1 - beta)
    exponent, pure = (1 - beta) / (1 - alpha), int(way.name == "textbook")  # entropy-forms
    return PowerForm((alpha,), lambda s: (1 / (1 - beta)) * (way.power(s, exponent) - pure))


def sharma_taneja(way: Arithmetic, alpha: float = 2.0, beta: float = 3.0) -> Form:
    scale = 1 / (c_pow(np.array(2.0), 1 - alpha) - c_pow(np.array(2.0), 1 - beta))
    if way.name == "root" and alpha == beta:
        return lambda bits: np.full_like(bits, np.inf)
    return PowerForm((alpha, beta), lambda first, second: scale * (first - second))


def kapur(way: Arithmetic, alpha: float = 2.0, beta: float = 1.0) -> Form:
    exponents = ((alpha + beta) - 1, beta)
    return PowerForm(exponents, lambda first, second: (1 / (1 - alpha)) * c_log(first / second))


def _check_taneja(alpha: float, beta: float) -> None:
    if alpha == beta:
        raise InputError("Sharma-Taneja needs two different parameters")


def _check_kapur(alpha: float, beta: float) -> None:
    if not (alpha != 1 and alpha > 0 and beta > 0 and alpha + beta > 1):
        raise InputError("Kapur needs alpha != 1, alpha > 0, beta > 0 and alpha + beta > 1")


class Entropy:
    """One family in one arithmetic, as a function of class proportions."""

    def __init__(self, family: Callable[..., Form], way: Arithmetic) -> None:
        self._form, self._way = partial(family, way), way
        parameters = signature(self._form).parameters.values()
        proportions = Parameter("p", Parameter.POSITIONAL_OR_KEYWORD)
        self.__signature__ = signature(family).replace(parameters=[proportions, *parameters])

    def __call__(self, p: Array, **parameters: float) -> Array:
        form, way = self._form(**parameters), self._way
        if isinstance(form, PowerForm):
            return form.combine(*(way.total(way.power(p, each)) for each in form.exponents))
        bits = 0.0 - way.total(np.where(p == 0, 0, p * way.lg(p)))
        return bits if isinstance(form, ShannonForm) else form(bits)

    def quick_form(self, **parameters: float) -> ShannonForm | PowerForm | None:
        form = self._form(**parameters)
        return form if isinstance(form, ShannonForm | PowerForm) else None


def _criterion(
    name: str, family: Callable[..., Form], check: Callable[..., None] | None = None
) -> Impurity:
    split, root, textbook = (Entropy(family, way) for way in (SPLIT, ROOT, TEXTBOOK))
    impurity = partial(Impurity, name, check=check, concave=family is shannon)
    plain = impurity(textbook, quick_form=textbook.quick_form)
    return impurity(split, quick_form=split.quick_form, root_form=root, without_quirks=plain)


SHANNON = _criterion("Shannon", shannon)

CRITERIA = [
    SHANNON,
    _criterion("Renyi", renyi),
    _criterion("Tsallis", tsallis),
    _criterion("Sharma-Mittal", sharma_mittal),
    _criterion("Sharma-Taneja", sharma_taneja, _check_taneja),
    _criterion("Kapur", kapur, _check_kapur),
    _criterion("entropy", shannon),  # scikit-learn's name
]
