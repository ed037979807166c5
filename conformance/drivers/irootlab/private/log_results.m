function results = log_results(filled)
% Return what fixtures expect of an estlog_classxclass.
results.testlabels = filled.testlabels;
results.estlabels = filled.estlabels;
slot = @(t) as_rows(int64(filled.hits(:, :, t)));
results.hits = arrayfun(slot, 1:size(filled.hits, 3), 'UniformOutput', false);
results.sum = as_rows(int64(filled.get_C([], 0, 1, 0)));
results.shares = as_rows(filled.get_C([], 0, 2, 0));
results.mean = as_rows(filled.get_C([], 1, 3, 1));
results.mean_of_all = as_rows(filled.get_C([], 1, 3, 0));
results.std = as_rows(filled.get_C([], 1, 4, 1));
results.rate = filled.get_rate();
% Octave cannot run get_rates for one label.
if ~filled.ratemode || ~exist('OCTAVE_VERSION', 'builtin')
    results.rates = num2cell(filled.get_rates());
end
end
