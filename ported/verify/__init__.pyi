from .call import (
    Explanation as Explanation,
    FixtureCall as FixtureCall,
    FixtureError as FixtureError,
    Original as Original,
)
from .comparing import Comparison as Comparison, compare_port as compare_port
from .fixtures import Case as Case, load_cases as load_cases
from .live import run_live as run_live
from .processes import Settings as Settings
from .recording import record as record
from .runner import Outcome as Outcome, check as check
from .tolerance import Tolerance as Tolerance
from .typed import NA as NA
