"""VLFeat's calls, run on the port."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ported import vlfeat as mirror
from ported.verify.call import Answer, Args
from ported.verify.plain_values import numbers


def aib(
    Pcx: Any, options: Sequence[str] = (), keywords: Args | None = None, dtype: str = "float64"
) -> Answer:
    parents, cost = mirror.vl_aib(numbers(Pcx, dtype), *options, **keywords or {})
    return {"parents": parents, "cost": cost}


def cut(parents: Any, n: Any) -> Answer:
    return dict(zip(("cut", "map", "short"), mirror.vl_aibcut(numbers(parents), n), strict=True))


def push(map: Any, x: Any) -> Answer:
    return {"y": mirror.vl_aibcutpush(numbers(map), numbers(x))}


def nested_like_x(args: Args, results: Answer) -> Answer:
    """MATLAB cannot tell [[1, 2]] from [1, 2], nor [1] from 1."""
    return {"y": np.reshape(results["y"], np.shape(args["x"])).tolist()}


def cut_hist(map: Any, x: Any, options: Sequence[str] = (), keywords: Args | None = None) -> Answer:
    return {"hist": mirror.vl_aibcuthist(numbers(map), numbers(x), *options, **keywords or {})}


def hist(parents: Any, data: Any, options: Sequence[str] = (), dtype: str = "float64") -> Answer:
    return {"h": mirror.vl_aibhist(numbers(parents), numbers(data, dtype), *options)}
