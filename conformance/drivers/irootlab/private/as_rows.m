function rows = as_rows(matrix)
% Return a matrix as a list of rows, even if it has only one row or column.
rows = matrix;
if min(size(matrix)) < 2
    rows = arrayfun(@(i) num2cell(matrix(i, :)), 1:size(matrix, 1), 'UniformOutput', false);
end
end
