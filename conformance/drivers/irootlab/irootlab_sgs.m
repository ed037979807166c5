function results = irootlab_sgs(entry, fields, parts)
%IRootLab's side of the fixture call irootlab.sgs.
supply_stand_ins();
data = data_set(fields);
generator = built_object(entry);
obsidxs = generator.get_obsidxs(data);
results.obsidxs = by_repetition(obsidxs, @(rows) num2cell(int64(rows)));
if parts
    results.parts = by_repetition(num2cell(data.split_map(obsidxs)), @classes_of);
end
end

function lists = by_repetition(table, convert)
lists = num2cell(cellfun(convert, table, 'UniformOutput', false), 2);
end

function fields = classes_of(part)
fields = rmfield(set_fields(part), {'X', 'groupcodes', 'fea_x', 'obsnames'});
end
