function ported_driver()
%PORTED_DRIVER Answer the requests in the current folder, for `ported record`.
%   ported/verify/interpreters.py describes the files.
folder = pwd();
warning('off', 'all');
addpath(folder);  % An original may change folder.
tools = ported_capture();
tools.typed = ported_record();
setup = read_request(folder, 0);
sources = {};
for original = setup.originals
    try
        assert(is_found(original{1}), '%s was not found', original{1}.name);
    catch failure  % Octave parses a file as soon as it finds it.
        reply(tools, folder, 0, struct('missing', original{1}.name, 'cause', failure.message));
        return
    end
    sources{end + 1} = tools.provenance(original{1}.name, original{1}.package);
end
reply(tools, folder, 0, struct('sources', {sources}));
for number = setup.first:setup.last
    reply(tools, folder, number, tools.attempt(@() results_of(tools, read_request(folder, number))));
end
end

function found = is_found(original)
place = original.toolbox;
if ~isempty(place)
    setup = fullfile(place, 'toolbox', 'vl_setup.m');
    if exist(setup, 'file')
        run(setup);
    elseif exist(fullfile(place, 'classes'), 'dir')
        % Not IRootLab's third-party folders: they hide a function that Octave's std needs.
        addpath(genpath(fullfile(place, 'classes')), genpath(fullfile(place, 'misc')));
    else
        addpath(genpath(place));
    end
end
if ~isempty(original.folder)
    place = original.folder;
    addpath(place);
end
% Where a place was given, a copy from anywhere else will not do.
home = which(strtok(original.name, '.'));
found = ~isempty(home) && (isempty(place) || strncmp(home, place, numel(place)));
end

function results = results_of(tools, request)
if request.built_in
    results = tools.observe(request.name, request.args);
    return
elseif isfield(request, 'values')
    results = function_results(tools.typed, request);
    return
end
given = struct2cell(request.args);
if isempty(request.outputs)
    results = feval(outside(request.name), given{:});
else
    values = cell(size(request.outputs));
    [values{:}] = feval(outside(request.name), given{:});
    results = cell2struct(values, request.outputs, 2);
end
if request.typed && isstruct(results) && isscalar(results)
    results = tools.typed.fields(results, '');
end
end

function results = function_results(typed, request)
% Runs the user's one function. Its own names for the arguments come before the port's order.
persistent inputs declared
if ~iscell(inputs)
    [inputs, declared] = typed.signature(request.name);
end
outputs = declared;
given = request.values;
[known, position] = ismember(request.keys, inputs);
if ~isempty(given) && all(known) && max(position) == numel(given)
    given(position) = given;
elseif ~isempty(given) && (all(known) || ~request.in_order)
    error('ported:unusable', ['MATLAB takes arguments by position, and the names %s leave ', ...
          'a gap; write `args` as a list'], strjoin(request.keys, ', '));
end
if ~isempty(request.outputs)
    outputs = request.outputs;
elseif numel(outputs) < 2
    outputs = {'value'};
end
values = cell(size(outputs));
try
    [values{:}] = feval(outside(request.name), given{:});
catch failure
    % These would pass for the function's refusal of its input.
    if ~isempty(regexp(failure.identifier, '^MATLAB:(TooMany|maxlhs|m_|scriptNot)', 'once')) || ...
            ~isempty(regexp(failure.message, '^parse error|called with too many|in return list|call to script', 'once'))
        error('ported:unusable', '%s', failure.message);
    end
    rethrow(failure);
end
results = typed.results(values, outputs, numel(outputs) == 1);
end

function handle = outside(name)
% By its name alone, an original called `decode` would be this file's.
handle = evalin('base', ['@', name]);
end

function reply(tools, folder, number, document)
stem = fullfile(folder, sprintf('%d', number));
try
    tools.save([stem, '.answer'], document);
catch failure
    tools.save([stem, '.answer'], struct('unusable', failure.message));
end
fclose(fopen([stem, '.done'], 'w'));
end

function request = read_request(folder, number)
stream = fopen(fullfile(folder, sprintf('%d.request', number)), 'r', 'ieee-le');
words = fread(stream, Inf, 'double')';
fclose(stream);
request = decode(words, 1);
end

function [value, at] = decode(words, at)
kind = char(words(at));
count = words(at + 1);
columns = words(at + 2);
at = at + 3;
if kind == 'v'
    [about, at] = decode(words, at);
    children = cell(1, count);
    for i = 1:count
        [children{i}, at] = decode(words, at);
    end
    value = built(about, children);
    return
elseif any(kind == 'lm')
    value = cell(1, count);
    for i = 1:count
        [value{i}, at] = decode(words, at);
    end
    if kind == 'm'
        pairs = value;
        value = struct();
        for i = 1:2:count
            value.(pairs{i}) = pairs{i + 1};
        end
    end
    return
end
value = words(at:at + count - 1);
at = at + count;
if kind == 't' && exist('OCTAVE_VERSION', 'builtin')
    value = char(value);
elseif kind == 't'
    value = native2unicode(uint8(value), 'UTF-8');
elseif kind == 'b'
    value = logical(value);
elseif kind == '0'
    value = [];
end
if columns > 0
    value = reshape(value, columns, [])';
end
end

function value = built(about, children)
% A typed value, from its description and its children.
type = about.type;
if any(strcmp(type, {'struct', 'table'}))
    value = struct();
    for i = 1:numel(children)
        if strcmp(type, 'table')
            children{i} = children{i}(:);
        end
        value.(about.keys{i}) = children{i};
    end
    if strcmp(type, 'table') && exist('struct2table')  % Octave has no tables.
        value = struct2table(value);
    end
    return
end
shape = about.shape;
if numel(shape) == 1 && about.column
    shape = [shape, 1];
elseif isequal(shape, 0)
    shape = [0, 0];
elseif numel(shape) < 2
    shape = [1, prod(shape)];
end
if isfield(about, 'numbers')
    missing = isnan(about.numbers);
    about.numbers(missing) = NaN;
    if any(missing) && ~any(strcmp(type, {'double', 'single', 'complex'}))
        error('ported:unusable', 'an argument holds a missing %s, which MATLAB cannot', type);
    end
end
switch type
    case 'list'
        value = children;
    case 'structs'
        value = [struct([]), children{:}];
    case {'text', 'char', 'factor', 'ordered'}
        value = children(about.numbers);
        if isempty(about.shape) || strcmp(type, 'char')
            value = char(value);
            return
        elseif ~strcmp(type, 'text') && exist('categorical')
            value = categorical(value, children, 'Ordinal', strcmp(type, 'ordered'));
        end
    case {'date', 'time'}
        error('ported:unusable', 'an argument holds a %s, which cannot cross to MATLAB', type);
    case 'complex'
        value = complex(reshape(about.numbers, shape), reshape(about.imaginary, shape));
        return
    case {'int64', 'uint64'}
        value = typecast(uint32(about.halves), type);
    otherwise
        value = cast(about.numbers, type);
end
value = reshape(value, shape);
end
