from pathlib import Path

import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def iris():
    path = Path(__file__).parents[1] / "examples" / "iris.csv"
    return pd.read_csv(path, dtype={"Species": "category"})
