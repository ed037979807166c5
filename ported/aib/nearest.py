"""Each group's short list of nearest groups, and the floor under all the others."""

import numpy as np

from ported.aib.loss import exact_loss, relative_margin, screen_slots
from ported.aib.state import NEAR_GROUPS, NONE, State
from ported.checks import Array
from ported.compiled import kernel, subroutine

# What a scan is for.
INTRODUCE = 0  # The groups have not met: each may enter the other's list.
REFILL = 1  # The list ran out.
REFILL_EXACTLY = 2  # The bounds were too close together to tell which group is nearest.


@kernel
def scan(state: State, first: int, last: int, start: int, stop: int, purpose: int) -> None:
    """Offer the groups in slots `start:stop` to the lists of those in slots `first:last`.

    Scans that have no slot in common may run at the same time.
    """
    masses, groups, near, slot_of = state.masses, state.groups, state.near, state.slot_of
    bounds, floor, least, group_in = state.bounds, state.floor, state.least, state.group_in
    classes = masses.shape[1] - 1
    vague = 8.0 * relative_margin(classes)
    mutual = purpose == INTRODUCE
    for slot in range(first, last):
        group = np.int64(group_in[slot])
        end = slot if mutual and first == start and last == stop else stop
        screen_slots(state.screen, bounds, slot, start, end)
        own_floor = floor[slot]
        for position in range(np.uint64(start), np.uint64(end)):
            loss = np.float64(bounds[position])
            if loss >= own_floor and not (mutual and loss < floor[position]):
                continue
            other = np.int64(group_in[position])
            if other == group:
                continue
            exact = (
                purpose == REFILL_EXACTLY
                or loss < vague * min(masses[group, classes], masses[other, classes])
                or (mutual and loss < least[position])
            )
            if exact:
                loss = exact_loss(masses, groups, group, other)
            if loss < own_floor:
                own_floor = _offer(near, slot_of, group, own_floor, other, loss, exact)
            if mutual and loss < floor[position]:
                floor[position] = _offer(near, slot_of, other, floor[position], group, loss, exact)
                if loss < least[position]:
                    adopt(state, other, np.int64(groups[group].head), loss)
        floor[slot] = own_floor


@subroutine
def _offer(
    near: Array, slot_of: Array, group: int, floor: float, other: int, loss: float, exact: bool
) -> float:
    """Put `other` in the list of `group` if there is room or it is nearer. Return the new floor."""
    place, farthest = NONE, loss
    for index in range(NEAR_GROUPS):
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
def least_listed(state: State, group: int) -> float:
    """Return the least exact loss within a group or to its list, confirming only what could tie."""
    near, groups = state.near, state.groups
    alone = state.seats[groups[group].head].next == NONE
    least = np.inf if alone else groups[group].own_loss
    while True:
        place, lowest = NONE, np.inf
        for index in range(NEAR_GROUPS):
            entry = near[group, index]
            if state.slot_of[entry.group] == NONE:
                continue
            if entry.exact and entry.loss < least:
                least = entry.loss
            elif not entry.exact and entry.loss < lowest:
                place, lowest = index, entry.loss
        if place == NONE or lowest > least:
            return least
        entry = near[group, place]
        entry.loss = exact_loss(state.masses, groups, group, np.int64(entry.group))
        entry.exact = True
