function ported_driver()
%PORTED_DRIVER Answer the requests in the current folder, for `ported record`.
%   ported/verify/interpreters.py describes the files.
folder = pwd();
warning('off', 'all');
tools = ported_capture();
setup = read_request(folder, 0);
sources = {};
for original = setup.originals
    if ~is_found(original{1})
        reply(tools, folder, 0, struct('missing', original{1}.name));
        return
    end
    sources{end + 1} = tools.provenance(original{1}.name);
end
reply(tools, folder, 0, struct('sources', {sources}));
for number = setup.first:setup.last
    request = read_request(folder, number);
    reply(tools, folder, number, tools.attempt(@() results_of(tools, request)));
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
end
given = struct2cell(request.args);
if isempty(request.outputs)
    results = feval(request.name, given{:});
else
    values = cell(size(request.outputs));
    [values{:}] = feval(request.name, given{:});
    results = cell2struct(values, request.outputs, 2);
end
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
if any(kind == 'lm')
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
