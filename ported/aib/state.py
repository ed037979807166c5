"""The arrays that the kernels of one agglomeration share.

Clusters whose masses agree bit for bit form a *group*, and losses are found once per group. A
group keeps its number for life. The living ones fill the first *slots*, so that they can be
screened in one sweep. Clusters sit in *seats*, whose order breaks ties.
"""

from typing import NamedTuple

import numpy as np

from ported._base.checks import Array

NONE = -1
NO_SEAT = 2**31 - 1  # Higher than any seat.

_COUNTERS = np.dtype(
    [
        ("merges", "i8"),
        ("seats", "i8"),
        ("slots", "i8"),
        ("orphans", "i8"),
        ("settled", "i8"),  # How many of the orphans have chosen.
    ]
)

_SEAT = np.dtype(
    [
        ("column", "i4"),  # The seat's place in the whole table, where null values have seats too.
        ("node", "i4"),
        ("group", "i4"),
        ("next", "i4"),  # The next higher seat of the same group.
    ]
)

_GROUP = np.dtype(
    [
        ("term", "f8"),  # Σ x·log(x / mass) over the classes.
        ("own_loss", "f8"),  # Of merging two of its members.
        ("head", "i4"),  # Its lowest seat.
        ("orphaned", "i4"),  # The number of merges made when it last had an orphan,
        ("first_orphan", "i4"),  # and the lowest seat among those orphans.
        ("tied_orphan", "i4"),  # Among the clusters tied for its least loss: the lowest orphan,
        ("tied_first", "i4"),  # the lowest seat,
        ("tied_second", "i4"),  # and the next.
    ],
    align=True,
)

# `loss` is only a lower bound until `exact` is set.
_NEAR = np.dtype([("loss", "f8"), ("group", "i4"), ("exact", "?")], align=True)

_NODE = np.dtype(
    [("term", "f8"), ("loss", "f8"), ("lower", "i4"), ("upper", "i4"), ("orphans", "i8")]
)


class State(NamedTuple):
    """Everything that changes as clusters merge. Its size is linear in the table's."""

    counters: Array
    nodes: Array  # The values, then the merges: what the search leaves behind.
    orphans: Array  # The seats that must find a partner before the next merge, in rising order.
    buckets: Array  # A hash table of the groups.

    # By seat.
    seats: Array
    partner: Array

    # By group.
    groups: Array
    masses: Array  # The mass in each class, then the whole mass.
    near: Array  # A few of the nearest groups.
    slot_of: Array  # NONE once the group is empty. The last entry stands for the group NONE.

    # By slot.
    group_in: Array
    least: Array  # The least loss of the group's members.
    floor: Array  # No group missing from `near` has a smaller loss.
    screen: Array  # In single precision, a row each: the masses, their logarithms, the slack.
    bounds: Array  # Scratch space for screening.


def initial_state(masses: Array, columns: Array) -> State:
    """Seat values with the given rows of `masses`, which come from these `columns` of a table."""
    count, width = masses.shape
    # With more classes, everyone's nearest groups are the same few, and lists run out sooner.
    listed = min(16, 4 + width // 3)
    state = State(
        counters=np.zeros(1, _COUNTERS),
        nodes=np.zeros(2 * count - 1, _NODE),
        orphans=np.arange(count, dtype=np.int32),
        buckets=np.full(4 * count + 1, NONE, np.int32),
        seats=np.zeros(count, _SEAT),
        partner=np.full(count, NONE, np.int32),
        groups=np.zeros(2 * count, _GROUP),
        masses=np.empty((2 * count, width)),
        near=np.empty((2 * count, listed), _NEAR),
        slot_of=np.full(2 * count, NONE, np.int32),
        group_in=np.zeros(count, np.int32),
        least=np.zeros(count),
        floor=np.zeros(count),
        screen=np.zeros((2 * width + 1, count), np.float32),
        bounds=np.zeros(count, np.float32),
    )
    state.near["group"] = NONE
    state.masses[:count] = masses
    state.seats["column"] = columns
    return state
