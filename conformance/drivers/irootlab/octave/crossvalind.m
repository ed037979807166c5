function folds = crossvalind(~, n, k)
%CROSSVALIND Stands in for MATLAB's crossvalind('Kfold', n, k).
names = randperm(k);
folds = zeros(n, 1);
folds(randperm(n)) = names(ceil(k * (1:n) / n));
end
