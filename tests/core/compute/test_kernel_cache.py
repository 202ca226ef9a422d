import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import lexloom

FILES = {
    "constant": "STEP = 1\n",
    "helping": (
        "from lexloom.core import (\n    constant,\n)\nfrom lexloom.core.compute import compiled\n"
        "@compiled.helper\ndef more(number):\n    return number + constant.STEP\n"
    ),
    "running": (
        "from lexloom.core.compute.compiled import kernel\nfrom lexloom.core.helping import more\n"
        "@kernel\ndef run(number):\n    return more(number)\n"
    ),
}
CODE = "from lexloom.core.running import run; print(run(10), len(run.stats.cache_hits))"


@pytest.fixture
def core(tmp_path):
    """A copy of the package's core, with a kernel whose helper and constant lie in other files."""
    package = Path(lexloom.__file__).parent
    shutil.copytree(
        package / "core",
        tmp_path / "lexloom" / "core",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    shutil.copy(package / "__init__.py", tmp_path / "lexloom")
    for name, source in FILES.items():
        (tmp_path / "lexloom" / "core" / f"{name}.py").write_text(source)
    return tmp_path / "lexloom" / "core"


def run(core, before=""):
    """Give the kernel's answer, and whether its code was loaded."""
    environment = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    done = subprocess.run(
        [sys.executable, "-B", "-c", before + CODE],
        capture_output=True,
        text=True,
        env=environment,
        cwd=core.parents[1],
        check=True,
    )
    answer, hits = map(int, done.stdout.split())
    return answer, bool(hits)


def test_a_change_in_another_file_is_compiled(core):
    assert [run(core), run(core)] == [(11, False), (11, True)]
    (core / "constant.py").write_text("STEP = 2\n")
    assert run(core) == (12, False)
    (core / "helping.py").write_text(FILES["helping"].replace("+", "-"))
    assert run(core) == (8, False)
    (core / "messages" / "wording.py").write_text("# The kernel does not import this.")
    assert run(core) == (8, True)
    assert len(list(core.rglob("*.kernel"))) == 1


def test_damaged_code_is_compiled_again(core):
    run(core)
    (file,) = core.rglob("*.kernel")
    content = file.read_bytes()
    for damaged in (content[:600] + bytes(4096) + content[4696:], content[:30], b""):
        file.write_bytes(damaged)
        assert run(core) == (11, False)
    assert run(core) == (11, True)


def test_code_is_loaded_from_a_folder_that_this_user_cannot_write_to(core):
    run(core)
    refusal = "import tempfile\ndef refuse(**options): raise PermissionError\n"
    refusal += "tempfile.TemporaryFile = refuse\n"
    assert run(core, refusal) == (11, True)


def test_processes_that_start_together_compile_once(core):
    with ThreadPoolExecutor(3) as pool:
        assert sorted(pool.map(run, [core] * 3)) == [(11, False), (11, True), (11, True)]


def test_a_process_that_never_ends_its_turn_is_not_awaited_for_ever(core):
    stuck = """
from lexloom.core.compute import kernel_cache
kernel_cache._PATIENCE = 0.5
read, others = kernel_cache._CheckedStore.read, []
def after_another(store, key):
    others.append(kernel_cache._CheckedStore(*store._name))
    read(others[-1], key)
    return read(store, key)
kernel_cache._CheckedStore.read = after_another
"""
    assert run(core, stuck) == (11, False)
