classdef signed_pca < fcon_pca
    %SIGNED_PCA IRootLab's PCA with ported's signs, since eig promises none.
    methods (Access = protected)
        function o = do_train(o, data)
            o = do_train@fcon_pca(o, data);
            for j = 1:size(o.L, 2)
                sizes = abs(o.L(:, j));
                o.L(:, j) = o.L(:, j) * sign(o.L(find(sizes >= (1 - 1e-6) * max(sizes), 1), j));
            end
        end
    end
end
