"""The options of `read_table` as a form."""

from collections.abc import Mapping
from typing import Any

from htmltools import Tag

from ported.app.widgets import field, fold, form, lines_input, select, text_input
from ported.files.options import USER_OPTIONS

_SPELT = {"\t": "tab", " ": "space", True: "yes", False: "no"}


def reading_form(name: str) -> Tag:
    """Return the folded form. It is sent when a field is left, as reading may take long."""
    fields = [
        field("Sheet or variable", text_input("variable"), "Where the file has several tables.")
    ]
    for option in USER_OPTIONS:
        if choices := option.metadata["choices"]:
            labels = {place: _SPELT.get(each, each) for place, each in enumerate(choices)}
            control = select(option.name, {"": "automatic", **labels})
        elif option.default == ():
            control = lines_input(option.name)
        else:
            control = text_input(option.name, placeholder="automatic")
        label = option.name.replace("_", " ").capitalize()
        fields.append(field(label, control, option.metadata["help"]))
    return fold("Reading options", form(name, *fields, data_on="change"))


def options_from(typed: Mapping[str, str]) -> dict[str, Any]:
    """Return the options that were given."""
    options: dict[str, Any] = {"variable": typed["variable"]}
    for option in USER_OPTIONS:
        text, choices = typed[option.name], option.metadata["choices"]
        if choices and text:
            options[option.name] = choices[int(text)]
        elif option.default == ():
            options[option.name] = list(filter(None, text.split("\n")))
        else:
            options[option.name] = text.strip()
    return {name: value for name, value in options.items() if value or value is False}


def typed_from(options: Mapping[str, Any]) -> dict[str, str]:
    """Return the fields' texts for these options."""
    typed = {"variable": options.get("variable", "")}
    for option in USER_OPTIONS:
        value, choices = options.get(option.name, ""), option.metadata["choices"]
        if choices and value != "":
            value = str(choices.index(value))
        typed[option.name] = value if isinstance(value, str) else "\n".join(value)
    return typed
