"""Reading the values of options."""

import re
from typing import Any

import click

from ported._base.parameters import parameter_value

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^\[\]{}]*[\]}])(?!\s*[\[{])")


def named_values(_: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    """Read NAME=VALUE pairs."""
    pairs = [text.partition("=") for text in texts]
    if not all(sign for _, sign, _ in pairs):
        raise click.BadParameter("write NAME=VALUE")
    return {name.strip(): parameter_value(value) for name, _, value in pairs}


def criterion_values(
    context: click.Context, option: click.Parameter, texts: tuple[str, ...]
) -> Any:
    """Read NAME=VALUE pairs, or values in their order. Commas may stand between them."""
    parts = tuple(part for text in texts for part in _COMMA_OUTSIDE_BRACKETS.split(text))
    if any("=" in part for part in parts):
        return named_values(context, option, parts)
    return list(map(parameter_value, parts)) or None
