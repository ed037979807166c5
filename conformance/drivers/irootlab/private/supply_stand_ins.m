function supply_stand_ins()
% Octave lacks four functions that IRootLab calls. MATLAB uses its own.
if exist('OCTAVE_VERSION', 'builtin') && ~exist('RandStream', 'file')
    addpath(fullfile(fileparts(fileparts(mfilename('fullpath'))), 'octave'));
end
end
