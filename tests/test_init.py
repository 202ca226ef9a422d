import subprocess
import sys

import lexloom as lx


def test_every_public_name_resolves():
    assert all(getattr(lx, name).__doc__ for name in lx.__all__)


def test_importing_loads_nothing_heavy():
    code = "import sys, lexloom; print(sorted({'numpy', 'numba', 'pandas'} & set(sys.modules)))"
    assert (
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
        == "[]\n"
    )
