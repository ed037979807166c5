"""The commands and the Python that give a result again."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ported._base.errors import InputError
from ported._base.parameters import parameter_value
from ported._base.shells import SHELLS
from ported.learning.learner import DEFAULT_LEARNER
from ported.workflow.applying import Applied
from ported.workflow.chosen_data import NamedFile
from ported.workflow.recipes import Recipe

MODEL_FILE = "model.json"
PREDICTIONS_FILE = "predictions.csv"

_IMPORTS = ["import ported", "from ported import workflow"]
_FLAGS = {"folds": "cv", "outer_folds": "outer", "labels": None}
_LINE = 88


@dataclass(frozen=True)
class Code:
    """Two ways to the same result."""

    commands: list[list[str]]
    python: str

    def script(self, shell: str) -> str:
        """Return the commands for one of `SHELLS`."""
        return "\n".join(map(SHELLS[shell], self.commands))


def training_code(recipe: Recipe) -> Code:
    """Return what fits the recipe's tree or, if it has a grid, tunes it; and then saves it."""
    return Code([_training_command(recipe)], "\n".join(_training_python(recipe)))


def prediction_code(model: NamedFile, applied: Applied) -> Code:
    """Return what classifies a file's rows with a saved model, and scores them if it did."""
    data = applied.file
    words = [
        ":".join([_path(model), *model.options.values()]),
        _path(data),
        *_options(data.options),
    ]
    commands = [["ported", "predict", *words, "--output", PREDICTIONS_FILE]]
    python = [
        "from ported import workflow",
        "",
        _call("model = workflow.load_model", repr(model.name), **model.options),
        _call("table = workflow.read_for", repr(data.name), "model", **data.options),
        "predictions, remarks = workflow.predict_table(model, table)",
    ]
    if applied.scores is not None:
        commands.append(["ported", "score", *words, *_options({"target": applied.target})])
        python.append(f"scores, remarks = workflow.score_table(model, table, {applied.target!r})")
        python.append("print(scores)")
    return Code(commands, "\n".join(python))


def value_text(value: Any) -> str:
    """Return the shortest text that `parameter_value` reads as this value."""
    try:
        return str(value) if parameter_value(str(value)) == value else repr(value)
    except InputError:
        return repr(value)


def _training_command(recipe: Recipe) -> list[str]:
    file, roles = recipe.data.file, dict(recipe.data.arguments)
    if recipe.folds is None and "group" in roles:  # Without folds, --group is refused.
        roles["ignore"] = [*roles.get("ignore", ()), roles.pop("group")]
    words = ["ported", "tune" if recipe.grid else "fit", _path(file)]
    words += _options({**file.options, **roles})
    words += ["--like", recipe.learner_name] * (recipe.learner_name != DEFAULT_LEARNER)
    settings, options = recipe.named_settings()
    shared = {each.name: each.option for each in recipe.learner.parameters}
    for name, value in settings.items():
        if shared[name] in ("criterion", "param"):
            options[str(shared[name])] = value
        else:
            words += ["--set", f"{name}={value_text(value)}"]
    pairs = options.get("param", {}).items()
    words += _options(options | {"param": [f"{name}={value_text(v)}" for name, v in pairs]})
    words += _options({"grid": [f"{name}={text}" for name, text in recipe.grid.items()]})
    return [*words, *_options(recipe.validation_arguments()), "--output", MODEL_FILE]


def _training_python(recipe: Recipe) -> list[str]:
    file, learner = recipe.data.file, repr(recipe.learner_name)
    settings, options = recipe.named_settings()
    lines = [
        *_IMPORTS,
        "",
        _call("table = ported.read_table", repr(file.name), **file.options),
        _call("data = workflow.assign_roles", "table", **recipe.data.arguments),
        f"settings = {_literal(settings)}",
    ]
    if options:
        lines.append(f"settings |= workflow.find_learner({learner}).from_options({options!r})")
    given, validation = ("data", learner, "settings"), recipe.validation_arguments()
    if recipe.grid:
        lines.append(f"grid = {recipe.grid!r}")
        lines.append(_call("search = workflow.tune", *given, "grid", **validation))
        lines += ["print(search)", "model = search.best_model"]
    else:
        lines.append(_call("model = workflow.fit", *given))
        if validation:
            lines.append(_call("validation = workflow.cross_validate", *given, **validation))
            lines.append("print(validation.text())")
    return [*lines, f"ported.save(model, {MODEL_FILE!r})"]


def _path(file: NamedFile) -> str:
    return "./" * file.name.startswith("-") + file.name


def _options(arguments: Mapping[str, Any]) -> list[str]:
    """Write keyword arguments as the commands' options."""
    words = []
    for name, value in arguments.items():
        if (flag := _FLAGS.get(name, name.replace("_", "-"))) is None:
            continue
        if isinstance(value, bool):
            words.append(f"--{'' if value else 'no-'}{flag}")
            continue
        if name == "separator":
            value = {"\t": "tab", " ": "space"}.get(value, value)
        for each in value if isinstance(value, list | tuple) else [value]:
            # Some shells drop an empty word.
            words += [f"--{flag}", str(each)] if each != "" else [f"--{flag}="]
    return words


def _call(start: str, /, *written: str, **keywords: Any) -> str:
    arguments = [*written, *(f"{name}={_literal(value)}" for name, value in keywords.items())]
    if len(line := f"{start}({', '.join(arguments)})") <= _LINE:
        return line
    return "\n    ".join([f"{start}(", *(each + "," for each in arguments)]) + "\n)"


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_literal(each)}" for key, each in value.items()) + "}"
    is_spelt = not isinstance(value, float) or math.isfinite(value)
    return repr(value) if is_spelt else f"float('{value}')"
