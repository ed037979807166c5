"""AIB against VLFeat's C library (Debian's libvlfeat-dev), on the same seeded tables."""

import ctypes
import ctypes.util
from collections.abc import Callable, Iterator
from functools import cache

import numpy as np
from timing import Workload

from ported._base.checks import Array
from ported.vlfeat import vl_aib


class _Aib(ctypes.Structure):
    """The start of the library's state, as far as its results."""

    _fields_ = [
        ("nodes", ctypes.c_void_p),
        ("entries", ctypes.c_uint),
        ("search", ctypes.c_void_p * 3),
        ("pending", ctypes.c_uint),
        ("tables", ctypes.c_void_p * 3),
        ("shape", ctypes.c_uint * 2),
        ("parents", ctypes.POINTER(ctypes.c_uint)),
    ]


@cache
def _library() -> ctypes.CDLL | None:
    path = ctypes.util.find_library("vl")
    if path is None:
        return None
    library = ctypes.CDLL(path)
    library.vl_aib_new.argtypes = [ctypes.c_void_p, ctypes.c_uint, ctypes.c_uint]
    library.vl_aib_new.restype = ctypes.POINTER(_Aib)
    library.vl_aib_process.restype = library.vl_aib_delete.restype = None
    return library


def c_parents(table: Array) -> Array:
    """Return the C library's `parents`, numbered as in MATLAB."""
    library = _library()
    assert library is not None
    scratch = np.array(table.T, np.float64, order="C")  # The library overwrites its input.
    values, classes = scratch.shape
    aib = library.vl_aib_new(scratch.ctypes.data, values, classes)
    library.vl_aib_process(aib)
    parents = np.ctypeslib.as_array(aib.contents.parents, (2 * values - 1,)).copy()
    library.vl_aib_delete(aib)
    return np.where(parents < len(parents), parents + 1, 0)


def dirichlet(classes: int, values: int, seed: int = 0) -> Array:
    """Return a dense table drawn uniformly from all joint distributions."""
    return np.random.default_rng(seed).dirichlet(np.ones(classes * values)).reshape(classes, values)


def zipf_counts(classes: int, values: int, seed: int = 0) -> Array:
    """Return word counts: frequency falls as 1 / rank down to 1, and words favour a few classes."""
    random = np.random.default_rng(seed)
    frequencies = values // np.arange(1, values + 1)
    leanings = random.dirichlet(np.full(classes, 0.5), values)
    return random.multinomial(frequencies, leanings)[random.permutation(values)].T.astype(float)


def workloads(
    quick: bool,
) -> Iterator[Workload]:
    """Yield a name, our function of the thread count, and the peer's name and function."""
    if _library() is None:
        return
    dense = [(20, 100), (2, 2000), (20, 2000)]
    if not quick:
        dense = [(2, 20), *dense, (2, 5000), (20, 5000), (100, 2000)]
    sparse = [(20, 1000)] if quick else [(2, 2000), (20, 2000), (100, 2000)]
    for kind, make, shapes in (("dense", dirichlet, dense), ("Zipf counts", zipf_counts, sparse)):
        for classes, values in shapes:
            ours, peer = _in_agreement(make(classes, values))
            yield f"vl_aib, {kind}, {classes} x {values:,}", ours, "VLFeat's C library", peer


def _in_agreement(table: Array) -> tuple[Callable[[int], object], Callable[[], object]]:
    """Return both functions. Whichever runs later fails unless it finds the same `parents`."""
    found: list[Array] = []

    def agreed(parents: Array) -> Array:
        if not found:
            found.append(parents)
        if not np.array_equal(parents, found[0]):
            raise AssertionError("vl_aib and the C library found different parents")
        return parents

    def ours(threads: int) -> Array:
        return agreed(vl_aib(table, n_jobs=threads)[0])

    return ours, lambda: agreed(c_parents(table))
