function results = irootlab_estlog(entry, est, ds_test)
%IRootLab's side of the fixture call irootlab.estlog.
filled = built_object(entry);
filled = filled.allocate(numel(est));
for i = 1:numel(est)
    pars.est = data_set(est{i});
    pars.ds_test = data_set(ds_test{i});
    filled = filled.record(pars);
end
results = log_results(filled);
end
