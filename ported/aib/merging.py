"""The merges, and the rules of seats and partners that break their ties.

Each cluster remembers a *partner* to which its loss is least, and changes it only for a strictly
better one. The lowest seat with the least loss of all merges with its partner. The union, and
whoever had either half as partner, are then *orphans* and choose again.
"""

import numpy as np

from ported.aib.groups import group_for, join, leave
from ported.aib.loss import exact_loss, screen_slots
from ported.aib.nearest import INTRODUCE, REFILL, adopt, least_listed, scan
from ported.aib.state import NEAR_GROUPS, NONE, State
from ported.compiled import kernel, subroutine

_NO_SEAT = 2**31 - 1  # Higher than any seat.


@kernel
def seat_values(state: State) -> None:
    """Put the values in their groups. Every one starts as an orphan."""
    count = len(state.seats)
    for seat in range(count - 1, -1, -1):
        group = group_for(state, seat)
        join(state, seat, group)
        state.groups[group].first_orphan = seat
        state.seats[seat].node = seat
        state.nodes[seat].term = state.groups[group].term
    state.counters[0].seats = state.counters[0].orphans = count


@kernel
def advance(state: State, columns: int, budget: int) -> None:
    """Go on merging until one cluster is left, or about `budget` masses have been compared."""
    counters = state.counters[0]
    width = state.masses.shape[1]
    while budget > 0 and counters.merges < len(state.seats) - 1:
        if counters.settled == counters.orphans:
            _merge_best(state, columns)
            budget -= counters.slots * width + counters.seats
            continue
        seat = np.int64(state.orphans[counters.settled])
        counters.settled += 1
        number = np.int64(state.seats[seat].group)
        group = state.groups[number]
        if seat == group.first_orphan:
            budget -= width * _find_ties(state, number)
        # An orphan prefers a tied orphan below it, even to a tied cluster in a still lower seat.
        if group.tied_orphan < seat:
            state.partner[seat] = group.tied_orphan
        else:
            state.partner[seat] = group.tied_second if group.tied_first == seat else group.tied_first


@subroutine
def _merge_best(state: State, columns: int) -> None:
    counters, seats, masses, partner = state.counters[0], state.seats, state.masses, state.partner
    loss, chosen = np.inf, _NO_SEAT
    for slot in range(counters.slots):
        if state.least[slot] <= loss:
            head = state.groups[state.group_in[slot]].head
            if state.least[slot] < loss or head < chosen:
                loss, chosen = state.least[slot], head
    mate = np.int64(partner[chosen])
    lower, upper = (chosen, mate) if chosen < mate else (mate, chosen)

    union = len(seats) + counters.merges
    node = state.nodes[union]
    node.lower, node.upper = seats[lower].node, seats[upper].node
    node.loss, node.orphans = loss, counters.orphans
    for c in range(masses.shape[1]):
        masses[union, c] = masses[seats[lower].group, c] + masses[seats[upper].group, c]
    counters.merges += 1

    # The union takes the lower seat. The table's last seat goes, and its occupant, be it a null
    # value, takes the upper one.
    last = counters.seats - 1 if seats[counters.seats - 1].column == columns - counters.merges else upper
    if seats[last].column == columns - counters.merges:
        counters.seats -= 1
    mover, movers_partner = np.int64(seats[last].group), partner[last]
    for seat in (lower, upper, last):
        if seat == last and last != upper and mover != NONE:
            join(state, upper, mover)
            seats[upper].node, partner[upper] = seats[last].node, movers_partner
        if seats[seat].group != NONE:
            leave(state, seat)
    number = group_for(state, union)
    join(state, lower, number)
    seats[lower].node, partner[lower] = union, lower
    node.term = state.groups[number].term

    orphans = 0
    for seat in range(counters.seats):
        mate = partner[seat]
        if mate == lower or mate == upper:
            state.orphans[orphans] = seat
            orphans += 1
            group = state.groups[seats[seat].group]
            if group.orphaned != counters.merges:
                group.orphaned, group.first_orphan = counters.merges, seat
        elif mate == last:
            partner[seat] = upper
    counters.orphans, counters.settled = orphans, 0

    slot = np.int64(state.slot_of[number])
    if number == union:
        scan(state, slot, slot + 1, np.int64(0), counters.slots, np.int64(INTRODUCE))
    elif state.groups[number].own_loss < state.least[slot]:
        adopt(state, number, lower, state.groups[number].own_loss)


@subroutine
def _find_ties(state: State, number: int) -> int:
    """Find a group's least loss and the seats tied for it. Return how many pairs that compared."""
    groups, slots = state.groups, state.counters[0].slots
    group, slot = groups[number], np.int64(state.slot_of[number])
    compared, purpose = 1, np.int64(REFILL)
    while True:
        least = least_listed(state, number)
        if least <= state.floor[slot]:
            break
        for index in range(NEAR_GROUPS):
            state.near[number, index].group = NONE
        state.floor[slot] = np.inf
        scan(state, slot, slot + 1, np.int64(0), slots, purpose)
        compared, purpose = compared + slots, purpose + 1
    state.least[slot] = least

    group.tied_orphan = group.tied_first = group.tied_second = _NO_SEAT
    if group.own_loss == least:
        _note_tie(state, number, number)
    for index in range(NEAR_GROUPS):
        entry = state.near[number, index]
        if entry.loss == least and state.slot_of[entry.group] != NONE:
            _note_tie(state, number, np.int64(entry.group))
    if least < state.floor[slot]:
        return compared

    # More groups may be tied than the list holds. A tied orphan in a lower seat settles it, and
    # is worth seeking for as long as counting the ties would take.
    for index in range(group.ties):
        seat = state.orphans[index]
        if seat == group.first_orphan:
            break
        if exact_loss(state.masses, groups, number, np.int64(state.seats[seat].group)) == least:
            group.tied_orphan = seat
            return compared + index
    screen_slots(state.screen, state.bounds, slot, np.int64(0), slots)
    group.ties = 0
    for position in range(slots):
        if state.bounds[position] <= least:
            other = np.int64(state.group_in[position])
            if exact_loss(state.masses, groups, number, other) == least:
                group.ties += 1
                _note_tie(state, number, other)
    return compared + slots


@subroutine
def _note_tie(state: State, number: int, other: int) -> None:
    group, tied = state.groups[number], state.groups[other]
    if tied.orphaned == state.counters[0].merges and tied.first_orphan < group.tied_orphan:
        group.tied_orphan = tied.first_orphan
    for seat in (tied.head, state.seats[tied.head].next):
        if NONE < seat < group.tied_first:
            group.tied_first, group.tied_second = seat, group.tied_first
        elif group.tied_first < seat < group.tied_second:
            group.tied_second = seat
