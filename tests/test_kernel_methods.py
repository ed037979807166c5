"""A record's methods are compiled into kernels, and the cache follows them."""

import os
import subprocess
import sys

RECORDS = """
from typing import NamedTuple
from ported._base.compiled import method
class Inner(NamedTuple):
    x: int
    @method
    def scaled(self):
        return 10 * self.x
class Other(NamedTuple):
    x: int
    @method
    def scaled(self):
        return -self.x
"""
MAIN = """
import gc
from ported._base.compiled import bare_kernel
import records
@bare_kernel
def total(pair):
    return pair[0].scaled() + pair[1].scaled()
print(total((records.Inner(2), records.Other(3))), len(total.stats.cache_hits), gc.isenabled())
"""


def test_each_class_has_its_own_method_and_a_change_in_one_is_noticed(tmp_path):
    (tmp_path / "main.py").write_text(MAIN, "utf-8")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}

    def run(records):
        (tmp_path / "records.py").write_text(records, "utf-8")
        command = [sys.executable, "-B", tmp_path / "main.py"]
        return subprocess.check_output(command, env=environment, text=True).strip()

    assert [run(RECORDS), run(RECORDS)] == ["17 0 True", "17 1 True"]
    assert run(RECORDS.replace("10", "20")) == "37 0 True"
