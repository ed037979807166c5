"""A tree as a function for R."""

import math
import re
from collections.abc import Sequence
from typing import Any

from ported._base.checks import Array
from ported._base.errors import InputError
from ported.model.model import predicting_model
from ported.views import exporting

_RESERVED = r"if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_\w+_"
_NAME = re.compile(rf"(?!({_RESERVED})$)[A-Za-z][\w.]*", re.ASCII)

_HELP = """\
{name}(newdata) returns each row's class, and {name}(newdata, "prob") a matrix of
probabilities with a column per class. It needs no package.

newdata is a data frame or a matrix {columns}.
Dates are Date, POSIXct or text such as 2024-01-31 13:30; times are difftime or text such as 13:30.
NA and unknown levels are missing. Fractions are in hexadecimal, which R reads exactly.

"""

_BODY = """\
  seconds <- function(x, name, kind, zone) {
    refuse <- function() stop("column '", name, "' must hold ", kind, "s")
    if (is.factor(x)) x <- as.character(x)
    if (is.character(x)) x[x == ""] <- NA
    if (kind == "time") {
      if (inherits(x, "difftime")) return(as.double(x, units = "secs"))
      if (!all(grepl("^[0-9]+:[0-9]{2}(:[0-9.]+)?$", x) | is.na(x))) refuse()
      parts <- lapply(strsplit(x, ":"), as.double)
      return(vapply(parts, function(each) sum(each * c(3600, 60, 1)[seq_along(each)]), 0))
    }
    if (inherits(x, "POSIXt")) {
      if (nzchar(zone)) return(as.double(as.POSIXct(x)))
      clock <- as.POSIXlt(x)
      return(86400 * as.double(as.Date(clock)) + 3600 * clock$hour + 60 * clock$min + clock$sec)
    }
    if (inherits(x, "Date")) x <- format(x, "%Y-%m-%d")
    if (!all(grepl("^[0-9-]{10}([T ][0-9:.]+)?$", x) | is.na(x))) refuse()
    whole <- paste0(sub("T", " ", x), substring("yyyy-mm-dd 00:00:00", nchar(x) + 1))
    found <- as.POSIXct(whole, if (nzchar(zone)) zone else "UTC", format = "%Y-%m-%d %H:%M:%OS")
    if (any(is.na(found) & !is.na(x))) refuse()
    as.double(found)
  }

  encoded <- function(x, name, levels, time) {
    if (all(is.na(x))) return(NA_real_)
    if (!is.null(time)) {
      x <- seconds(x, name, time[1], time[2])
      return(if (time[1] == "date") floor(x / 86400) else x)
    }
    if (is.null(levels)) {
      if (!is.numeric(x) && !is.logical(x)) stop("column '", name, "' must hold numbers")
      return(as.double(x))
    }
    known <- levels
    if (is.character(levels) && is.numeric(x)) known <- suppressWarnings(as.double(levels))
    if (is.character(levels) && is.logical(x)) known <- as.logical(levels)
    if (all(is.na(known))) stop("column '", name, "' must hold labels such as '", levels[1], "'")
    match(x, known, incomparables = NA) - 1
  }

  column_values <- function(newdata) {
    if (length(dim(newdata)) != 2) stop("newdata must be a data frame or a matrix")
    by_name <- !by_position && !is.null(colnames(newdata))
    if (!by_name && ncol(newdata) != length(columns)) {
      stop("newdata must have ", length(columns), " columns")
    }
    values <- matrix(0, nrow(newdata), length(columns))
    for (j in setdiff(nodes[, 1], 0)) {
      place <- if (by_name) which(colnames(newdata) == columns[j]) else j
      renamed <- if (!length(place)) make.names(columns)  # As read.csv does.
      if (sum(renamed == renamed[j]) == 1) place <- which(colnames(newdata) == renamed[j])
      if (length(place) != 1) {
        stop("newdata must have one column '", columns[j], "'; ",
             "read.csv keeps names as they are with check.names = FALSE")
      }
      x <- if (is.data.frame(newdata)) newdata[[place]] else newdata[, place]
      key <- as.character(as.integer(j))
      values[, j] <- encoded(x, columns[j], column_levels[[key]], column_times[[key]])
    }
    values
  }

  function(newdata, type = c("class", "prob")) {
    type <- match.arg(type)
    values <- column_values(newdata)
    keys <- sides[, 1] + nrow(nodes) * sides[, 2]
    ends <- rep(1, nrow(values))
    walking <- which(nodes[ends, 3] > 0)
    while (length(walking)) {
      at <- ends[walking]
      x <- values[cbind(walking, nodes[at, 1])]
      side <- 1 + (x > nodes[at, 2])
      by_levels <- nodes[at, 4] > 0
      if (any(by_levels)) {
        side[by_levels] <- sides[match((at + nrow(nodes) * x)[by_levels], keys), 3]
      }
      side[is.na(side)] <- nodes[at[is.na(side)], 5]
      if (refuses_missing && any(side == 3)) {
        first <- which(side == 3)[1]
        stop("row ", walking[first], " has a missing value in '", columns[nodes[at[first], 1]],
             "', which its path tests")
      }
      ends[walking] <- at + (side == 1) + (side == 2) * (nodes[at, 3] - at)
      walking <- walking[side != 3 & nodes[ends[walking], 3] > 0]
    }
    if (type == "prob") {
      return(structure(nodes[ends, -(1:6), drop = FALSE], dimnames = list(NULL, classes)))
    }
    label <- c(NA, classes)[nodes[ends, 6] + 1]
    if (is.character(classes)) factor(label, unique(classes)) else label
  }
"""


def r_function(model: Any, name: str = "predict_tree") -> str:
    """Return R code that defines the function `name`, which predicts as the tree does."""
    model = predicting_model(model)
    if not (isinstance(name, str) and _NAME.fullmatch(name)):
        raise InputError(
            f"{name!r} cannot name an R function: use a letter, then letters, digits, . or _,"
            " and no reserved word"
        )
    levels = [
        f'"{j + 1}" = {_vector(listed)}'
        for j in model.tested_columns()
        if (listed := model.columns[j].levels) is not None
    ]
    times = [
        f'"{j + 1}" = {_vector([column.time, column.zone or ""])}'
        for j in model.tested_columns()
        if (column := model.columns[j]).time
    ]
    columns = (
        f"with the {len(model.columns)} columns of the training data, in their order"
        if model.by_position
        else "with the columns that the tree tests, by name"
    )
    usage = _HELP.format(name=name, columns=columns) + exporting.outline(model)
    return f"""\
{exporting.comment("#", usage)}

{name} <- local({{
  by_position <- {_literal(model.by_position)}
  refuses_missing <- {_literal(model.on_missing == "refused")}
  classes <- {_vector(model.classes)}
  columns <- {_vector([each.name for each in model.columns])}
  column_levels <- list({_lines(levels)})
  column_times <- list({_lines(times)})
{exporting.comment("  #", exporting.NODE_LEGEND)}
  nodes <- {_matrix(exporting.node_rows(model))}
{exporting.comment("  #", exporting.SIDE_LEGEND)}
  sides <- {_matrix(exporting.side_rows(model))}

{_BODY}}}, envir = new.env(parent = baseenv()))
"""


def _lines(items: list[str]) -> str:
    return "\n    " + ",\n    ".join(items) + "\n  " if items else ""


def _matrix(rows: Array) -> str:
    numbers = _lines(exporting.written_rows(rows, _literal))
    return f"matrix(as.double(c({numbers})), ncol = {rows.shape[1]}, byrow = TRUE)"


def _vector(labels: Sequence[Any]) -> str:
    items = list(map(_literal if exporting.are_doubles(labels) else _text, labels))
    rows = [", ".join(items[i : i + 6]) for i in range(0, len(items), 6)]
    return f"c({rows[0] if len(rows) == 1 else _lines(rows)})"


def _literal(value: float) -> str:
    """Write a logical, or a number that R reads exactly, as it does not every decimal fraction."""
    if isinstance(value, bool):
        return str(value).upper()
    if math.isinf(value):
        return "Inf" if value > 0 else "-Inf"
    if value == int(value) and abs(value) < 1e15:
        return str(int(value))
    if abs(value) < 2.0**-900:  # R scales the digits by a power of 2, which may underflow.
        return f"{_literal(value * 2.0**400)} * 0x1p-400"
    return re.sub(r"\.?0*p", "p", float(value).hex())


def _text(label: Any) -> str:
    text = exporting.checked_text(label).replace("\\", "\\\\").replace('"', '\\"')
    return '"' + re.sub(r"[^ -~]", lambda found: f"\\U{ord(found[0]):08x}", text) + '"'
