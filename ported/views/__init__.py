"""Ways to show a fitted tree: text, rules, drawings, and MATLAB and R functions."""
