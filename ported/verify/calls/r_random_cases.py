"""Random cases of R's random numbers, caret's steps and the grid search, for live runs."""

from typing import Any

import numpy as np
from numpy.random import Generator

from ported.verify.call import Args
from ported.verify.calls.imbtree_grid import ONE_PARAMETER, TWO_PARAMETERS
from ported.verify.calls.random_cases import pick, sometimes, split_settings

_LABELS = [
    *("ash", "Oak", "oak", "Elm", "no", "yes", "10", "2", "-1", "1.5", "a b", "a_b", "a.b", "ab"),
    *("<=50K", ">50K", "école", "zebra", "Żubr", "malignant tumour", "猫", "ß", "TRUE"),
]


def _seeded(rng: Generator) -> Args:
    return {
        "seed": int(rng.integers(-(2**31) + 1, 2**31)) // pick(rng, 1, 2**20),
        **sometimes(rng, 0.3, sample_kind="Rounding"),
        **sometimes(rng, 0.3, skip=int(rng.integers(1300))),
    }


def _levels(rng: Generator, *counts: int) -> list[str]:
    return rng.permutation(_LABELS)[: pick(rng, *counts)].tolist()


def _classes(rng: Generator) -> Any:
    """Return a factor or text, often with tiny classes and unused levels."""
    levels = _levels(rng, 1, 2, 2, 3, 4, 7)
    shares = rng.dirichlet(np.full(len(levels), pick(rng, 0.5, 5)))
    values = rng.choice(levels, rng.integers(2, pick(rng, 14, 60, 300)), p=shares).tolist()
    return values if rng.random() < 0.25 else {"levels": levels, "values": values}


def runif(rng: Generator) -> Args:
    bounds = sometimes(rng, 0.3, min=pick(rng, -2.5, 0, 1), max=pick(rng, 1, 7.3, 100))
    return _seeded(rng) | {"n": int(rng.integers(pick(rng, 3, 20, 700)))} | bounds


def sample(rng: Generator) -> Args:
    edges = [2**15, 2**16, 10**7, 2 ** int(rng.integers(1, 23)), 2**31 - 2]
    if rng.random() < 0.3:
        count, size = pick(rng, *edges) + pick(rng, -1, 0, 1), int(rng.integers(30))
        return _seeded(rng) | {"x": count, "size": size, "replace": pick(rng, True, False)}
    numbers = (rng.integers(-3, 30, rng.integers(1, 6)) * 1.0).tolist()
    return {
        **_seeded(rng),
        "x": pick(rng, int(rng.integers(1, 200)), numbers, _levels(rng, 1, 3, 20)),
        **sometimes(rng, 0.5, size=int(rng.integers(pick(rng, 3, 40)))),
        **sometimes(rng, 0.4, replace=True),
    }


def createFolds(rng: Generator) -> Args:
    return {
        **_seeded(rng),
        "y": _classes(rng),
        **sometimes(rng, 0.8, k=pick(rng, 1, 2, 3, 5, 9, 12, 40)),
        **sometimes(rng, 0.25, list=False),
        **sometimes(rng, 0.3, returnTrain=True),
    }


def createMultiFolds(rng: Generator) -> Args:
    times = sometimes(rng, 0.8, times=pick(rng, 1, 2, 3, 10))
    return _seeded(rng) | {"y": _classes(rng), "k": pick(rng, 1, 2, 3, 5, 10)} | times


def createDataPartition(rng: Generator) -> Args:
    return {
        **_seeded(rng),
        "y": _classes(rng),
        **sometimes(rng, 0.5, times=pick(rng, 1, 2, 3, 10)),
        **sometimes(rng, 0.9, p=pick(rng, 0.7, 0.8, 2 / 3, 1, int(rng.integers(100)) / 100)),
        **sometimes(rng, 0.4, list=False),
    }


def confusionMatrix(rng: Generator) -> Args:
    levels = _levels(rng, 2, 2, 2, 3, 3, 4, 6)
    count = len(levels)
    counts = rng.integers(pick(rng, 2, 5, 40, 300), size=(count, count))
    counts[np.diag_indices(count)] *= pick(rng, 1, 2, 5, 40)
    counts *= rng.random(count) > pick(rng, 0, 0, 0.3)
    counts[0, 0] += not counts.any()
    cells = [(levels[i], levels[j], int(counts[i, j])) for i, j in np.argwhere(counts)]
    missing: list[Any] = pick(rng, [], [], [(None, levels[0], 2), (levels[1], None, 1)])
    predicted, actual, repeats = zip(*cells, *missing, strict=True)
    own = pick(rng, levels, levels, levels[::-1], [each for each in levels if each in predicted])
    return {
        "data": {"levels": own, "values": predicted, "repeats": repeats},
        "reference": {"levels": levels, "values": actual, "repeats": repeats},
        **sometimes(rng, 0.4, positive=pick(rng, *levels)),
        **sometimes(rng, 0.6, mode=pick(rng, "sens_spec", "prec_recall", "everything")),
    }


def CrossValid(rng: Generator) -> Args:
    def some(*options: Any) -> list[Any]:
        return [pick(rng, *options) for _ in range(pick(rng, 1, 1, 1, 1, 2))]

    drawn = split_settings(rng)
    return {
        "Y_name": "y",
        "X_names": [column["name"] for column in drawn["data"]["columns"][:-1]],
        "dat": drawn["data"],
        "type": some("Shannon", *ONE_PARAMETER, *TWO_PARAMETERS),
        "depth": some(1, 2, 3, 5),
        "min_obs": some(1, 2, 4),
        "Qval": some(0, 0.5, 1, 2),
        "Alpha": some(0.5, 2, 3),
        "Beta": some(0.7, 1.5, 2),
        "weights": drawn.get("weights"),
        "cost": drawn.get("cost"),
        "overfit": some(drawn["overfit"], "none", "leafcut", "prune"),
        "cp": some(0, 0, 0.02, 0.1),
        "cf": some(0.25, 0.05, 0.5),
        "k_fold": pick(rng, 2, 2, 3),
        "seed": int(rng.integers(10_000)),
    }
