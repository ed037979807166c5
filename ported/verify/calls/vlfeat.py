"""VLFeat's calls, run on the port."""

from collections.abc import Sequence
from typing import Any

from ported import vlfeat
from ported.verify.call import Answer, Args
from ported.verify.values import numbers


def aib(
    Pcx: Any, options: Sequence[str] = (), keywords: Args | None = None, dtype: str = "float64"
) -> Answer:
    parents, cost = vlfeat.vl_aib(numbers(Pcx, dtype), *options, **keywords or {})
    return {"parents": parents, "cost": cost}


def cut(parents: Any, n: Any) -> Answer:
    return dict(zip(("cut", "map", "short"), vlfeat.vl_aibcut(numbers(parents), n), strict=True))


def push(map: Any, x: Any) -> Answer:
    return {"y": vlfeat.vl_aibcutpush(numbers(map), numbers(x))}


def cut_hist(map: Any, x: Any, options: Sequence[str] = (), keywords: Args | None = None) -> Answer:
    return {"hist": vlfeat.vl_aibcuthist(numbers(map), numbers(x), *options, **keywords or {})}


def hist(parents: Any, data: Any, options: Sequence[str] = (), dtype: str = "float64") -> Answer:
    return {"h": vlfeat.vl_aibhist(numbers(parents), numbers(data, dtype), *options)}
