"""Peers that run in R or Octave, and time themselves there."""

import os
import shutil
import subprocess
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from inputs import Table
from timing import Seconds

Peer = Callable[[Table, str], Seconds]
"""Times a statement on a table."""

_R = """
cells <- matrix(readBin("table", "double", {size}), ncol = {width}, byrow = TRUE)
data <- data.frame(cells[, -{width}], y = factor(cells[, {width}]))
features <- paste0("x", chartr("0-9", "a-j", 2:{width}))
names(data) <- c(features, "y")
start <- Sys.time(); runs <- 0
repeat {{ {statement}; runs <- runs + 1; spent <- as.numeric(Sys.time() - start, units = "secs")
         if (spent > 0.5) break }}
cat("\\n", spent / runs)
"""
_OCTAVE = """
root = genpath(getenv('PORTED_IROOTLAB'));
addpath(regexp(root, '[^:]*/(classes|misc)[^:]*', 'match'){{:}});
cells = fread(fopen('table'), [{width}, Inf], 'double')';
data = irdata(); data.X = cells(:, 1:end-1); data.classes = cells(:, end);
data.classlabels = arrayfun(@num2str, 0:max(data.classes), 'UniformOutput', false);
{statement};
start = tic; runs = 0;
while toc(start) < 0.5, {statement}; runs = runs + 1; end
printf('\\n%g', toc(start) / runs);
"""


@cache
def in_r(package: str) -> Peer | None:
    """Return a peer that has `data` and the names of its `features`; None if absent."""
    for program in filter(None, (os.environ.get("PORTED_RSCRIPT"), shutil.which("Rscript"))):
        command = [program, "-e", f"library({package})", "-e"]
        if subprocess.run([*command, "0"], capture_output=True).returncode == 0:
            return _peer([*command, "source('script')"], _R)
    return None


def in_irootlab() -> Peer | None:
    """Return a peer that has the irdata `data`; None without Octave or PORTED_IROOTLAB."""
    program = shutil.which(os.environ.get("PORTED_OCTAVE", "octave-cli"))
    return _peer([program, "script"], _OCTAVE) if program and os.getenv("PORTED_IROOTLAB") else None


def _peer(command: list[str], script: str) -> Peer:
    def run(table: Table, statement: str) -> Seconds:
        cells = np.column_stack([table.codes, table.y])
        with TemporaryDirectory() as folder:
            cells.tofile(Path(folder, "table"))
            text = script.format(size=cells.size, width=cells.shape[1], statement=statement)
            Path(folder, "script").write_text(text)
            output = subprocess.run(command, cwd=folder, capture_output=True, check=True).stdout
        return Seconds(output.split()[-1])

    return run
