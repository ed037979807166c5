"""The merges, and the rules of seats and partners that break their ties.

Each cluster remembers a *partner* to which its loss is least, and changes it only for a strictly
better one. The lowest seat with the least loss of all merges with its partner. The union, and
whoever had either half as partner, are then *orphans* and choose again.

`advance` calls the steps directly, since Numba optimises code again at each level of calls.
"""

import numpy as np

from ported._base.compiled import as_int, bare_kernel, subroutine
from ported.aib.groups import group_for, join, leave
from ported.aib.loss import screen_slots
from ported.aib.nearest import INTRODUCE, REFILL, adopt, forget, least_listed, scan
from ported.aib.state import NO_SEAT, NONE, State
from ported.aib.ties import count_listed_ties, count_unlisted_ties, find_tied_orphan


@bare_kernel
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


@bare_kernel
def advance(state: State, columns: int, budget: int) -> None:
    """Go on merging until one cluster is left, or about `budget` masses have been compared."""
    counters, seats, groups, partner = state.counters[0], state.seats, state.groups, state.partner
    width, zero = state.masses.shape[1], as_int(0)
    while budget > 0 and counters.merges < len(seats) - 1:
        if counters.settled < counters.orphans:
            seat = state.orphans[counters.settled]
            counters.settled += 1
            number = as_int(seats[seat].group)
            group = groups[number]
            if seat == group.first_orphan:  # It searches on behalf of its group.
                slot, purpose = as_int(state.slot_of[number]), as_int(REFILL)
                while least_listed(state, number) > state.floor[slot]:
                    forget(state, number)
                    scan(state, slot, slot + 1, zero, counters.slots, purpose)
                    budget, purpose = budget - width * counters.slots, purpose + 1
                count_listed_ties(state, number)
                # At the floor, more groups may be tied than the list holds.
                if state.least[slot] == state.floor[slot] and not find_tied_orphan(state, number):
                    screen_slots(state.screen, state.bounds, slot, zero, counters.slots)
                    count_unlisted_ties(state, number)
                    budget -= width * counters.slots
                budget -= width
            # A tied orphan below it comes first, even before a tied cluster in a still lower seat.
            if group.tied_orphan < seat:
                partner[seat] = group.tied_orphan
            else:
                partner[seat] = group.tied_second if group.tied_first == seat else group.tied_first
            continue

        union = len(seats) + counters.merges
        lower, upper, last = _record_best_merge(state, union, columns)
        mover, movers_partner = as_int(seats[last].group), partner[last]
        for vacated in (lower, upper, last):
            if vacated == last != upper and mover != NONE:
                join(state, upper, mover)
                seats[upper].node, partner[upper] = seats[last].node, movers_partner
            if seats[vacated].group != NONE:
                leave(state, vacated)
        number = group_for(state, union)
        join(state, lower, number)
        seats[lower].node, partner[lower] = union, lower
        state.nodes[union].term = groups[number].term
        _list_orphans(state, lower, upper, last)

        slot = as_int(state.slot_of[number])
        if number == union:
            scan(state, slot, slot + 1, zero, counters.slots, as_int(INTRODUCE))
        elif groups[number].own_loss < state.least[slot]:
            adopt(state, number, lower, groups[number].own_loss)
        budget -= width * counters.slots + counters.seats


@subroutine
def _record_best_merge(state: State, union: int, columns: int) -> tuple[int, int, int]:
    """Record the next merge. Return its two seats, and the seat whose occupant takes the upper."""
    counters, seats, masses = state.counters[0], state.seats, state.masses
    loss, chosen = np.inf, NO_SEAT
    for slot in range(np.uint64(counters.slots)):
        if state.least[slot] <= loss:
            head = state.groups[state.group_in[slot]].head
            if state.least[slot] < loss or head < chosen:
                loss, chosen = state.least[slot], head
    mate = as_int(state.partner[chosen])
    lower, upper = (chosen, mate) if chosen < mate else (mate, chosen)

    node = state.nodes[union]
    node.lower, node.upper = seats[lower].node, seats[upper].node
    node.loss, node.orphans = loss, counters.orphans
    for c in range(masses.shape[1]):
        masses[union, c] = masses[seats[lower].group, c] + masses[seats[upper].group, c]
    counters.merges += 1

    # The table's last seat goes. If it is a null value's, there is no one here to move.
    if seats[counters.seats - 1].column < columns - counters.merges:
        return lower, upper, upper
    counters.seats -= 1
    return lower, upper, counters.seats


@subroutine
def _list_orphans(state: State, lower: int, upper: int, last: int) -> None:
    """List those whose partner has merged, and let the others follow a partner that has moved."""
    counters, partner = state.counters[0], state.partner
    count, merges = 0, counters.merges
    for seat in range(np.uint64(counters.seats)):
        if partner[seat] == lower or partner[seat] == upper:
            state.orphans[count] = seat
            count += 1
            group = state.groups[state.seats[seat].group]
            if group.orphaned != merges:
                group.orphaned, group.first_orphan = merges, seat
        elif partner[seat] == last:
            partner[seat] = upper
    counters.orphans, counters.settled = count, 0
