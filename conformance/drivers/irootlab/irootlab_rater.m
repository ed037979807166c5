function results = irootlab_rater(entry, data, test, prepare)
%IRootLab's side of the fixture call irootlab.rater.
supply_stand_ins();
data = data_set(data);
test = data_set(test);
for i = 1:numel(prepare)
    [~, apply] = prepared_step(prepare{i}, []);
    data = apply(data);
    if ~isempty(test)
        test = apply(test);
    end
end
if ~isempty(test)
    data(2) = test;
end
judge = built_object(entry);
results = log_results(judge.use(data));
end
