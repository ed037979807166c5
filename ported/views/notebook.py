"""A tree as HTML, for notebooks."""

from html import escape
from typing import Any

from ported.model.model import as_model
from ported.views import wording
from ported.views.text import branches

_MOST_SPLITS = 150
_OPEN_DEPTH = 4
_BRANCH = "margin-left:.3em;padding-left:1.4em;border-left:1px solid #8886"


def tree_html(model: Any) -> str:
    """Return the 150 largest splits as an outline whose branches fold. It has no script."""
    model = as_model(model)
    parts, unclosed = [f"<b>{_escaped(wording.headline(model))}</b>"], 0
    for depth, text, has_branches in branches(model, _MOST_SPLITS):
        while unclosed >= max(depth, 1):
            parts.append("</div></details>")
            unclosed -= 1
        if has_branches:
            parts.append(
                f"<details{' open' * (depth < _OPEN_DEPTH)}><summary style='display:list-item'>"
                f"{_escaped(text)}</summary><div style='{_BRANCH}'>"
            )
            unclosed += 1
        else:
            parts.append(f"<div>{_escaped(text)}</div>")
    parts.append("</div></details>" * unclosed)
    if len(model.tree) > 1:
        parts.append(f"<small>{wording.footnote(model)}</small>")
    # These classes keep MathJax from reading names as formulas.
    return f"<div class='tex2jax_ignore mathjax_ignore'>{''.join(parts)}</div>"


def _escaped(text: str) -> str:
    return escape(text).replace("$", "<span>$</span>")
