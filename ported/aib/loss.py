"""The information lost by a merge: exactly, and as a quick lower bound.

The exact form keeps one order of operations, because rounding decides between losses that are
equal on paper. docs/aib.md derives the bound's margins.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from ported._base.checks import Array
from ported._base.compiled import subroutine

# (1 + z)·log(1 + z) / z on [0, 1], to within 35·2^-24, by rising power of z.
CURVE = tuple(
    np.float32(c)
    for c in (1.000002, 0.49985176, -0.1648495, 0.07474364, -0.029817466, 0.0063651092)
)
# Smaller masses are screened as zero, which keeps single precision clear of subnormal numbers.
_SMALLEST_MASS = 2.0**-100


@subroutine
def own_term(masses: Array, group: int) -> float:
    """Return the part of a loss that depends on one group alone."""
    classes = masses.shape[1] - 1
    term = 0.0
    for c in range(classes):
        if masses[group, c] > 0.0:
            term += masses[group, c] * math.log(masses[group, c] / masses[group, classes])
    return term


@subroutine
def exact_loss(masses: Array, groups: Array, a: int, b: int) -> float:
    """Return the loss of merging a member of group `a` with a member of group `b`."""
    classes = masses.shape[1] - 1
    both = masses[a, classes] + masses[b, classes]
    loss = both * math.log(both) + (groups[a].term + groups[b].term)
    for c in range(classes):
        both = masses[a, c] + masses[b, c]
        if both > 0.0:
            loss -= both * math.log(both)
    return loss


@subroutine
def relative_margin(classes: int) -> float:
    """Return the share of a pair's mixing entropy that covers every single-precision error."""
    return (2 * classes + 384) * 2.0**-24


@subroutine
def prepare_screen(screen: Array, slot: int, masses: Array, group: int) -> None:
    """Fill the column of `screen` that stands for a group."""
    classes = masses.shape[1] - 1
    mass = masses[group, classes]
    drift = mass
    for c in range(classes + 1):
        x = masses[group, c]
        screen[2 * c, slot] = x if x >= _SMALLEST_MASS else 0.0
        screen[2 * c + 1, slot] = math.log(x) if x >= _SMALLEST_MASS else 0.0
        drift -= x if c < classes else 0.0
    # The slack is this group's share of the rounding in the exact loss itself.
    error = abs(drift) + (classes + 8) * 2.0**-51 * mass
    size = abs(math.log(mass)) + math.log(classes) + 1.0
    screen[2 * classes + 2, slot] = 2.0 * error * size + classes * 2.0**8 * _SMALLEST_MASS


@subroutine
def screen_slots(screen: Array, bounds: Array, slot: int, start: int, stop: int) -> None:
    """Set `bounds[start:stop]` to no more than the exact losses from `slot` to those slots.

    With h(x, y) = (x + y)·log(x + y) - x·log(x) - y·log(y), a loss is h of the whole masses less
    h of the masses in each class. Classes that the group in `slot` lacks add nothing.
    """
    classes = (len(screen) - 3) // 2
    slack = 2 * classes + 2
    first, last = np.uint64(start), np.uint64(stop)  # Unsigned indices let the loops vectorise.
    own_slack = screen[slack, slot]
    for other in range(first, last):
        bounds[other] = -(own_slack + screen[slack, other])
    for c in range(classes + 1):
        x, log_x = screen[2 * c, slot], screen[2 * c + 1, slot]
        if x == 0.0:
            continue
        weight = np.float32(-1.0 if c < classes else 1.0 - relative_margin(classes))
        for other in range(first, last):
            y, log_y = screen[2 * c, other], screen[2 * c + 1, other]
            low, high = (x if x < y else y), (x if x > y else y)
            z = low / high
            curve = _multiply_add(_multiply_add(CURVE[5], z, CURVE[4]), z, CURVE[3])
            curve = _multiply_add(_multiply_add(curve, z, CURVE[2]), z, CURVE[1])
            curve = _multiply_add(curve, z, CURVE[0] + abs(log_x - log_y))
            bounds[other] = _multiply_add(weight * low, curve, bounds[other])


def _fmuladd(typing: Any, a: Any, b: Any, c: Any) -> Any:
    """Return a·b + c, fused where the processor can. The margins hold either way."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = arguments[0].type
        shape = ir.FunctionType(kind, [kind] * 3)
        return builder.call(
            builder.module.declare_intrinsic("llvm.fmuladd", [kind], shape), arguments
        )

    return a(a, a, a), generate


_multiply_add: Any = intrinsic(_fmuladd)
