"""From the texts of a settings form to a recipe, and back."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from htmltools import TagChild
from shiny import reactive

from ported._base.checks import number, whole_number
from ported._base.errors import InputError
from ported._base.parameters import parameter_value
from ported._base.plain import plain
from ported.app import settings_form as fields
from ported.app.data_page import DataPage
from ported.app.tab import Tab
from ported.app.widgets import field, notes, sentence
from ported.app.work import Lacking, NoResult
from ported.learning.grid import grid_values
from ported.learning.learner import find_learner
from ported.learning.parameters import Parameter
from ported.workflow.chosen_data import Data
from ported.workflow.recipes import Recipe
from ported.workflow.reproducing import value_text

Typed = Mapping[str, Any]


class _FieldError(InputError):
    def __init__(self, name: str, cause: InputError) -> None:
        super().__init__(str(cause))
        self.name = name


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise _FieldError(name, error) from None


class TypedSettings:
    """The server's side of a page's form."""

    def __init__(self, tab: Tab, page: str, data: DataPage) -> None:
        self.form = f"{page}_settings"
        self._tab, self._page, self._data = tab, page, data
        self._classes: reactive.Value[list[Any]] = reactive.Value([])
        self.recipe = reactive.calc(self._recipe)
        reactive.effect(self._follow_classes)
        tab.show(f"{page}_costs", self._cost_grid)
        tab.show(f"{page}_weights", self._weights, page)

    def _recipe(self) -> Recipe:
        """Return what the form asks for, or raise why it cannot be had."""
        data, typed = self._data.data(), self._tab[self.form]
        if typed is None:
            raise Lacking("Starting")
        return _Reader(typed, data).recipe()

    def mark_errors_of(self, result: Callable[[], Any]) -> None:
        """Show a result's error beside the field that caused it, or that it names first."""

        @reactive.effect
        def _mark() -> None:
            name = said = None
            try:
                if self._tab["page"] == self._page:
                    result()
            except NoResult:
                pass
            except InputError as error:
                name, said = getattr(error, "name", None) or self._named_in(error), sentence(error)
            self._tab.tell("mark", form=self.form, field=name, message=said)

    def _named_in(self, error: InputError) -> str | None:
        typed = self._tab[self.form]
        learner = typed["learner"]
        chosen = {"", *(v for k, v in typed.items() if k.startswith(learner) and type(v) is str)}
        for word in re.findall(r"\w+", re.sub("'.*?'", "", sentence(error))):
            names = [word, f"{learner}/{word}", *(f"{learner}/{each}/{word}" for each in chosen)]
            if found := [name for name in names if name in typed and name != "learner"]:
                return found[0]
        return None

    def _follow_classes(self) -> None:
        """The grid is drawn anew only for other classes, since someone may be typing in it."""
        try:
            classes = _classes(self._data.data())
        except NoResult:
            return
        with reactive.isolate():
            if classes != self._classes():
                self._classes.set(classes)

    def _cost_grid(self) -> TagChild:
        if not (classes := self._classes()):
            return notes(["The grid appears once there are data."])
        with reactive.isolate():
            return fields.cost_grid(classes, self._tab[self.form] or {})

    def _weights(self) -> TagChild:
        if (picker := self._data.picker("weights", self._page)) is None:
            return notes(["The columns appear once there are data."])
        about = "How much each row counts. It holds for every page."
        return field("Column of weights", picker, about)


def _classes(data: Data) -> list[Any]:
    return plain(data.roles.target.cat.categories[: fields.MOST_CLASSES_WITH_COSTS + 1])


class _Reader:
    """A form for tuning has a measure. In it, a field with several values joins the grid."""

    def __init__(self, typed: Typed, data: Data) -> None:
        self._typed, self._data, self._many = typed, data, "measure" in typed
        self._learner = find_learner(typed["learner"])
        self._given: dict[str, Any] = {}
        self._criterion_values: dict[str, Any] = {}
        self._grid: dict[str, str] = {}

    def recipe(self) -> Recipe:
        for parameter in fields.typed_parameters(self._learner):
            name = f"{self._learner.name}/{parameter.name}"
            with _blaming(name):
                values = self._read(parameter, self._typed[name])
            if parameter.kind == "criterion":
                self._read_criteria(parameter, values)
        if self._typed["cost"] and (cost := self._learner.parameter_of("cost")):
            self._given[cost] = self._costs()
        if self._many and not self._grid:
            raise InputError("give some setting several values, such as 1:8 or 1, 5, 20")
        return Recipe(
            self._data,
            self._learner.name,
            self._given,
            self._criterion_values,
            self._count("folds", 2, is_needed=self._many),
            self._count("seed", 0) or 0,
            self._grid,
            self._typed.get("measure", "accuracy"),
            self._count("outer_folds", 2),
        )

    def _read(self, parameter: Parameter, typed: str | list[str]) -> list[Any]:
        if options := fields.options_of(parameter):
            texts = [typed] if isinstance(typed, str) else typed
            values, text = [options[each] for each in texts], ",".join(texts)
            if not values:
                raise InputError(f"{parameter.name} needs at least one value")
        else:
            text = str(typed).strip()
            values = self._values(text, parameter.kind == "other") or [parameter.default]
        for value in values:
            parameter.checked(value)
        if len(values) > 1:
            self._grid[parameter.name] = text
        elif repr(values[0]) != repr(parameter.default):
            self._given[parameter.name] = values[0]
        return values

    def _values(self, text: str, may_be_list: bool) -> list[Any]:
        if self._many or not text:
            return grid_values(text)
        value = parameter_value(text)
        is_list = may_be_list and value == text and "," in text  # Such as: setosa, virginica
        return [list(map(parameter_value, text.split(","))) if is_list else value]

    def _read_criteria(self, parameter: Parameter, names: list[Any]) -> None:
        criteria = fields.criteria_for(parameter)
        for owner in filter(criteria.__contains__, names):
            for each, default in criteria[owner].parameters.items():
                name = f"{self._learner.name}/{'' if self._many else owner}/{each}"
                if not (text := self._typed[name].strip()):
                    continue
                with _blaming(name):
                    values = self._values(text, False)
                    if self._many:
                        self._grid[each] = text
                    # A number is given even if unchanged, as the learner's default may be another.
                    elif text != fields.default_text(default) or isinstance(default, float | int):
                        self._criterion_values[each] = values[0]

    def _costs(self) -> dict[Any, dict[Any, Any]]:
        if len(classes := _classes(self._data)) > fields.MOST_CLASSES_WITH_COSTS:
            raise _FieldError("cost", InputError("there are too many classes for costs"))
        costs: dict[Any, dict[Any, Any]] = {true: {} for true in classes}
        for true, row in costs.items():
            for predicted in classes:
                with _blaming(fields.cost_field(true, predicted)):
                    row[predicted] = parameter_value(fields.cost_text(self._typed, true, predicted))
                    number(row[predicted], "a cost", 0)
        return costs

    def _count(self, name: str, least: int, is_needed: bool = False) -> int | None:
        if not (text := self._typed.get(name, "").strip()) and not is_needed:
            return None
        with _blaming(name):
            return whole_number(parameter_value(text), name.replace("_", " "), least)


def typed_for(recipe: Recipe, tuned: Mapping[str, Any], typed: Typed) -> dict[str, Any]:
    """Return the texts of a form for one tree: that of a search's row, whose form was `typed`."""
    learner, prefix = recipe.learner, recipe.learner_name + "/"
    values = learner.defaults | recipe.given | dict(tuned)
    texts = {k: v for k, v in typed.items() if "/" not in k or k.startswith("cost/")}
    for parameter in fields.typed_parameters(learner):
        value = values[parameter.name]
        is_blank = value is None and parameter.default is None and not fields.options_of(parameter)
        texts[prefix + parameter.name] = "" if is_blank else value_text(value)
        if parameter.kind == "criterion" and (chosen := fields.criteria_for(parameter).get(value)):
            for name in chosen.parameters:
                own = None if name in learner.defaults else tuned.get(name)
                texts[f"{prefix}{value}/{name}"] = fields.default_text(own)
    return texts
