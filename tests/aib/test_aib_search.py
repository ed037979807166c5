"""The screened search makes the merges of an exhaustive one, bit for bit."""

import tracemalloc

import numba
import numpy as np
import pytest
from aib_exhaustive import exhaustive_merges
from aib_tables import KINDS, hard_table

from ported.aib import agglomerate, engine
from ported.aib.loss import CURVE, exact_loss, own_term, prepare_screen, screen_slots
from ported.aib.state import initial_state


def assert_exhaustive(table, **options):
    tree = agglomerate(table, **options)
    merges, losses = exhaustive_merges(table)
    assert np.sort(tree.merges).tolist() == merges
    assert tree.losses.tolist() == losses


@pytest.mark.parametrize("kind", KINDS)
def test_merges_and_losses_are_those_of_exhaustive_search(kind):
    for seed in range(30):
        assert_exhaustive(hard_table(kind, seed))


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("kind", KINDS)
def test_blocks_pauses_and_threads_change_nothing(kind, threads, monkeypatch):
    monkeypatch.setattr(engine, "_SLOTS_PER_BLOCK", 7)
    monkeypatch.setattr(engine, "_WORK_PER_CALL", 500)
    for seed in range(100, 104):
        assert_exhaustive(hard_table(kind, seed, 150), n_jobs=threads)


@numba.njit
def _bounds_and_losses(masses, groups, screen):
    count = screen.shape[1]
    bounds, losses = np.zeros((count, count), np.float32), np.zeros((count, count))
    for a in range(count):
        prepare_screen(screen, a, masses, a)
        groups[a].term = own_term(masses, a)
    for a in range(count):
        screen_slots(screen, bounds[a], a, 0, count)
        for b in range(count):
            losses[a, b] = exact_loss(masses, groups, a, b)
    return bounds, losses


def bounds_and_losses(table):
    joint = table.T / table.sum()
    joint = joint[joint.any(axis=1)]
    state = initial_state(np.column_stack([joint, joint.sum(axis=1)]), np.arange(len(joint)))
    return _bounds_and_losses(state.masses, state.groups, state.screen)


@pytest.mark.parametrize("kind", KINDS)
def test_no_bound_exceeds_its_loss(kind):
    for seed in range(100):
        bounds, losses = bounds_and_losses(hard_table(kind, seed))
        assert (bounds <= losses).all()


@pytest.mark.parametrize("classes", [2, 1000])
@pytest.mark.parametrize("scale", [2.0**-94, 2.0**-100, 1e-310])
def test_bounds_hold_where_single_precision_is_weakest(classes, scale):
    random = np.random.default_rng(0)
    table = scale * random.uniform(0.5, 2, 200) * random.uniform(1, 1.001, (classes, 200))
    table[0, 0] = 1
    bounds, losses = bounds_and_losses(table)
    assert (bounds <= losses).all()


def test_bounds_are_tight_enough_to_screen():
    bounds, losses = bounds_and_losses(np.random.default_rng(0).random((20, 100)))
    apart = ~np.eye(100, dtype=bool)
    assert (bounds[apart] > 0.99 * losses[apart]).all()


def test_polynomial_is_as_accurate_as_the_margin_assumes():
    z = np.linspace(1e-12, 1, 2**20)
    error = np.polynomial.polynomial.polyval(z, np.float64(CURVE)) - (1 + z) * np.log1p(z) / z
    assert np.abs(error).max() < 35 * 2.0**-24


def test_memory_grows_in_step_with_the_table():
    def peak(values):
        table = np.random.default_rng(0).random((5, values))
        tracemalloc.start()
        agglomerate(table)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    agglomerate([[1, 2], [3, 1]])
    assert peak(4000) < 4.4 * peak(1000)
