import os
import subprocess
import sys

CODE = """
import numpy as np
from lexloom.core.expansion import tally
print(tally(np.zeros(2, np.int32), np.array([0, 2]), np.array([3])))
"""


def test_compiling_is_announced_once_and_a_damaged_cache_is_rebuilt(tmp_path):
    def run():
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
        done = subprocess.run(
            [sys.executable, "-c", CODE], capture_output=True, text=True, env=environment
        )
        return done.stdout, "Compiling" in done.stderr

    assert [run(), run()] == [("[6]\n", True), ("[6]\n", False)]
    for index in tmp_path.rglob("*.nbi"):
        index.write_bytes(index.read_bytes()[:30])
    assert run() == ("[6]\n", False)
    assert all(index.stat().st_size > 30 for index in tmp_path.rglob("*.nbi"))
