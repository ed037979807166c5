function [smoothing, derivatives] = sgolay(degree, width)
%SGOLAY Stands in for MATLAB's: least-squares polynomials over a frame of odd width.
if mod(width, 2) ~= 1 || degree >= width
    error('sgolay needs an odd frame that is longer than the degree');
end
powers = ((1 - width) / 2:(width - 1) / 2)' .^ (0:degree);
derivatives = (powers \ eye(width))';
smoothing = powers * derivatives';
end
