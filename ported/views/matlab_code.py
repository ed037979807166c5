"""A tree as a function for MATLAB and Octave."""

import math
import re
from collections.abc import Iterable
from typing import Any

from ported._base.errors import InputError
from ported._base.text import label_text
from ported.model.columns import Column
from ported.model.model import predicting_model
from ported.views import exporting

_HELP = """\
[label, probabilities] = {name}(X) predicts with a decision tree.

X has a row per observation. It is a matrix or a cell array with the {width} columns of the
training data in their order, or a table or a struct with the columns that the tree tests.
Give a categorical column's labels, not their positions. NaN, [] and unknown labels are missing.
Dates are datetime, datenum's numbers or text such as 2024-01-31 13:30. Times are duration,
seconds or text such as 13:30.
probabilities has a column per class, in the order of the third output, classes.

"""

_BODY = """\
  fitted = fitted_tree();
  values = column_values(X, fitted);
  nodes = fitted.nodes;
  keys = fitted.sides(:, 1) + size(nodes, 1) * fitted.sides(:, 2);
  ends = ones(size(values, 1), 1);
  walking = find(nodes(ends, 3));
  while ~isempty(walking)
    at = ends(walking);
    x = values(sub2ind(size(values), walking, nodes(at, 1)));
    side = 1 + (x > nodes(at, 2));
    by_levels = nodes(at, 4) > 0;
    side(by_levels | isnan(x)) = nodes(at(by_levels | isnan(x)), 5);
    if any(by_levels)
      [listed, place] = ismember(at + size(nodes, 1) * x, keys);
      side(by_levels & listed) = fitted.sides(place(by_levels & listed), 3);
    end
    if fitted.refuses_missing && any(side == 3)
      first = find(side == 3, 1);
      error('ported:input', 'row %d has a missing value in ''%s'', which its path tests', ...
            walking(first), fitted.names{nodes(at(first), 1)});
    end
    ends(walking) = at + (side == 1) + (side == 2) .* (nodes(at, 3) - at);
    walking = walking(side ~= 3 & nodes(ends(walking), 3) > 0);
  end
  classes = fitted.classes;
  choices = [fitted.no_class; classes];
  label = choices(nodes(ends, 6) + 1);
  probabilities = nodes(ends, 7:end);
end

function values = column_values(X, fitted)
  if isa(X, 'table')
    [given, count] = deal(X.Properties.VariableNames, size(X, 1));
  elseif isstruct(X) && isscalar(X) && ~isempty(fieldnames(X))
    given = fieldnames(X);
    count = numel(as_column(X.(given{1})));
  else
    [given, count] = deal({}, size(X, 1));
  end
  by_name = ~isempty(given) && ~fitted.by_position;
  width = numel(given) + isempty(given) * size(X, 2);
  if ndims(X) ~= 2 || (~by_name && width ~= numel(fitted.names))
    error('ported:input', 'X must have %d columns', numel(fitted.names));
  end
  values = zeros(count, numel(fitted.names));
  for k = 1:size(fitted.tested, 1)
    [j, levels, numbers, time_kind, zone] = fitted.tested{k, :};
    name = fitted.names{j};
    if isempty(given)
      column = X(:, j);
    elseif ~by_name
      column = X.(given{j});
    elseif any(strcmp(name, given))
      column = X.(name);
    else
      renamed = matlab.lang.makeValidName(fitted.names);  % As readtable does.
      if sum(strcmp(renamed{j}, renamed)) > 1 || ~any(strcmp(renamed{j}, given))
        error('ported:input', 'X has no column ''%s''', name);
      end
      column = X.(renamed{j});
    end
    column = as_column(column);
    if numel(column) ~= count
      error('ported:input', 'column ''%s'' must have %d values', name, count);
    end
    if isempty(time_kind)
      values(:, j) = encoded(column, name, levels, numbers);
    else
      values(:, j) = time_numbers(column, name, time_kind, zone);
    end
  end
end

function column = as_column(column)
  is_time = isa(column, 'datetime') || isa(column, 'duration');
  if ~(isnumeric(column) || islogical(column) || iscell(column) || is_time)
    column = cellstr(column);
  end
  column = column(:);
end

function x = encoded(column, name, levels, numbers)
  is_text = false(size(column));
  if iscell(column)
    is_number = cellfun(@isnumeric, column) | cellfun('islogical', column);
    is_text = ~is_number;
    is_number = is_number & ~cellfun('isempty', column);
    x = NaN(size(column));
    x(is_number) = cellfun(@double, column(is_number));
  else
    x = full(double(column));
  end
  if ~isreal(x) || (isempty(levels) && any(is_text))
    error('ported:input', 'column ''%s'' must hold real numbers', name);
  elseif ~isempty(levels)
    if all(isnan(numbers)) && ~all(isnan(x))
      error('ported:input', 'column ''%s'' must hold labels such as ''%s''', name, levels{1});
    end
    [~, x] = ismember(x, numbers);
    if any(is_text)
      [~, x(is_text)] = ismember(cellfun(@char, column(is_text), 'UniformOutput', false), levels);
    end
    x(x == 0) = NaN;
    x = x - 1;
  end
end

function x = time_numbers(column, name, time_kind, zone)
  is_clock = strcmp(time_kind, 'time');
  if iscell(column)
    x = cellfun(@(each) time_numbers_of(each, name, time_kind, zone), column);
    return
  elseif isa(column, 'duration') && is_clock
    x = seconds(column);
  elseif isnumeric(column) && is_clock
    x = double(column);
  elseif isa(column, 'datetime') && ~is_clock
    if isempty(zone) || isempty(column.TimeZone)
      column.TimeZone = zone;
    end
    x = posixtime(column);
  elseif isnumeric(column) && ~any(column < 5e5 | column > 4e6)
    x = round((double(column) - datenum(1970, 1, 1)) * 864e5) / 1000;
    if ~any(strcmp(zone, {'', 'UTC'}))
      x = posixtime(datetime(datevec(column), 'TimeZone', zone));
    end
  else
    error('ported:input', 'column ''%s'' must hold %ss', name, time_kind);
  end
  if strcmp(time_kind, 'date')
    x = floor(x / 86400);
  end
end

function x = time_numbers_of(value, name, time_kind, zone)
  if isempty(value)
    value = NaN;
  elseif ischar(value)
    parts = [str2double(regexp(value, '[\\d.]+', 'match')), 0, 0, 0];
    if strcmp(time_kind, 'time') && ~isempty(regexp(value, '^\\d+:\\d\\d(:[\\d.]+)?$', 'once'))
      value = parts(1:3) * [3600; 60; 1];
    elseif ~strcmp(time_kind, 'time') && ...
           ~isempty(regexp(value, '^\\d{4}-[01]\\d-[0-3]\\d([T ][\\d:.]+)?$', 'once'))
      value = datenum(parts(1:6));
    end
  end
  x = time_numbers(value, name, time_kind, zone);
end

function text = utf8(bytes)
  text = native2unicode(uint8(bytes), 'UTF-8');
end
"""

_OTHER_RESERVED = """break case catch cell classdef continue do global Inf otherwise parfor
persistent return spmd switch true try until"""


def matlab_function(model: Any, name: str = "predict_tree") -> str:
    """Return the text of the file NAME.m, a function that predicts as the tree does."""
    model = predicting_model(model)
    _check_name(name)
    is_numeric = exporting.are_doubles(model.classes)
    tested = (_tested(j, model.columns[j]) for j in model.tested_columns())
    nodes, sides = (
        _block("[]", exporting.written_rows(rows, _number), "zeros(0, 3)")
        for rows in (exporting.node_rows(model), exporting.side_rows(model))
    )
    classes = (
        _block("[]", map(_number, model.classes))
        if is_numeric
        else _block("{}", map(_text, model.classes))
    )
    usage = _HELP.format(name=name, width=len(model.columns)) + exporting.outline(model)
    return f"""\
function [label, probabilities, classes] = {name}(X)
{exporting.comment("%", usage)}

{_BODY}
function fitted = fitted_tree()
  fitted.by_position = {str(model.by_position).lower()};
  fitted.refuses_missing = {str(model.on_missing == "refused").lower()};
  fitted.no_class = {"NaN" if is_numeric else "{''}"};
  fitted.classes = {classes};
  fitted.names = {_block("{}", (_text(column.name) for column in model.columns))};
  % A row per tested column: its place, levels as text and as numbers, kind of time, and zone.
  fitted.tested = {_block("{}", tested, "cell(0, 5)")};
{exporting.comment("  %", exporting.NODE_LEGEND)}
  fitted.nodes = {nodes};
{exporting.comment("  %", exporting.SIDE_LEGEND)}
  fitted.sides = {sides};
end
"""


def _check_name(name: Any) -> None:
    if not (isinstance(name, str) and re.fullmatch(r"[A-Za-z]\w{0,62}", name, re.ASCII)):
        raise InputError(
            f"{name!r} cannot name a MATLAB function: use a letter, then letters, digits or _"
        )
    code = re.sub(r"'[^'\n]*'", "", _BODY) + _OTHER_RESERVED
    if name in re.findall(r"\w+", code):
        raise InputError(f"{name!r} cannot name the MATLAB function, which uses that word itself")


def _tested(place: int, column: Column) -> str:
    levels, time = column.levels or (), f"{_text(column.time or '')}, {_text(column.zone or '')}"
    texts, numbers = list(map(_text, levels)), [_number(_as_number(each)) for each in levels]
    return f"{place + 1}, {{{_wrapped(texts)}}}, [{_wrapped(numbers)}], {time}"


def _as_number(level: Any) -> float:
    """Return the number that finds this level: 2 finds "2" too, and true finds "TRUE"."""
    text = label_text(level).lower()
    try:
        number = float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return math.nan
    return number if text in ("true", "false", label_text(number)) else math.nan


def _wrapped(items: list[str]) -> str:
    return ", ...\n      ".join(", ".join(items[i : i + 8]) for i in range(0, len(items), 8))


def _block(brackets: str, rows: Iterable[str], if_empty: str = "") -> str:
    lines = "".join(f"    {row}\n" for row in rows)
    return f"{brackets[0]}\n{lines}  {brackets[1]}" if lines else if_empty


def _number(value: float) -> str:
    return label_text(float(value)).replace("inf", "Inf").replace("nan", "NaN")


def _text(label: Any) -> str:
    text = exporting.checked_text(label)
    if text.isascii() and text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return f"utf8({list(text.encode())})"
