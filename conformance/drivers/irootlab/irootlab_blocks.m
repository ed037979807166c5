function results = irootlab_blocks(blocks, use, train)
%IRootLab's side of the fixture call irootlab.blocks.
supply_stand_ins();
data = data_set(use);
training = data_set(train);
for i = 1:numel(blocks)
    [step, apply] = prepared_step(blocks{i}, training);
    data = apply(data);
    if ~isempty(training) && i < numel(blocks)
        training = apply(training);
    end
end
results = set_fields(data);
% A classifier's output has only the fields that describe its rows and labels.
if any(cellfun(@has_classifier, blocks))
    results = rmfield(results, {'fea_x', 'obsnames'});
end
if isa(step, 'fcon_pca')
    results.L = as_rows(step.L);
end
if isa(step, 'pre_std') || isa(step, 'pre_meanc')
    results.means = num2cell(step.means);
end
if isa(step, 'pre_std')
    results.stds = num2cell(step.stds);
end
if isa(step, 'aggr_bag')
    results.members = arrayfun(@(each) each.block.classlabels, step.blocks, 'UniformOutput', false);
end
end

function yes = has_classifier(entry)
yes = ~isempty(regexp(entry.block, '^(clssr|aggr)_', 'once'));
if isfield(entry, 'settings') && isfield(entry.settings, 'blocks') && iscell(entry.settings.blocks)
    yes = any(cellfun(@has_classifier, entry.settings.blocks));
end
end
