function wrapped = ported_record(original, file, limit)
%PORTED_RECORD Record the calls that a script makes to any function, for the Python package ported.
%   Needs ported_capture.m on the path.
%
%     smooth = ported_record(@smooth, 'smooth.yaml', 100);
%
%   `smooth` then works as before, and adds each call to the file until that holds 100 calls.
%   Check a port with `ported compare MODULE:FUNCTION --cases smooth.yaml`.
%
%   With no arguments it returns the parts that `ported compare` shares with it.
mlock();  % An original may `clear all`.
if nargin == 0
    wrapped = struct('fields', @fields, 'results', @results, 'signature', @signature);
    return
elseif nargin < 2 || ~isa(original, 'function_handle')
    error('ported:unusable', 'Give a function and a file: ported_record(@smooth, ''smooth.yaml'')');
elseif nargin < 3
    limit = 100;
end
name = func2str(original);
[~, outputs] = signature(name);
recording = struct('name', name, 'file', begin(char(file), name), 'limit', limit, 'outputs', {outputs});
wrapped = @(varargin) call(original, recording, varargin);
end

% ---- Recording ----

function file = begin(file, name)
% Returns the file's full path, since the script may change folder.
tools = ported_capture();
heading = sprintf('# Calls of %s, from ported_record', name);
if ~isfile(file)
    source = tools.encode(tools.provenance(name));
    tools.write(file, sprintf('%s\nversion: 2\nlanguage: matlab\nsource: %s\ncases:', heading, source), 'w');
end
found = dir(file);
file = fullfile(found.folder, found.name);
text = fileread(file);
if ~strncmp(text, heading, numel(heading))
    error('ported:unusable', '%s is no recording of %s.', file, name);
end
held(file, numel(strfind(text, sprintf('\n- '))));
end

function count = held(file, count)
% Gets or sets the calls that a file holds. A containers.Map would not outlive `clear all`.
persistent files counts
if ~any(strcmp(files, file))
    files{end + 1} = file;
end
if nargin > 1
    counts(strcmp(files, file)) = count;
end
count = counts(strcmp(files, file));
end

function varargout = call(original, recording, given)
varargout = cell(1, nargout);
try
    [varargout{:}] = original(given{:});
catch failure
    add(recording, given, 'raises', @() failure.message);
    rethrow(failure);
end
if ~isempty(varargout)
    count = numel(varargout);
    names = [recording.outputs, arrayfun(@(i) sprintf('output%d', i), ...
             numel(recording.outputs) + 1:count, 'UniformOutput', false)];
    add(recording, given, 'expect', @() results(varargout, names(1:count), numel(names) < 2));
end
end

function add(recording, given, key, ending)
% Whatever goes wrong here, the script goes on.
try
    count = held(recording.file);
    if count < recording.limit
        tools = ported_capture();
        for i = 1:numel(given)
            given{i} = typed(given{i}, sprintf('argument %d', i), true);
        end
        tools.write(recording.file, ['- ', tools.encode(struct('args', {given}, key, {ending()}))], 'a');
        held(recording.file, count + 1);
    end
catch failure
    warning('ported:unusable', 'A call of %s is left out: %s', recording.name, failure.message);
end
end

function [inputs, outputs] = signature(name)
% The names on the first line of a function's file, if it has one.
inputs = {};
outputs = {};
file = '';
if ~any(name == '@')
    file = which(name);
end
if isempty(regexp(file, '\.m$', 'once')) || ~isfile(file)
    return
end
code = fileread(file);
code(code > 127) = ' ';  % Comments come in any encoding.
code = regexprep(code, {'(?m)^\s*%\{\s*$[\s\S]*?^\s*%\}\s*$', '\.\.\.[^\n]*\n', '[%#][^\n]*'}, {'', ' ', ''});
line = regexp(code, '(?m)^\s*function\W[^\n;)]*', 'match', 'once');
line = regexprep(line, '^\s*function', '');
names = @(pattern) regexp(regexp(line, pattern, 'match', 'once'), '[A-Za-z]\w*|~', 'match');
inputs = names('\(.*');
outputs = names('^[^(=]*=');
outputs = outputs(~strcmp(outputs, 'varargout'));
end

% ---- Values as version 2 fixtures write them. A function handle is text that is written. ----

function expect = results(values, names, is_only)
% What a case expects. The fields of a function's only result are several results.
value = values{1};
if ~is_only
    expect = fields(cell2struct(values(:), names(:), 1), '');
elseif isstruct(value) && isscalar(value) && ~isempty(fieldnames(value)) && ...
        ~any(isfield(value, {'raises', 'crashes'}))
    expect = fields(value, '');
else
    expect = struct('value', {typed(value, 'the result', false)});
end
end

function record = fields(record, place, is_argument)
names = fieldnames(record);
for i = 1:numel(names)
    where = regexprep([place, '.', names{i}], '^\.', '');
    record.(names{i}) = typed(record.(names{i}), where, nargin > 2 && is_argument);
end
end

function written = tagged(type, content, varargin)
tools = ported_capture();
text = tools.encode(cell2struct([{content}, varargin(2:2:end)], [{'tag'}, varargin(1:2:end)], 2));
text = ['{"$', type, text(6:end)];
written = @() text;
end

function written = typed(value, place, is_argument)
if isa(value, 'string') && ~any(ismissing(value(:)))
    if isscalar(value)
        value = char(value);
    else
        value = cellstr(value);
    end
end
if ischar(value) && ismatrix(value)
    written = checked_text(value, place);
    if size(value, 1) > 1
        written = tagged('char', value);
    end
elseif isstruct(value) && isscalar(value)
    written = fields(value, place, is_argument);
    if any(isfield(value, {'dataset', 'file', 'columns'}))  % It would be taken for a reference.
        written = tagged('struct', written);
    end
elseif isa(value, 'table')
    written = tagged('table', structfun(@(column) typed_array(column', place, is_argument, true), ...
                                        table2struct(value, 'ToScalar', true), 'UniformOutput', false));
elseif isnumeric(value) || islogical(value) || iscell(value) || isstruct(value) || isa(value, 'categorical')
    if iscolumn(value) && numel(value) > 1
        written = tagged('column', typed_array(value.', place, is_argument, true));
    else
        written = typed_array(value, place, is_argument, false);
    end
else
    error('ported:unusable', '%s is a MATLAB %s, which cannot cross', place, class(value));
end
end

function text = checked_text(text, place)
try
    regexp(reshape(text', 1, []), '', 'once');
catch
    error('ported:unusable', '%s is text that is not UTF-8, which cannot cross', place);
end
end

function written = typed_array(value, place, is_argument, is_vector)
tools = ported_capture();
shape = {};
if ~isrow(value) || isempty(value)
    shape = {'shape', tools.as_list(int64(size(value)))};
end
if isa(value, 'string')
    value = cellstr(value);
end
by_rows = @(array) reshape(permute(array, ndims(array):-1:1), 1, []);
if isa(value, 'categorical')
    labels = cellstr(by_rows(value));
    labels(isundefined(by_rows(value))) = {@() 'null'};
    types = {'factor', 'ordered'};
    written = tagged(types{1 + isordinal(value)}, labels, 'levels', categories(value));
elseif iscell(value) || isstruct(value)
    type = 'list';
    if isstruct(value)
        type = 'structs';
        value = num2cell(value);
    elseif iscellstr(value) && ~isempty(value) && all(cellfun('size', value(:), 1) < 2)
        type = 'text';
    end
    items = by_rows(value);
    for i = 1:numel(items)
        items{i} = typed(items{i}, sprintf('%s{%d}', place, i), is_argument);
    end
    written = items;
    if ~strcmp(type, 'text') || ~isempty(shape)
        written = tagged(type, items, shape{:});
    end
elseif ~isnumeric(value) && ~islogical(value)
    error('ported:unusable', '%s holds a MATLAB %s, which cannot cross', place, class(value));
else
    nested = @(numbers) numbers;
    if isempty(value) || (is_vector && isrow(value))
        nested = tools.as_list;
    end
    shape = shape(1:2 * isempty(value));
    if ~isreal(value)
        written = tagged('complex', nested(real(value)), 'imaginary', nested(imag(value)), shape{:});
    elseif isempty(value) || isa(value, 'single') || (isinteger(value) && is_argument)
        written = tagged(class(value), nested(value), shape{:});
    elseif is_argument && ~is_vector && isscalar(value) && isfloat(value) && ...
            1 / value ~= -Inf && abs(value) < 2^31 && value == fix(value)
        written = int32(full(value));  % A port counts with an int, which here stands for a double.
    else
        written = nested(value);
    end
end
end
