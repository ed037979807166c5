"""Whole IRootLab scripts beside Octave, and single blocks on many spectra beside SciPy."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import numpy as np
from scipy.io import savemat
from scipy.signal import savgol_filter
from scipy.spatial import ConvexHull
from timing import Seconds, Workload

from ported import irootlab
from ported.verify.calls.irootlab_workflows import built_object
from ported.verify.interpreters import DRIVERS

_OCTAVE = """
warning('off', 'all');
addpath(regexp(genpath(getenv('PORTED_IROOTLAB')), '[^:]*/(classes|misc)[^:]*', 'match'){:});
addpath(getenv('DRIVERS'));
load('script.mat');
irdata(); start = tic;
irootlab_rater(rater, data, [], prepare);
printf('\\n%g', toc(start));
"""
_HULLS_TIMED = 1_000


def _block(name: str, **settings: Any) -> dict[str, Any]:
    return {"block": name, "settings": settings}


def _folds(**settings: Any) -> dict[str, Any]:
    return _block("sgs_crossval", flag_group=1, randomseed=7, **settings)


def _spectra(groups: int, size: int, width: int, classes: int) -> irootlab.irdata:
    """Return noisy bands on a slope, whose heights differ a little by class and by group."""
    chance, axis = np.random.default_rng(width), np.linspace(1800, 900, width)
    group = np.arange(groups).repeat(size)
    bands = np.exp(-(((axis - np.linspace(1650, 950, 12)[:, None]) / 30) ** 2))
    heights = 1 + chance.normal(0, 0.05, (classes, 12))[group % classes]
    heights += chance.normal(0, 0.05, (groups, 12))[group] + chance.normal(0, 0.05, heights.shape)
    X = heights @ bands + chance.random((len(group), 1)) * axis / 1800
    X += chance.normal(0, 0.01, X.shape)
    return irootlab.irdata(X, group % classes, np.arange(classes), axis, group)


def workloads(quick: bool) -> Iterator[Workload]:
    """Yield scripts on sets the size of IRootLab's two samples, and then the blocks."""
    if shutil.which("octave-cli") and os.getenv("PORTED_IROOTLAB"):
        tree, vector = _block("clssr_tree"), _block("pre_norm_vector")
        pca = _block("block_cascade", blocks=[_block("pre_std"), _block("fcon_pca"), tree])
        samples = _block("sgs_randsub", bites=0.6, no_reps=3 if quick else 11, randomseed=3)
        bag = _block("aggr_bag", block_mold=tree, sgs=samples)
        colonies, patients = _spectra(120, 5, 58, 2), _spectra(22, 20, 235, 3)
        yield _script("PCA and a tree, 10 folds", colonies, [vector], pca, _folds())
        steps = [_block("pre_bc_rubber"), _block("pre_norm_amide1")]
        yield _script(
            "Baseline, PCA and a tree, 22 folds", patients, steps, pca, _folds(flag_loo=1)
        )
        steps = [_block("pre_diff_sg"), vector]
        yield _script("Derivative and a tree, 5 folds", patients, steps, tree, _folds(no_reps=5))
        yield _script(
            "Bagged trees, 5 folds", _spectra(120, 5, 58, 5), [vector], bag, _folds(no_reps=5)
        )

    many = _spectra(1_000 if quick else 5_000, 20, 235, 3)
    size = f"{many.no:,} x {many.nf}"
    rubber, derivative = irootlab.pre_bc_rubber(), irootlab.pre_diff_sg()
    peer = f"Qhull, from {_HULLS_TIMED:,} rows", partial(_hulls, many.X)
    yield f"pre_bc_rubber, {size}", lambda _: rubber.use(many), *peer
    peer = "SciPy", partial(savgol_filter, many.X, 9, 2, 1, mode="constant")
    yield f"pre_diff_sg, {size}", lambda _: derivative.use(many), *peer


def _script(name: str, data: Any, prepare: list[Any], classifier: Any, folds: Any) -> Workload:
    rater = _block("rater", clssr=classifier, sgs=folds)

    def ours(_: int) -> float:
        prepared = irootlab.block_cascade(list(map(built_object, prepare))).boot().use(data)
        return built_object(rater).use(prepared).get_rate()

    def theirs() -> Seconds:
        fields = {
            key: getattr(data, key)
            for key in ("X", "classes", "classlabels", "fea_x", "groupcodes")
        }
        environment = os.environ | {"DRIVERS": str(DRIVERS / "irootlab")}
        with TemporaryDirectory() as folder:
            savemat(
                Path(folder, "script.mat"),
                _cells({"rater": rater, "data": fields, "prepare": prepare}),
            )
            command = ["octave-cli", "--eval", _OCTAVE]
            run = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, check=True
            )
        return Seconds(run.stdout.split()[-1])

    return f"{name}, {data.no} x {data.nf}", ours, "Octave", theirs


def _cells(value: Any) -> Any:
    """Return lists as cell arrays, and numbers as doubles."""
    if isinstance(value, dict):
        return {key: _cells(each) for key, each in value.items()}
    if isinstance(value, list):
        return np.array(list(map(_cells, value)), object)
    return value if isinstance(value, str) else np.asarray(value, float)


def _hulls(X: Any) -> Seconds:
    """The usual recipe, a hull per row. Its time is scaled from the first rows to all."""
    columns, start = np.arange(X.shape[1]), perf_counter()
    for row in X[:_HULLS_TIMED]:
        hull = ConvexHull(np.column_stack([columns, row]))
        corners = np.unique(hull.simplices[hull.equations[:, 1] < 0])
        _ = row - np.interp(columns, corners, row[corners])
    return Seconds((perf_counter() - start) * len(X) / _HULLS_TIMED)
