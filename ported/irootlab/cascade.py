"""Blocks in a row."""

from dataclasses import field
from typing import Any, Self

from ported._base.errors import InputError
from ported.irootlab.adapter import as_block
from ported.irootlab.base import block
from ported.irootlab.data import irdata


class block_cascade(block):
    """Uses its `blocks` in order. Each is trained on the output of those before it."""

    needs_boot = True
    blocks: Any = field(default_factory=list)

    @property
    def flag_trainable(self) -> bool:
        return any(map(_may_learn, self.members()))

    def members(self) -> list[Any]:
        """Return `blocks`, with estimators behind their adapter."""
        if not isinstance(self.blocks, list | tuple):
            raise InputError(f"blocks must be a list of blocks, not {self.blocks!r:.60}")
        return [as_block(each, "each of blocks") for each in self.blocks]

    def boot(self) -> Self:
        booted = super().boot()
        booted.blocks = [each.boot() for each in self.members()]
        return booted

    def do_train(self, data: irdata) -> None:
        self.blocks = members = self.members()
        for place, member in enumerate(members):
            members[place] = member.train(data)
            if any(map(_may_learn, members[place + 1 :])):
                data = members[place].use(data)
            else:
                break
        self.classlabels = getattr(members[-1], "classlabels", None)

    def do_use(self, data: irdata) -> irdata:
        for member in self.members():
            data = member.use(data)
            if not isinstance(data, irdata):
                raise InputError(f"{type(member).__name__} must give an irdata, not {data!r:.60}")
        return data if self.blocks else data.copy()


def _may_learn(member: Any) -> bool:
    return not isinstance(member, block) or (
        member.flag_trainable or type(member).train is not block.train
    )


def steps_of(step: Any) -> list[Any]:
    """Return the blocks that a block consists of, with nested cascades opened."""
    if isinstance(step, block_cascade):
        return [inner for member in step.members() for inner in steps_of(member)]
    return [step]
