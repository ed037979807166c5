"""The impurity in power_gini.R, as a plugin for ported."""

from pathlib import Path
from typing import Any

import numpy as np

from ported.plugin import Array, Impurity, InputError
from ported.verify import FixtureCall, Original


def power_gini(p: Array, exponent: float = 0.5) -> Array:
    """Gini's impurity with a power on each term. Below 1, rare classes count for more."""
    return ((p * (1 - p)) ** exponent).sum(axis=1)


def check_exponent(exponent: float) -> None:
    if not 0 < exponent <= 1:
        raise InputError(f"exponent must be above 0 and at most 1, not {exponent}")


CRITERION = Impurity("power_gini", power_gini, check=check_exponent)


def run(counts: list[float], exponent: float = 0.5) -> dict[str, float]:
    """Take the R function's arguments, and return its result."""
    p = np.divide([counts], np.sum(counts))
    return {"value": CRITERION.bind({"exponent": exponent})(p)[0]}


def random_case(rng: np.random.Generator) -> dict[str, Any]:
    counts = rng.permutation([1, *rng.integers(9, size=rng.integers(1, 6))])
    return {"counts": counts, "exponent": rng.choice([0.25, 0.5, 0.9, 1.0, 1.5])}


def ported_criteria() -> list[Impurity]:
    return [CRITERION]


def ported_fixture_calls() -> list[FixtureCall]:
    original = Original("r", "power_gini", ["value"], Path(__file__).with_name("power_gini.R"))
    return [FixtureCall("power_gini", run, original, random_case)]
