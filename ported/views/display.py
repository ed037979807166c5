"""How a fitted tree shows itself at a prompt and in a notebook."""

from ported._base.errors import InputError
from ported.model.model import Model

_LINES_IN_REPR = 40


class TreeDisplay:
    """What the mirrors' trees share: a model, and through it their views."""

    def to_model(self) -> Model:
        """Return the fitted model; raise `InputError` if there is none yet."""
        raise NotImplementedError

    def _outline(self) -> str:
        """Return the first lines of the tree's text, each after a newline; nothing if unfitted."""
        from ported.views.text import tree_text

        try:
            return "\n" + tree_text(self.to_model(), max_lines=_LINES_IN_REPR)
        except InputError:
            return ""

    def _repr_html_(self) -> str | None:
        from ported.views.notebook import tree_html

        try:
            return tree_html(self.to_model())
        except InputError:
            return None
