"""What a model expects of a file of new data."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Trained:
    """The part of a model that a reader needs."""

    names: tuple[str, ...]
