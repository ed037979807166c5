"""R's default stream of random numbers: `set.seed`, `runif` and `sample`."""

from itertools import accumulate
from numbers import Real
from typing import Any

import numpy as np

from ported._base.checks import Array, number, one_of, whole_number
from ported._base.compiled import bare_kernel
from ported._base.errors import InputError

LARGEST_INTEGER = 2**31 - 1

_WORDS_AT_ONCE = 2**15
_LARGEST_POOL = 10**7


class Generator:
    """One stream of R's numbers, from `set_seed`. Every draw moves it on, as in an R session."""

    def __init__(self, seed: int, sample_kind: str = "Rejection") -> None:
        self.seed = whole_number(seed, "seed", -LARGEST_INTEGER, LARGEST_INTEGER)
        self.sample_kind = one_of(sample_kind, "sample_kind", ("Rejection", "Rounding"))
        scrambled = accumulate(range(675), lambda s, _: (69069 * s + 1) % 2**32, initial=self.seed)
        state: Any = {"key": np.array(list(scrambled)[52:], np.uint32), "pos": 624}
        self._twister = np.random.MT19937(0)
        self._twister.state = {"bit_generator": "MT19937", "state": state}
        self._unused = np.empty(0, np.int64)

    def __repr__(self) -> str:
        return f"<R's generator, from set_seed({self.seed}, {self.sample_kind!r})>"

    def runif(self, n: int, min: float = 0, max: float = 1) -> Array:
        """Return `n` uniform numbers between `min` and `max`."""
        n, low = whole_number(n, "n", 0, LARGEST_INTEGER), number(min, "min")
        span = number(max, "max", low) - low
        if not np.isfinite(span):
            raise InputError("min and max must be finite")
        if span == 0:  # R draws nothing.
            return np.full(n, low)
        uniforms = self._words(n)[:n] * 2.0**-32
        self._unused = self._unused[n:].copy()
        uniforms[uniforms == 0] = 0.5 / (2**32 - 1)
        return uniforms if (low, span) == (0, 1) else low + span * uniforms

    def sample(self, x: Any, size: int | None = None, replace: bool = False) -> Array:
        """Return `size` items, by default all, of the vector `x`, or of 1..x for a count."""
        try:
            items = np.asarray(x)
        except ValueError:
            raise InputError("x must be a count or a vector, not lists within a list") from None
        if items.ndim > 1 or (items.ndim == 0 and not isinstance(x, Real | str)):
            raise InputError(f"x must be a count or a vector, not a {type(x).__name__}")
        items = items.reshape(-1)
        # one-number-is-a-count
        is_numeric = items.dtype.kind in "iuf" and str(getattr(x, "dtype", "")) != "category"
        is_count = is_numeric and len(items) == 1 and 1 <= items[0] < np.inf
        count = whole_number(items.item(), "x", 1, LARGEST_INTEGER) if is_count else len(items)
        size = count if size is None else whole_number(size, "size", 0, LARGEST_INTEGER)
        if size > count and not (flag(replace, "replace") and count):
            raise InputError(f"size is {size}, but x has only {count} to draw without replacement")
        places = self._draws(size, count) if flag(replace, "replace") else self.places(count, size)
        return places + 1 if is_count else items[places]

    def places(self, count: int, size: int) -> Array:
        """Return the places, from 0, of a sample of `size` among `count`, without replacement."""
        if count <= _LARGEST_POOL or size > count / 2:
            places = self._draws(size, count, 1)
            _take_from_pool(np.arange(count, dtype=np.int32), places)
            return places
        places, seen, found = np.empty(size, np.int64), np.zeros(count // 8 + 1, np.uint8), 0
        while found < size:
            found = _keep_new(self._draws(size - found, count), seen, places, found)
        return places

    def _words(self, least: int) -> Array:
        """Return the stream's next words, `least` or more, without using them up."""
        if len(self._unused) < least:
            fresh = self._twister.random_raw(least - len(self._unused) + 624).view(np.int64)
            self._unused = np.concatenate([self._unused, fresh])
        return self._unused

    def _draws(self, size: int, bound: int, shrinkage: int = 0) -> Array:
        """Return whole numbers from 0, the i-th below `bound - i * shrinkage`."""
        draws, done, rounding = np.empty(size, np.int64), 0, self.sample_kind == "Rounding"
        while done < size:
            words = self._words(min(4 * (size - done), _WORDS_AT_ONCE))
            done, used = _draw(words, draws, done, bound, shrinkage, rounding)
            self._unused = words[used:]
        return draws


def set_seed(seed: int, sample_kind: str = "Rejection") -> Generator:
    """Return the stream that R has after `set.seed(seed)`. "Rounding" is R before 3.6."""
    return Generator(seed, sample_kind)


def runif(n: int, min: float = 0, max: float = 1, *, rng: Generator) -> Array:
    """Return `rng.runif(n, min, max)`."""
    return checked_generator(rng).runif(n, min, max)


def sample(x: Any, size: int | None = None, replace: bool = False, *, rng: Generator) -> Array:
    """Return `rng.sample(x, size, replace)`."""
    return checked_generator(rng).sample(x, size, replace)


def checked_generator(rng: Any) -> Generator:
    """Refuse a seed or NumPy's generator in place of R's."""
    if not isinstance(rng, Generator):
        raise InputError(f"rng must be what ported.r.set_seed returns, not {rng!r:.60}")
    return rng


def flag(value: Any, name: str) -> bool:
    """Return a logical argument. The text "FALSE" would pass for true."""
    if not isinstance(value, Real | np.bool_) or value not in (0, 1):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


@bare_kernel
def _draw(
    words: Array, draws: Array, done: int, bound: int, shrinkage: int, rounding: bool
) -> tuple[int, int]:
    """Go on filling `draws` while the words last. Return the draws made and the words used."""
    used, mask = 0, 2**31 - 1
    while done < len(draws) and used + 2 <= len(words):
        below = bound - done * shrinkage
        if rounding:
            value, used = int(below * (words[used] * 2.0**-32)), used + 1
        else:
            while mask and mask >> 1 >= below - 1:
                mask >>= 1
            value, used = words[used] >> 16, used + 1
            if mask >= 2**16 - 1:
                value, used = value << 16 | words[used] >> 16, used + 1
            value &= mask
        draws[done] = value
        done += value < below
    return done, used


@bare_kernel
def _take_from_pool(pool: Array, draws: Array) -> None:
    """Replace each draw by the item at that offset, whose gap the pool's last item fills."""
    for i in range(len(draws)):
        offset = draws[i]
        draws[i], pool[offset] = pool[offset], pool[len(pool) - 1 - i]


@bare_kernel
def _keep_new(draws: Array, seen_bits: Array, kept: Array, count: int) -> int:
    for draw in draws:
        if not seen_bits[draw >> 3] >> (draw & 7) & 1:
            seen_bits[draw >> 3] |= 1 << (draw & 7)
            kept[count], count = draw, count + 1
    return count
