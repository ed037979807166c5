"""The calls of R's random numbers, of caret's folds and scores, and of the app's grid search."""

from collections.abc import Callable
from functools import partial
from typing import Any

from ported import r
from ported._base.bundled import BUNDLED
from ported.verify.call import (
    Answer,
    Args,
    Explanation,
    FixtureCall,
    FixtureError,
    Original,
    refuse_unknown,
    refused,
)
from ported.verify.calls import imbtree_grid, r_random_cases
from ported.verify.plain_agreement import RELATIVE, compare
from ported.verify.plain_values import factor, labels

_DRIVER = BUNDLED / "drivers" / "ported_experiments.R"
_ARGUMENTS = {
    "runif": ("n", "min", "max"),
    "sample": ("x", "size", "replace"),
    "createFolds": ("y", "k", "list", "returnTrain"),
    "createMultiFolds": ("y", "k", "times"),
    "createDataPartition": ("y", "times", "p", "list"),
}


def _vector(given: Any) -> Any:
    """Return a list as it is, and `{levels, values, [repeats]}` as a factor."""
    if not isinstance(given, dict):
        return given
    if given.keys() - {"repeats"} != {"levels", "values"}:
        raise FixtureError("a factor must be written as {levels, values}, with or without repeats")
    once = factor(labels(given["values"]), labels(given["levels"]), "a factor")
    return once.repeat(given.get("repeats", 1))


def _drawn(
    name: str, /, seed: Any, sample_kind: str = "Rejection", skip: int = 0, **args: Any
) -> Answer:
    refuse_unknown("argument", args, _ARGUMENTS[name])
    if _ARGUMENTS[name][0] not in args:
        raise FixtureError(f"{name} needs the argument {_ARGUMENTS[name][0]}")
    rng = r.set_seed(seed, sample_kind)
    rng.runif(skip)
    drawn = getattr(r, name)(**{key: _vector(x) for key, x in args.items()}, rng=rng)
    if isinstance(drawn, dict):
        results = {"names": list(drawn), "index": list(drawn.values())}
    else:
        results = {"index" if "y" in args else "values": drawn}
    return results | {"next": rng.runif(1)[0]}


def _confusion_matrix(data: Any, reference: Any, **settings: Any) -> Any:
    return r.confusionMatrix(_vector(data), _vector(reference), **settings)


def _confusion(data: Any, reference: Any, positive: Any = None, mode: str = "sens_spec") -> Answer:
    result = _confusion_matrix(data, reference, positive=positive, mode=mode)
    return {
        "levels": list(result.table.index),
        "table": result.table.to_numpy(),
        "overall": result.overall.to_dict(),
        "byClass": dict(result.byClass.items()),
        "text": str(result).splitlines(),
    }


def _exact_draw(args: Args, theirs: Answer, ours: Answer) -> Explanation | None:
    """Excuse the printed p-value alone, where it lies halfway between two roundings."""
    if refused(theirs) or refused(ours):
        return None
    p = ours["overall"]["AccuracyPValue"]
    for nearby in (p * (1 - RELATIVE), p * (1 + RELATIVE)):
        result = _confusion_matrix(**args)
        result.overall["AccuracyPValue"] = nearby
        if compare(theirs, ours | {"text": str(result).splitlines()}) is None:
            return Explanation("not promised", f"rounding decides how the draw {p:.10g} is printed")
    return None


def _call(name: str, package: str, run: Callable[..., Answer], explain: Any = None) -> FixtureCall:
    original = Original("r", f"ported_{name}", file=_DRIVER, package=package)
    return FixtureCall(name, run, original, getattr(r_random_cases, name), explain)


CALLS = [
    *(
        _call(name, "caret" if "y" in arguments else "base", partial(_drawn, name))
        for name, arguments in _ARGUMENTS.items()
    ),
    _call("confusionMatrix", "caret", _confusion, _exact_draw),
    FixtureCall(
        "CrossValid",
        imbtree_grid.run,
        Original("r", "ported_CrossValid", file=_DRIVER.with_name("ported_grid.R")),
        r_random_cases.CrossValid,
        imbtree_grid.explain,
    ),
]
