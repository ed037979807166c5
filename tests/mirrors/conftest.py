from pathlib import Path

import pytest

from ported.irootlab import data_select_hierarchy, read_irdata


@pytest.fixture
def spectra_file():
    """Made-up spectra: 15 patients with 4 each, 40 wavenumbers, and labels such as Healthy|F."""
    return Path(__file__).parents[2] / "examples" / "spectra.txt"


@pytest.fixture
def spectra(spectra_file):
    return data_select_hierarchy(read_irdata(spectra_file), 1)
