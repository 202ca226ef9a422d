"""Settings shared by the tests and the docstring examples."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent
DATA = Path(os.environ.get("LEXLOOM_DATA", ROOT.parent / "shared" / "data"))

os.environ["NUMBA_BOUNDSCHECK"] = "1"
os.environ["NUMBA_CACHE_DIR"] = str(ROOT / ".numba_cache")
os.environ["LEXLOOM_PROGRESS"] = "0"  # Which test has to compile depends on their order.

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and test processes must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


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


@pytest.fixture
def show_progress(monkeypatch):
    """Give a function that sends progress to `display(label, total)`, in place of the bars."""
    from lexloom.core.messages import progress

    monkeypatch.setattr(progress, "is_watched", lambda: True)
    return lambda display: monkeypatch.setattr(progress._BARS, "show", display)
