"""R's printed table of a tree."""

from dataclasses import dataclass, replace
from decimal import Decimal

from ported._base.console import aligned, table
from ported._base.r_numbers import rounded
from ported._base.text import label_text
from ported.imbtree.nodes import child_names
from ported.model.model import Model


@dataclass(frozen=True)
class Line:
    """One node's line. The defaults are those of a node that has not been visited yet."""

    name: str = "Root"
    number: int = 1
    decision: str = ""
    count: str = "NA"
    label: str = ""
    probability: str = "(NA)"
    is_leaf: bool = False

    def children(self, names: tuple[str, str], decision: str) -> list["Line"]:
        return [Line(name, 2 * self.number + side, decision) for side, name in enumerate(names)]


def lines_of(model: Model, top: Line | None = None) -> list[Line]:
    """Return a line per node in pre-order. `top` says where the root stands in a larger tree."""
    tree, lines, waiting = model.tree, [], [top or Line()]
    for node, probabilities in enumerate(model.probabilities.tolist()):
        line = replace(
            waiting.pop(),
            count=str(tree.count[node]),
            label=label_text(model.classes[model.labels[node]]),
            probability="(" + ", ".join(f"{rounded(p, 2):.2f}" for p in probabilities) + ")",
            is_leaf=bool(tree.is_leaf[node]),
        )
        lines.append(line)
        if not line.is_leaf:
            decision = "" if model.decisions is None else str(model.decisions[node + 1] or "")
            waiting += line.children(child_names(tree.rules, node, model.columns), decision)[::-1]
    return lines


def table_of(lines: list[Line], with_decisions: bool) -> str:
    """Return R's table of these lines."""
    any_leaf = any(line.is_leaf for line in lines)
    columns = {
        "": [str(row) for row in range(1, len(lines) + 1)],
        # data.tree pads the names on the right, so that they line up under R's right alignment.
        "levelName": aligned([_branches(line.number) + line.name for line in lines], left=True),
        "Decision": [line.decision for line in lines],
        # Decimal, because Python refuses to write an integer of more than 4,300 digits.
        "Number": [str(Decimal(line.number)) for line in lines],
        "Count": [line.count for line in lines],
        "Class": [line.label for line in lines],
        "Probability": [line.probability for line in lines],
        "Leaf": ["*" * line.is_leaf if any_leaf else "NA" for line in lines],
    }
    if not with_decisions:
        del columns["Decision"]
    printed = table(([heading, *cells] for heading, cells in columns.items()), gap=" ")
    return "".join(line + "\n" for line in printed)


def _branches(number: int) -> str:
    """Draw the path to a node, which the binary digits of its number spell."""
    turns = f"{number:b}"[1:]
    trunk = turns[:-1].replace("0", " ¦  ").replace("1", "    ")
    return trunk + {"": "", "0": " ¦--", "1": " °--"}[turns[-1:]]
