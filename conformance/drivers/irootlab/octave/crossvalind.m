function folds = crossvalind(~, count, fold_count)
%CROSSVALIND Stands in for MATLAB's: shuffled units are cut into near-equal runs, a run per fold.
names = randperm(fold_count);
units = randperm(count);
ends = floor((0:fold_count) * count / fold_count);
folds = zeros(count, 1);
for run = 1:fold_count
    folds(units(ends(run) + 1:ends(run + 1))) = names(run);
end
end
