"""Each group's short list of nearest groups, and the floor under all the others."""

import numpy as np

from ported._base.checks import Array
from ported._base.compiled import as_int, bare_kernel, subroutine
from ported.aib.loss import exact_loss, relative_margin, screen_slots
from ported.aib.state import NONE, State

# What a scan is for.
INTRODUCE = 0  # The groups have not met: each may enter the other's list.
REFILL = 1  # The list ran out.
REFILL_EXACTLY = 2  # The bounds were too close together to tell which group is nearest.


@bare_kernel
def scan(state: State, first: int, last: int, start: int, stop: int, purpose: int) -> None:
    """Offer the groups in slots `start:stop` to the lists of those in slots `first:last`.

    Scans that have no slot in common may run at the same time.
    """
    masses, groups, near, slot_of = state.masses, state.groups, state.near, state.slot_of
    bounds, floor, least, group_in = state.bounds, state.floor, state.least, state.group_in
    screen, classes = state.screen, masses.shape[1] - 1
    vague = 8.0 * relative_margin(classes)
    mutual = purpose == INTRODUCE
    for slot in range(first, last):
        group = as_int(group_in[slot])
        end = slot if mutual and first == start and last == stop else stop
        screen_slots(screen, bounds, slot, start, end)
        own_floor = floor[slot]
        position = start - 1
        while True:
            position = _next_candidate(bounds, floor, own_floor, position + 1, end)
            if position == end:
                break
            loss: float = np.float64(bounds[position])
            other = as_int(group_in[position])
            if other == group or (loss >= own_floor and not mutual):
                continue
            exact = (
                purpose == REFILL_EXACTLY
                or loss < vague * min(screen[2 * classes, slot], screen[2 * classes, position])
                or (mutual and loss < least[position])
            )
            if exact:
                loss = exact_loss(masses, groups, group, other)
            if loss < own_floor:
                own_floor = _offer(near, slot_of, group, own_floor, other, loss, exact)
            if mutual and loss < floor[position]:
                floor[position] = _offer(near, slot_of, other, floor[position], group, loss, exact)
                if loss < least[position]:
                    adopt(state, other, as_int(groups[group].head), loss)
        floor[slot] = own_floor


@subroutine
def _next_candidate(bounds: Array, floor: Array, own_floor: float, start: int, stop: int) -> int:
    """Return the first slot whose bound is under its own floor or the scanning group's."""
    for slot in range(np.uint64(start), np.uint64(stop)):
        if bounds[slot] < (own_floor if own_floor > floor[slot] else floor[slot]):
            return as_int(slot)
    return stop


@subroutine
def _offer(
    near: Array, slot_of: Array, group: int, floor: float, other: int, loss: float, exact: bool
) -> float:
    """Put `other` in the list of `group` if there is room or it is nearer. Return the new floor."""
    place, farthest = NONE, loss
    for index in range(near.shape[1]):
        entry = near[group, index]
        distance = entry.loss if slot_of[entry.group] != NONE else np.inf
        if distance > farthest:
            place, farthest = index, distance
    if place != NONE:
        entry = near[group, place]
        entry.group, entry.loss, entry.exact = other, loss, exact
    return farthest if farthest < floor else floor


@subroutine
def adopt(state: State, group: int, partner: int, loss: float) -> None:
    """Give every member of a group a partner that is strictly better than the one it had."""
    state.least[state.slot_of[group]] = loss
    member = state.groups[group].head
    while member != NONE:
        state.partner[member] = partner
        member = state.seats[member].next


@subroutine
def forget(state: State, group: int) -> None:
    """Empty a group's list, ready for a new scan."""
    for index in range(state.near.shape[1]):
        state.near[group, index].group = NONE
    state.floor[state.slot_of[group]] = np.inf


@subroutine
def least_listed(state: State, group: int) -> float:
    """Set and return the least loss within a group or to its list. Confirms only what could tie."""
    near, groups = state.near, state.groups
    alone = state.seats[groups[group].head].next == NONE
    least = np.inf if alone else groups[group].own_loss
    while True:
        place, lowest = NONE, np.inf
        for index in range(near.shape[1]):
            entry = near[group, index]
            if state.slot_of[entry.group] == NONE:
                continue
            if entry.exact and entry.loss < least:
                least = entry.loss
            elif not entry.exact and entry.loss < lowest:
                place, lowest = index, entry.loss
        if place == NONE or lowest > least:
            state.least[state.slot_of[group]] = least
            return least
        entry = near[group, place]
        entry.loss = exact_loss(state.masses, groups, group, as_int(entry.group))
        entry.exact = True
