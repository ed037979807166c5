function data = data_set(fields)
% Return a fixture's set as an irdata, or [] for none.
data = [];
if isstruct(fields)
    data = irdata();
    for name = fieldnames(fields)'
        value = fields.(name{1});
        if any(strcmp(name{1}, {'classes', 'groupcodes', 'obsnames'}))
            value = value(:);
        end
        if ~isempty(value)
            data.(name{1}) = value;
        end
    end
end
end
