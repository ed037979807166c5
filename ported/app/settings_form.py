"""A form made from learners' declared parameters.

It holds the fields of every learner and criterion, and app.js shows those of the chosen ones, so
that nothing typed is lost. A field is named LEARNER/PARAMETER, or LEARNER/CRITERION/PARAMETER.
"""

import inspect
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from htmltools import Tag, TagChild, tags

from ported._base.errors import InputError
from ported._base.text import shown
from ported.app.widgets import checkbox, field, fold, form, select, slot, table, text_input
from ported.criteria.criterion import Criterion
from ported.criteria.shapes import as_criterion
from ported.learning.learner import Learner, learners as installed_learners
from ported.learning.parameters import Parameter
from ported.learning.steps import CHOICES, SteppingLearner
from ported.registry import registry
from ported.workflow.reproducing import value_text

MOST_CLASSES_WITH_COSTS = 20

_FEW_FIELDS = 8
_FIRST_RANGES = {"max-depth": "1:8", "min-leaf": "1, 5, 20"}


def learners_that_ask(ask: bool) -> list[Learner]:
    """Return the installed learners that a person steers, or the others."""
    return [each for each in installed_learners() if isinstance(each, SteppingLearner) == ask]


def settings_form(page: str, learners: Sequence[Learner], *rest: TagChild, many: bool) -> Tag:
    """Return a page's form. With `many`, each field takes several values."""
    names = {each.name: each.name for each in learners}
    about = [tags.span(each.help, **_when("learner", each.name)) for each in learners]
    with_costs = [each.name for each in learners if each.parameter_of("cost")]
    with_weights = [each.name for each in learners if each.takes_weights]
    costs = fold(
        "Costs of errors",
        checkbox("cost", "Use these costs"),
        slot(f"{page}_costs"),
        **_when("learner", *with_costs),
    )
    return form(
        f"{page}_settings",
        field("Learner", select("learner", names), about),
        *(tags.div(_fields(each, many), **_when("learner", each.name)) for each in learners),
        costs,
        fold("Weights", slot(f"{page}_weights"), **_when("learner", *with_weights)),
        *rest,
        data_on="input",
    )


def fold_fields(*others: TagChild, help: str) -> TagChild:
    return tags.div(
        tags.h2("Cross-validation"),
        tags.div(
            field("Folds", text_input("folds", "5"), help),
            field("Seed", text_input("seed", "0"), "Decides the folds."),
            class_="pair",
        ),
        *others,
    )


def typed_parameters(learner: Learner) -> list[Parameter]:
    """Return the parameters that have a field each."""
    return [
        each
        for each in learner.parameters
        if each.kind not in ("cost", "criterion parameters")
        and each.option != "jobs"
        and each != CHOICES
    ]


def criteria_for(parameter: Parameter) -> dict[str, Criterion]:
    """Return the installed criteria that will do."""
    found = {}
    for entry in registry().entries("criterion"):
        with suppress(InputError):  # `ported plugins` reports a broken one.
            found[entry.name] = as_criterion(entry.name)
    return {k: v for k, v in found.items() if v.shape in (parameter.choices or [v.shape])}


def options_of(parameter: Parameter) -> dict[str, Any]:
    """Return the values to choose from by their texts, or nothing if the value is typed."""
    values: Sequence[Any] = parameter.choices if parameter.kind == "choice" else ()
    if parameter.kind == "criterion":
        values = [parameter.default, *criteria_for(parameter)]
    elif parameter.kind == "flag":
        values = (True, False)
    return {value_text(each): each for each in values}


def default_text(default: Any) -> str:
    return "" if default is None or default is inspect.Parameter.empty else value_text(default)


def cost_field(true: Any, predicted: Any) -> str:
    """Name a cost by its classes, so that it is never taken for that of others."""
    return "cost/" + json.dumps([str(true), str(predicted)])


def cost_text(typed: Mapping[str, Any], true: Any, predicted: Any) -> str:
    return typed.get(cost_field(true, predicted), str(int(true != predicted)))


def cost_grid(classes: Sequence[Any], typed: Mapping[str, Any]) -> TagChild:
    if len(classes) > MOST_CLASSES_WITH_COSTS:
        return tags.small(f"The grid holds at most {MOST_CLASSES_WITH_COSTS} classes.")

    def cell(true: Any, predicted: Any) -> Tag:
        return text_input(
            cost_field(true, predicted),
            cost_text(typed, true, predicted),
            aria_label=f"True {shown(true)}, predicted {shown(predicted)}",
            data_ticks="cost",
        )

    rows = ([tags.th(shown(true)), *(cell(true, each) for each in classes)] for true in classes)
    return tags.div(
        tags.small("Rows are the true classes, and columns the predicted ones."),
        table([tags.small("true \\ predicted"), *map(shown, classes)], rows, "costs"),
        class_="field",
    )


def _when(name: str, *values: str) -> dict[str, str]:
    return {"data_when": name, "data_is": json.dumps(values)}


def _fields(learner: Learner, many: bool) -> list[TagChild]:
    """Those that the commands share come first, and the others fold away if there are many."""
    parameters = typed_parameters(learner)
    first = [each for each in parameters if each.option or len(parameters) < _FEW_FIELDS]
    fields: list[TagChild] = [_field(learner, each, many) for each in first]
    asking = _asking_parameters(learner)
    others = [_field(learner, each, many) for each in parameters if each not in first + asking]
    return [
        *fields,
        fold("More settings", *others) if others else None,
        fold("When to ask", *(_field(learner, each, many) for each in asking), open=True)
        if asking
        else None,
    ]


def _asking_parameters(learner: Learner) -> list[Parameter]:
    """Return those that a stepping learner adds to an automatic one that it is built on."""
    bases = [each for each in learners_that_ask(False) if isinstance(learner, type(each))]
    if not (bases and isinstance(learner, SteppingLearner)):
        return []
    return [each for each in typed_parameters(learner) if each not in bases[0].parameters]


def _field(learner: Learner, parameter: Parameter, many: bool) -> TagChild:
    name, label = f"{learner.name}/{parameter.name}", tags.code(parameter.name)
    if not (options := options_of(parameter)):
        text = default_text(parameter.default)
        text = _FIRST_RANGES.get(parameter.option or "", text) if many else text
        hint = default_text(parameter.default) or "none"
        return field(label, text_input(name, text, placeholder=hint), parameter.help)
    default = value_text(parameter.default)
    if many:
        boxes = (checkbox(name, each, each == default, value=each) for each in options)
        group = tags.fieldset(tags.legend(label), *boxes)
        whole = tags.div(group, tags.small(parameter.help), class_="field")
    else:
        whole = field(
            label, select(name, {each: each for each in options}, default), parameter.help
        )
    criteria = criteria_for(parameter) if parameter.kind == "criterion" else {}
    return [whole, _criterion_fields(learner, name, criteria, many)]


def _criterion_fields(
    learner: Learner, chooser: str, criteria: Mapping[str, Criterion], many: bool
) -> list[Tag]:
    """A grid gives a parameter's values to every criterion that has it, so there they share one."""
    owners: dict[tuple[str, str], list[str]] = {}
    for name, criterion in criteria.items():
        for parameter in criterion.parameters:
            owners.setdefault(("" if many else name, parameter), []).append(name)
    return [
        field(
            tags.code(parameter),
            text_input(
                f"{learner.name}/{owner}/{parameter}",
                "" if many else default_text(criteria[owner].parameters[parameter]),
                placeholder="its default",
            ),
            f"A parameter of {', '.join(names)}.",
            **_when(chooser, *names),
        )
        for (owner, parameter), names in owners.items()
    ]
