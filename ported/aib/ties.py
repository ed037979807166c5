"""Finding the seats that matter among all those tied for a group's least loss."""

from ported._base.compiled import as_int, subroutine
from ported.aib.loss import exact_loss
from ported.aib.state import NO_SEAT, NONE, State

_ORPHANS_TRIED = 3


@subroutine
def count_listed_ties(state: State, number: int) -> None:
    """Start the count afresh, with the group itself and its list."""
    group, least = state.groups[number], state.least[state.slot_of[number]]
    group.tied_orphan = group.tied_first = group.tied_second = NO_SEAT
    if group.own_loss == least:
        _count(state, number, number)
    for index in range(state.near.shape[1]):
        entry = state.near[number, index]
        if entry.loss == least and state.slot_of[entry.group] != NONE:
            _count(state, number, as_int(entry.group))


@subroutine
def find_tied_orphan(state: State, number: int) -> bool:
    """Try the lowest orphans. One that ties, below the group's own, settles the matter."""
    group, least = state.groups[number], state.least[state.slot_of[number]]
    for index in range(_ORPHANS_TRIED):
        seat = state.orphans[index]
        if seat == group.first_orphan:
            break
        other = as_int(state.seats[seat].group)
        if exact_loss(state.masses, state.groups, number, other) == least:
            group.tied_orphan = seat
            return True
    return False


@subroutine
def count_unlisted_ties(state: State, number: int) -> None:
    """Go up the orphans, then the seats, for as long as a tie there could change a choice.

    `state.bounds` must hold the group's screen against all slots.
    """
    group, least = state.groups[number], state.least[state.slot_of[number]]
    orphans = state.counters[0].orphans
    for index in range(orphans + state.counters[0].seats):
        seat = state.orphans[index] if index < orphans else index - orphans
        if index < orphans and seat >= group.tied_orphan:
            continue
        if index >= orphans and (
            seat >= group.tied_second or group.tied_orphan < group.first_orphan
        ):
            break
        other = as_int(state.seats[seat].group)
        if (
            other != NONE
            and state.bounds[state.slot_of[other]] <= least
            and exact_loss(state.masses, state.groups, number, other) == least
        ):
            _count(state, number, other)


@subroutine
def _count(state: State, number: int, other: int) -> None:
    group, tied = state.groups[number], state.groups[other]
    if tied.orphaned == state.counters[0].merges and tied.first_orphan < group.tied_orphan:
        group.tied_orphan = tied.first_orphan
    for seat in (tied.head, state.seats[tied.head].next):
        if NONE < seat < group.tied_first:
            group.tied_first, group.tied_second = seat, group.tied_first
        elif group.tied_first < seat < group.tied_second:
            group.tied_second = seat
