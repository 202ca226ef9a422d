"""The memory and cores that this process may use, which a container or `ulimit` can lower."""

import math
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

OWN_GROUPS = Path("/proc/self/cgroup")
GROUPS = Path("/sys/fs/cgroup")

_MEMORY_FILES = (
    ("memory.max", "memory.current", ""),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)
"""The limit, the use, and the prefix of names in memory.stat, in cgroups of version 2 and 1."""


def free_memory() -> int:
    """Give the bytes that this process can still take."""
    import psutil

    free = [psutil.virtual_memory().available, *_free_in_groups()]
    if sys.platform == "linux":
        import resource

        used = psutil.Process().memory_info()
        for kind, size in ((resource.RLIMIT_AS, used.vms), (resource.RLIMIT_DATA, used.data)):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                free.append(limit - size)
    return max(min(free), 0)


def usable_cores() -> int:
    """Give the number of cores that this process can keep busy."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _cores_in_groups())


def _free_in_groups() -> Iterator[int]:
    for group in _groups("memory"):
        for limit, used, prefix in _MEMORY_FILES:
            with suppress(OSError, ValueError):  # It is the other version, or the limit is "max".
                free = int((group / limit).read_text()) - int((group / used).read_text())
                yield free + _cached(group, prefix)


def _cached(group: Path, prefix: str) -> int:
    """Files that were read count as used memory, but give way when it is needed."""
    with suppress(OSError):
        sizes = dict(map(str.split, (group / "memory.stat").read_text().splitlines()))
        return sum(int(sizes.get(prefix + name, 0)) for name in ("active_file", "inactive_file"))
    return 0


@cache
def _cores_in_groups() -> int:
    cores = sys.maxsize
    for group in _groups("cpu"):
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((group / it).read_text() for it in names).split())
                if quota > 0:
                    cores = min(cores, math.ceil(quota / period))
    return cores


def _groups(controller: str) -> Iterator[Path]:
    """Give the folders of this process's cgroup and of those above it, whose limits also hold.

    A container may be told a path that only its host has. Its own group is then the top one.
    """
    with suppress(OSError, ValueError):
        for line in OWN_GROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                top, own = GROUPS / (controllers and controller), Path(path.lstrip("/"))
                yield from (top / folder for folder in (own, *own.parents))
