import subprocess
import sys

import pytest

from lexloom.core.compute import limits
from lexloom.core.compute.arrays import check_memory
from lexloom.core.compute.threads import thread_count

CAPPED = """
import resource, sys, psutil
from lexloom.core.compute.limits import free_memory

used = getattr(psutil.Process().memory_info(), sys.argv[2])
resource.setrlimit(getattr(resource, sys.argv[1]), (used + 200_000_000,) * 2)
print(free_memory())
"""


@pytest.fixture
def groups(tmp_path, monkeypatch):
    def groups(own, files):
        for name, content in {"own": own, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")
        limits._cores_in_groups.cache_clear()

    monkeypatch.setattr(limits, "OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(limits, "GROUPS", tmp_path)
    yield groups
    limits._cores_in_groups.cache_clear()


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/", {"memory.max": 300_000_000, "memory.current": 100_000_000}),
        (
            "0::/job/step",
            {
                "job/step/memory.max": "max",
                "job/step/memory.current": 1,
                "job/memory.max": 300_000_000,
                "job/memory.current": 290_000_000,
                "job/memory.stat": "anon 5\nactive_file 90000000\ninactive_file 100000000",
            },
        ),
        (
            "5:cpu,cpuacct:/\n4:memory:/docker/only-on-the-host",
            {
                "memory/memory.limit_in_bytes": 300_000_000,
                "memory/memory.usage_in_bytes": 250_000_000,
                "memory/memory.stat": "inactive_file 7\ntotal_inactive_file 150000000",
            },
        ),
    ],
)
def test_a_container_limits_memory(groups, own, files):
    groups(own, files)
    assert limits.free_memory() == 200_000_000
    with pytest.raises(MemoryError, match=r"0\.2 GB is free"):
        check_memory(400_000_000, "This", "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits on a process")
@pytest.mark.parametrize("limit", [("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data")])
def test_ulimit_limits_memory(limit):
    free = int(subprocess.check_output([sys.executable, "-c", CAPPED, *limit]))
    assert 150_000_000 < free < 210_000_000


@pytest.mark.parametrize(
    ("own", "files", "threads"),
    [
        ("0::/", {"cpu.max": "150000 100000"}, 2),
        ("0::/a", {"a/cpu.max": "max 100000", "cpu.max": "20000 100000"}, 1),
        ("2:cpu,cpuacct:/a", {"cpu/cpu.cfs_quota_us": 400, "cpu/cpu.cfs_period_us": 100}, 4),
        ("2:cpu:/", {"cpu/cpu.cfs_quota_us": -1, "cpu/cpu.cfs_period_us": 100}, 64),
        ("", {}, 64),
    ],
)
def test_a_container_limits_threads(groups, monkeypatch, own, files, threads):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(64), raising=False)
    groups(own, files)
    assert thread_count() == threads
