"""A port of spread.R. Take `ddof=1` out to see how a difference is reported."""

import numpy as np


def spread(x, na_rm=False):
    if na_rm:
        x = x[~np.isnan(x)]
    return np.std(x, ddof=1) / np.mean(x)
