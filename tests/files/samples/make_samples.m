% Writes the Octave samples into the current folder.
save_header_format_string("# Created by Octave");
X = [1.5 3; 2.25 5; 0.1 8; 4 2; 1e-7 9; 6.125 4];
classes = [0; 2; 0; 1; 2; 1];
classlabels = {"oak", "it's maple", "None"};
save -v6 plants_v6.mat X classes classlabels
save -v7 plants_v7.mat X classes classlabels
save plants_text.mat X classes classlabels
ds = struct("X", X, "classes", int8(classes), "classlabels", {classlabels});
save -v7 struct_v7.mat ds
twice = @(x) 2 * x; note = "# name: no variable"; steps = 1:4; cube = ones(2, 2, 2); nothing = {};
save struct_text.mat twice note steps cube nothing ds
meas = X; species = classlabels(classes + 1)'; padded = char(species); batch = int32(1:6)';
save -v7 labels_v7.mat meas species
save labels_text.mat meas padded batch
DATA = struct("X", X, "classes", [0; 2; 0; 1; -1; 1], "class_labels", {classlabels}, "x", [1800 900.5], ...
              "colony_codes", {{"p"; "p"; "q"; "q"; "r"; "r"}}, "file_names", {cellstr(("a":"f")')});
save -v7 old_irootlab.mat DATA
csvwrite("csvwrite.csv", [X classes]);
both = [X classes];
save -ascii save_ascii.txt both
