"""A file field with the options of `read_table` as a form."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from htmltools import TagList
from shiny import reactive

from ported.app.tab import Tab
from ported.app.widgets import field, fold, form, lines_input, select, slot, text_input, upload
from ported.files.options import USER_OPTIONS
from ported.workflow.chosen_data import NamedFile

_SPELT = {"\t": "tab", " ": "space", True: "yes", False: "no"}


def file_field(name: str, label: str, help: str, is_table: bool = True) -> TagList:
    """Return the field, a slot NAME_state, and a folded form that is sent as a field is left."""
    fields = [field("Sheet or variable", text_input("variable"), "Where the file has several.")]
    for option in USER_OPTIONS if is_table else ():
        if choices := option.metadata["choices"]:
            labels = {place: _SPELT.get(each, each) for place, each in enumerate(choices)}
            control = select(option.name, {"": "automatic", **labels})
        elif option.default == ():
            control = lines_input(option.name)
        else:
            control = text_input(option.name, placeholder="automatic")
        title = option.name.replace("_", " ").capitalize()
        fields.append(field(title, control, option.metadata["help"]))
    return TagList(
        upload(f"{name}_file", label, help),
        slot(f"{name}_state"),
        fold("Reading options", form(f"{name}_options", *fields, data_on="change")),
    )


class ChosenFile:
    """The server's side of `file_field`. Options belong to one file, or to the first to come."""

    def __init__(self, tab: Tab, name: str, on_upload: Callable[[], None] = lambda: None) -> None:
        self._tab, self._form, self._on_upload = tab, f"{name}_options", on_upload
        self._file: reactive.Value[NamedFile | None] = reactive.Value(None)
        self._early_options: dict[str, Any] = {}
        tab.on_upload(f"{name}_file", self._uploaded)
        tab.on(self._form, self._set_options)

    def __call__(self) -> NamedFile | None:
        return self._file()

    def open(self, file: NamedFile) -> None:
        self._file.set(file)
        self._early_options = {}
        self._tab.fill(self._form, _typed_from(file.options))

    def _uploaded(self, file: NamedFile) -> None:
        self.open(replace(file, options=self._early_options))
        self._on_upload()

    def _set_options(self, typed: Mapping[str, str]) -> None:
        if (file := self._file()) is None:
            self._early_options = _options_from(typed)
        else:
            self._file.set(replace(file, options=_options_from(typed)))


def _options_from(typed: Mapping[str, str]) -> dict[str, Any]:
    options: dict[str, Any] = {"variable": typed["variable"]}
    for option in USER_OPTIONS:
        text, choices = typed.get(option.name, ""), option.metadata["choices"]
        if choices and text:
            options[option.name] = choices[int(text)]
        elif option.default == ():
            options[option.name] = list(filter(None, text.split("\n")))
        else:
            options[option.name] = text.strip()
    return {name: value for name, value in options.items() if value or value is False}


def _typed_from(options: Mapping[str, Any]) -> dict[str, str]:
    typed = {"variable": options.get("variable", "")}
    for option in USER_OPTIONS:
        value, choices = options.get(option.name, ""), option.metadata["choices"]
        if choices and value != "":
            value = str(choices.index(value))
        typed[option.name] = value if isinstance(value, str) else "\n".join(value)
    return typed
