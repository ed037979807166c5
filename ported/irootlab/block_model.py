"""A trained block in the place of a `Model`, so that commands and tables can use a cascade."""

from dataclasses import dataclass, field
from typing import Any

from ported._base.errors import InputError
from ported._base.text import counted
from ported.irootlab.bagging import aggr_bag, trees_of
from ported.irootlab.base import block
from ported.irootlab.cascade import steps_of
from ported.irootlab.columns import columns_of, is_nameless, reading_of
from ported.irootlab.prediction import classify, predicted_labels
from ported.model.columns import Column
from ported.model.model import Model
from ported.model.prediction import Prediction


@dataclass(frozen=True)
class BlockModel:
    """What a file of blocks loads as. Its columns are those of the raw spectra."""

    block: block
    target: str | None = "classes"
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def columns(self) -> tuple[Column, ...]:
        return columns_of(self.block.trained_on())

    @property
    def classes(self) -> tuple[str, ...]:
        return tuple(predicted_labels(self.block))

    @property
    def by_position(self) -> bool:
        return is_nameless(self.block.trained_on())

    @property
    def reading(self) -> dict[str, Any] | None:
        return reading_of(self.block.trained_on())

    def tested_columns(self) -> list[int]:
        """Return every place: a baseline or a norm depends on the whole spectrum."""
        return list(range(self.block.trained_on().nf))

    def predict(self, data: Any) -> Prediction:
        """Classify the rows of a data frame or a matrix."""
        if hasattr(data, "columns"):
            from ported.model.frames import matrix_for

            data = matrix_for(self, data, "data")  # type: ignore[arg-type]
        return classify(self.block, self.block.trained_on().copy(X=data))

    def only_tree(self) -> Model:
        """Return the one tree within, whose columns are what the blocks before it give."""
        if len(trees := trees_of(self.block)) != 1:
            held = counted(len(trees), "tree")
            raise InputError(f"that view is of one tree, and this model has {held}; show its text")
        return trees[0].to_model()

    def text(self) -> str:
        """Return the steps in order, with each tree under its own."""
        return "\n".join(_lines(self.block, ""))


def _lines(trained: Any, indent: str) -> list[str]:
    lines = []
    for step in steps_of(trained):
        if isinstance(step, aggr_bag):
            lines.append(f"{indent}aggr_bag(sgs={step.sgs!r}, esag={step.esag!r})")
            for number, member in enumerate(step.blocks, 1):
                lines += [f"{indent}  Member {number}", *_lines(member.block, indent + "    ")]
        else:
            first, *outline = repr(step).splitlines()
            lines += [indent + first, *(f"{indent}  {line}" for line in outline)]
    return lines
