"""Settings shared by the tests and the docstring examples."""

import hashlib
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent
DATA = Path(os.environ.get("LEXLOOM_DATA", ROOT.parent / "shared" / "data"))


def kernel_digest():
    """Numba's cache misses a change in a callee from another file, so key it by all kernels."""
    sources = (path.read_bytes() for path in sorted((ROOT / "src").rglob("*.py")))
    kernels = b"".join(source for source in sources if b"core.compiled" in source)
    return hashlib.sha256(kernels).hexdigest()[:12]


os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".numba_cache" / kernel_digest())

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora."""
    if not DATA.is_dir():
        pytest.skip("needs the real corpora: set LEXLOOM_DATA to their folder")
    return DATA


@pytest.fixture(autouse=True)
def _docstring_names(doctest_namespace):
    import lexloom

    doctest_namespace["lx"] = lexloom
