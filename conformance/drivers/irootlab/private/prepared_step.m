function [step, apply] = prepared_step(entry, training)
% Return an entry's trained block, if it is one, and the function that applies it.
step = [];
switch entry.block
    case 'map_rows'
        apply = @(data) data.map_rows(entry.settings.idxs);
    case 'select_features'
        apply = @(data) data.select_features(entry.settings.idxs);
    case 'data_select_hierarchy'
        hierarchy = [];
        if isfield(entry, 'settings') && isfield(entry.settings, 'hierarchy')
            hierarchy = entry.settings.hierarchy;
        end
        apply = @(data) data_select_hierarchy(data, hierarchy);
    otherwise
        step = built_object(entry);
        step = step.boot();
        if ~isempty(training)
            step = step.train(training);
        end
        apply = @(data) step.use(data);
end
end
