function order = randperm(n)
%RANDPERM Stands in for MATLAB's: the order of the next n uniform numbers.
[~, order] = sort(rand(1, n));
end
