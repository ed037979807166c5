function value = built_object(value)
% Build {block, settings}, and the objects among its settings.
if iscell(value)
    value = cellfun(@built_object, value, 'UniformOutput', false);
elseif isstruct(value)
    entry = value;
    % The name comes from a file, so it must not be able to call just any function.
    families = 'aggr|block|cascade|clssr|esag|estlog|fcon|fsgt|grag|pre|sgs';
    if isempty(regexp(entry.block, ['^(decider|fsel|rater|(', families, ')_\w+)$'], 'once'))
        error('ported:unusable', '%s is no class of IRootLab', entry.block);
    end
    value = feval(strrep(entry.block, 'fcon_pca', 'signed_pca'));
    if isfield(entry, 'settings') && isstruct(entry.settings)
        for name = fieldnames(entry.settings)'
            value.(name{1}) = built_object(entry.settings.(name{1}));
        end
    end
end
end
