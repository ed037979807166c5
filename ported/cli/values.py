"""Reading the values of options."""

import re
from typing import Any

import click

from ported._base.parameters import parameter_value

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[\]{}]*[\]}])(?!\s*[\[{])")


def _pairs(texts: tuple[str, ...]) -> list[tuple[str, str]]:
    parts = [text.partition("=") for text in texts]
    if not all(sign for _, sign, _ in parts):
        raise click.BadParameter("write NAME=VALUE")
    return [(name.strip(), value) for name, _, value in parts]


def named_values(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    """Read NAME=VALUE pairs."""
    return {name: parameter_value(value) for name, value in _pairs(texts)}


def named_texts(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    """Read NAME=TEXT pairs. The texts of one name are joined by commas."""
    pairs = _pairs(texts)
    return {name: ",".join(text for each, text in pairs if each == name) for name, _ in pairs}


def criterion_values(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> Any:
    """Read NAME=VALUE pairs, or values in their order. Commas may stand between them."""
    parts = tuple(part for text in texts for part in _COMMA_OUTSIDE_BRACKETS.split(text))
    if any("=" in part for part in parts):
        return named_values(context, option, parts)
    return list(map(parameter_value, parts)) or None
