function fields = set_fields(data)
% Return an irdata as fixtures write it. A function handle is text that is written as it is.
fields.X = as_rows(data.X);
for name = {'classes', 'classlabels', 'groupcodes', 'fea_x', 'obsnames'}
    value = data.(name{1});
    if isempty(value)
        value = @() 'null';
    elseif strcmp(name{1}, 'classes')
        value = num2cell(int64(value));
    elseif isnumeric(value)
        value = num2cell(value);
    else
        value = cellfun(@char, value, 'UniformOutput', false);
    end
    fields.(name{1}) = value;
end
end
