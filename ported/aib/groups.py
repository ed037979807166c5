"""Keeping identical clusters together, and the living groups in the first slots."""

import numpy as np

from ported._base.compiled import as_int, subroutine
from ported.aib.loss import exact_loss, own_term, prepare_screen
from ported.aib.state import NONE, State


@subroutine
def group_for(state: State, row: int) -> int:
    """Return the living group equal to this row of `masses`, or else open the row as one."""
    masses, buckets, counters = state.masses, state.buckets, state.counters[0]
    mixed = 0
    for c in range(masses.shape[1]):
        bits = as_int(np.float64(masses[row, c]).view(np.int64))
        mixed = (mixed ^ bits) * 0x2545F4914F6CDD1D
        mixed ^= mixed >> 29
    bucket = mixed % len(buckets)
    while buckets[bucket] != NONE:
        known, c = as_int(buckets[bucket]), 0
        while c < masses.shape[1] and masses[known, c] == masses[row, c]:
            c += 1
        if c == masses.shape[1]:
            if state.slot_of[known] != NONE:
                return known
            break
        bucket = (bucket + 1) % len(buckets)
    buckets[bucket] = row

    # A scattered order spares sorted tables from finding a nearer group at every slot.
    slot = mixed % (counters.slots + 1)
    _move_slot(state, slot, counters.slots)
    counters.slots += 1
    state.group_in[slot], state.slot_of[row] = row, slot
    state.least[slot], state.floor[slot] = -np.inf, np.inf
    prepare_screen(state.screen, slot, masses, row)
    group = state.groups[row]
    group.head = NONE
    group.term = own_term(masses, row)
    group.own_loss = exact_loss(masses, state.groups, row, row)
    return row


@subroutine
def join(state: State, seat: int, group: int) -> None:
    """Enter a seat in its group's rising list of seats."""
    seats = state.seats
    before, after = NONE, state.groups[group].head
    while NONE < after < seat:
        before, after = after, seats[after].next
    seats[seat].group, seats[seat].next = group, after
    if before == NONE:
        state.groups[group].head = seat
    else:
        seats[before].next = seat


@subroutine
def leave(state: State, seat: int) -> None:
    """Take a seat out of its group, and close the group if that empties it."""
    seats, group = state.seats, state.seats[seat].group
    before = state.groups[group].head
    if before == seat:
        state.groups[group].head = seats[seat].next
    else:
        while seats[before].next != seat:
            before = seats[before].next
        seats[before].next = seats[seat].next
    seats[seat].group, state.partner[seat] = NONE, NONE
    if state.groups[group].head == NONE:
        state.counters[0].slots -= 1
        _move_slot(state, state.counters[0].slots, as_int(state.slot_of[group]))
        state.slot_of[group] = NONE


@subroutine
def _move_slot(state: State, source: int, target: int) -> None:
    if source != target:
        for row in range(len(state.screen)):
            state.screen[row, target] = state.screen[row, source]
        state.least[target], state.floor[target] = state.least[source], state.floor[source]
        state.group_in[target] = state.group_in[source]
        state.slot_of[state.group_in[target]] = target
