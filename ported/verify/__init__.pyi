from .call import (
    Explanation as Explanation,
    FixtureCall as FixtureCall,
    FixtureError as FixtureError,
    Original as Original,
)
from .fixtures import Case as Case, load_cases as load_cases
from .interpreters import Settings as Settings
from .live import run_live as run_live
from .recording import record as record
from .runner import Outcome as Outcome, check as check
