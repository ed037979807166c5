function tools = ported_capture(file, what, varargin)
%PORTED_CAPTURE Write a call, or a trained tree, to a file for the Python package ported.
%   A call is run, and saved with its result. Check it with `ported verify FILE`:
%
%     ported_capture('aib.yaml', 'vl_aib', Pcx, 'ClusterNull')    % or vl_aibcut, vl_aibhist, ...
%     ported_capture('test.yaml', 'fsgt_infgain.test', X, classes)
%     ported_capture('fit.yaml', 'clssr_tree', tree, data)        % trains; then optional new data
%
%   A trained clssr_tree is saved as it is. Open it with `ported.load(FILE)`:
%
%     ported_capture('tree.json', tree)
%
%   With no arguments it returns the parts that `ported record` shares with it.
mlock();  % An original may `clear all`.
if nargin == 0
    tools = struct('observe', @observe, 'attempt', @attempt, 'save', @save_document, ...
                   'provenance', @provenance, 'encode', @encode, 'write', @write_text, ...
                   'as_list', @as_list);
elseif ischar(what) || isa(what, 'string')
    what = char(what);
    [args, written] = named_arguments(what, cellfun(@unquoted, varargin, 'UniformOutput', false));
    entry = attempt(@() observe(what, args));
    if isfield(entry, 'unusable')
        error('ported:unusable', '%s', entry.unusable);
    end
    entry.name = what;
    entry.call = what;
    entry.args = written;
    save_document(file, struct('version', int8(1), 'source', provenance(what), 'cases', {{entry}}));
elseif isa(what, 'clssr_tree') && ~isempty(what.nodes)
    save_document(file, trained_tree(what));
else
    error('ported:unusable', 'Give the name of a call, or a trained clssr_tree.');
end
end

% ---- A user's arguments, under the names that fixtures give them ----

function value = unquoted(value)
% In MATLAB, "text" is a string, which the originals do not take.
if isa(value, 'string')
    value = char(value);
end
end

function [args, written] = named_arguments(call, given)
switch call
    case 'vl_aib'
        names = {'Pcx'};
    case 'vl_aibcut'
        names = {'parents', 'n'};
    case {'vl_aibcutpush', 'vl_aibcuthist'}
        names = {'map', 'x'};
    case 'vl_aibhist'
        names = {'parents', 'data'};
    case {'fsgt_maxentr.test', 'fsgt_infgain.test', 'fsgt_fisher.test'}
        names = {'X', 'classes'};
    case 'clssr_tree'
        names = {'tree', 'data'};
    otherwise
        error('ported:unusable', 'Unknown call %s; see help ported_capture.', call);
end
count = numel(names);
if numel(given) < count
    error('ported:unusable', '%s needs %s.', call, strjoin(names, ' and '));
elseif strcmp(call, 'clssr_tree')
    args = tree_settings(given{1});
    args.X = given{2}.X;
    args.classes = given{2}.classes;
    args.classlabels = given{2}.classlabels;
    if numel(given) > count
        args.use_X = given{3}.X;
    end
else
    args = cell2struct(given(1:count), names, 2);
    if numel(given) > count
        args.options = given(count + 1:end);
    end
end
written = args;
for name = fieldnames(args)'
    value = args.(name{1});
    if any(strcmp(name{1}, {'Pcx', 'X', 'use_X'}))
        written.(name{1}) = as_rows(value + 0);
    elseif any(strcmp(name{1}, {'parents', 'map', 'classes', 'data'}))
        written.(name{1}) = as_list(value + 0);  % Logicals as numbers.
    end
    if any(strcmp(name{1}, {'Pcx', 'X', 'data'})) && ~isa(value, 'double')
        written.dtype = class(value);
    end
end
end

function settings = tree_settings(tree)
settings = struct('fsgt', class(tree.fsgt), 'pruningtype', tree.pruningtype, ...
                  'no_levels_max', tree.no_levels_max, 'chi2threshold', tree.chi2threshold);
end

function document = trained_tree(tree)
nodes = node_list(tree);
for i = 1:numel(nodes)
    nodes{i}.threshold = exact_text(nodes{i}.threshold);
end
settings = tree_settings(tree);
for name = {'pruningtype', 'no_levels_max', 'chi2threshold'}
    settings.(name{1}) = exact_text(settings.(name{1}));
end
document = struct('format', 'ported captured tree', 'version', int8(1), 'kind', 'clssr_tree', ...
                  'source', provenance('clssr_tree'), 'settings', settings, ...
                  'classes', {tree.classlabels}, 'column_count', int64(tree.nf), 'nodes', {nodes});
end

function text = exact_text(number)
% As text, because JSON has no infinity.
text = sprintf('%.17g', double(number));
end

% ---- Running the originals ----

function entry = attempt(run)
% An error in the original is its answer. A function that is absent is not.
try
    entry = struct('expect', run());
catch failure
    absent = ~isempty(regexp(failure.identifier, 'undefined-function|UndefinedFunction$', 'once'));
    % IRootLab refuses through MException, which Octave lacks.
    absent = absent && isempty(strfind(failure.message, 'MException'));
    if absent || strcmp(failure.identifier, 'ported:unusable')
        entry = struct('unusable', failure.message);
    else
        entry = struct('raises', failure.message);
    end
end
end

function results = observe(call, args)
options = vlfeat_options(args);
switch call
    case 'vl_aib'
        [parents, cost] = vl_aib(typed(args.Pcx, args), options{:});
        results = struct('parents', whole_list(parents), 'cost', as_list(cost));
    case 'vl_aibcut'
        [cut, map, short] = vl_aibcut(args.parents, args.n);
        results = struct('cut', whole_list(cut), 'map', whole_list(map), 'short', whole_list(short));
    case 'vl_aibcutpush'
        results = struct('y', int64(reshape(vl_aibcutpush(args.map, args.x), size(args.x))));
    case 'vl_aibcuthist'
        results = struct('hist', whole_list(vl_aibcuthist(args.map, args.x, options{:})));
    case 'vl_aibhist'
        h = vl_aibhist(uint32(args.parents), typed(args.data, args), options{:});
        results = struct('h', whole_list(h));
    case 'clssr_tree'
        results = observe_tree(args);
    otherwise
        chosen = criterion(strtok(call, '.'));
        [grades, idx, threshold] = chosen.test(typed(args.X, args), args.classes(:));
        if ~isa(chosen, 'fsgt_maxentr')
            grades = as_list(grades);
        end
        results = struct('grades', grades, 'idx', int64(idx), 'threshold', double(threshold));
end
end

function options = vlfeat_options(args)
options = {};
if isfield(args, 'options') && iscell(args.options)
    options = args.options;
end
if isfield(args, 'keywords') && isstruct(args.keywords)
    for name = fieldnames(args.keywords)'
        value = args.keywords.(name{1});
        if ischar(value)
            options = [options, name, {value}];
        elseif value
            options = [options, {strrep(name{1}, '_', '')}];
        end
    end
end
end

function value = typed(value, args)
if isfield(args, 'dtype')
    type = regexprep(args.dtype, {'float32', 'float64', 'bool'}, {'single', 'double', 'logical'});
    value = cast(value, type);
end
end

function chosen = criterion(name)
% The name may come from a file, so it must not be able to call just any function.
if ~ischar(name) || isempty(regexp(name, '^fsgt_\w+$', 'once'))
    error('ported:unusable', 'fsgt must name a class of IRootLab, such as fsgt_infgain');
end
chosen = feval(name);
end

function results = observe_tree(args)
tree = clssr_tree();
if isfield(args, 'fsgt')
    tree.fsgt = criterion(args.fsgt);
end
for name = {'pruningtype', 'no_levels_max', 'chi2threshold'}
    if isfield(args, name{1})
        tree.(name{1}) = args.(name{1});
    end
end
tree = tree.boot();
tree = tree.train(data_set(args, ''));
results = struct('nodes', {node_list(tree)});
if isfield(args, 'use_X')
    estimate = tree.use(data_set(args, 'use_'));
    results.use = as_rows(estimate.X);
end
if ~isfield(args, 'describe') || args.describe
    results.description = char(tree.get_treedescription());
end
end

function data = data_set(args, prefix)
data = irdata();
data.X = typed(args.([prefix, 'X']), args);
if isfield(args, [prefix, 'classes'])
    classes = args.([prefix, 'classes']);
    data.classes = classes(:);
end
if isfield(args, [prefix, 'classlabels'])
    labels = args.([prefix, 'classlabels']);
    if isnumeric(labels)
        labels = num2cell(labels);
    elseif ischar(labels)
        labels = {labels};
    end
    data.classlabels = cellfun(@num2str, labels, 'UniformOutput', false);
end
end

function nodes = node_list(tree)
nodes = num2cell(tree.nodes);
for i = 1:numel(nodes)
    node = nodes{i};
    nodes{i} = struct('feaidx', place(node.feaidx), 'threshold', double(node.threshold), ...
                      'flag_leaf', int8(node.flag_leaf), 'idx_left', place(node.idx_left), ...
                      'idx_right', place(node.idx_right), 'probs', as_list(node.probs), ...
                      'occur0', whole_list(node.occur0));
end
end

function value = place(index)
value = int64(index);
if isempty(index)
    value = @() 'null';
end
end

function source = provenance(call, package)
source = struct('system', call, 'version', 'unknown', 'runtime', ['MATLAB ', version()], ...
                'platform', computer(), 'date', datestr(now(), 'yyyy-mm-dd'));
if in_octave()
    source.runtime = ['GNU Octave ', version()];
end
if strncmp(call, 'vl_', 3)
    source.system = 'VLFeat';
    source.version = version_from('vl_version');
elseif (nargin > 1 && strcmp(package, 'IRootLab')) || ...
       ~isempty(regexp(call, '^(clssr_tree|fsgt_(maxentr|infgain|fisher)(\.test)?)$', 'once'))
    source.system = 'IRootLab';
    source.version = version_from('irootlab_version');
end
end

function text = version_from(name)
text = 'unknown';
if exist(name, 'file')
    text = strtrim(feval(name));
end
end

function yes = in_octave()
yes = exist('OCTAVE_VERSION', 'builtin') ~= 0;
end

% ---- Writing. The text is JSON, but for YAML's .nan and .inf. ----
% A function handle stands for text that is already written.

function save_document(file, document)
write_text(file, encode(document), 'w');
end

function write_text(file, text, mode)
file = char(file);
text = [text, char(10)];
if ~in_octave()
    text = unicode2native(text, 'UTF-8');
end
[stream, message] = fopen(file, mode);
if stream < 0
    error('ported:unusable', 'Cannot write %s: %s', file, message);
end
count = fwrite(stream, text, 'uint8');
if fclose(stream) ~= 0 || count ~= numel(text)
    error('ported:unusable', 'Cannot write all of %s.', file);
end
end

function text = encode(value)
if isa(value, 'function_handle')
    text = value();
elseif isa(value, 'string') && isscalar(value)
    text = quoted(char(value));
elseif isa(value, 'string')
    text = encode(cellstr(value));
elseif ischar(value) && size(value, 1) > 1
    text = encode(num2cell(value, 2));
elseif ischar(value)
    text = quoted(value(:)');
elseif iscell(value)
    text = ['[', strjoin(cellfun(@encode, value(:)', 'UniformOutput', false), ', '), ']'];
elseif isstruct(value) && isscalar(value)
    entry = @(key) [encode(key), ': ', encode(value.(key))];
    entries = cellfun(entry, fieldnames(value)', 'UniformOutput', false);
    text = ['{', strjoin(entries, ', '), '}'];
elseif isstruct(value)
    text = encode(num2cell(value));
elseif isscalar(value)
    text = numbers(value);
elseif isvector(value) || isempty(value)
    text = encode(as_list(value));
else
    text = encode(as_rows(value));
end
end

function text = quoted(text)
text = strrep(strrep(text, '\', '\\'), '"', '\"');
codes = double(text);
special = unique(codes(codes < 32));
if any(codes > 126)
    special = [special(:)', 127:159, 8232, 8233, 65534, 65535];
end
% By position, since MATLAB's `for` runs once over an empty column.
for i = 1:numel(special)
    character = native2unicode(uint8([fix(special(i) / 256), mod(special(i), 256)]), 'UTF-16BE');
    text = strrep(text, character, sprintf('\\u%04x', special(i)));
end
text = ['"', text, '"'];
end

function text = numbers(values)
% Seventeen digits identify a double. A whole one keeps its point, so that -0.0 keeps its sign.
if ~(isnumeric(values) || islogical(values)) || ~isreal(values)
    error('ported:unusable', 'A %s value that is not real cannot be written.', class(values));
end
text = '';
if ~isempty(values)
    if isfloat(values)
        text = sprintf(' %.17g,', double(full(values)));
        text = regexprep(text, {'( -?\d+),', '-?NaN|NA', 'Inf'}, {'$1.0,', '.nan', '.inf'});
    elseif islogical(values)
        text = strrep(strrep(sprintf(' %d,', full(values)), '1', 'true'), '0', 'false');
    elseif isa(values, 'uint64')
        text = sprintf(' %u,', values);
    else
        text = sprintf(' %d,', values);
    end
    text = text(2:end - 1);
end
end

function written = as_list(values)
text = ['[', numbers(values(:)), ']'];
written = @() text;
end

function written = whole_list(values)
written = as_list(int64(values));
end

function written = as_rows(matrix)
shape = size(matrix);
rows = num2cell(reshape(full(matrix), shape(1), prod(shape(2:end))), 2);
nested = @as_list;
if numel(shape) > 2
    nested = @(row) as_rows(reshape(row, shape(2:end)));
end
text = encode(cellfun(nested, rows, 'UniformOutput', false));
written = @() text;
end
