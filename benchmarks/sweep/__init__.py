"""Every verb and command on every size and shape of input, with the worst gaps at the end.

All of it takes about an hour. LEXLOOM_INPUTS and LEXLOOM_JOBS are patterns that pick some.
"""

import gc
import os
import re
import tempfile
import time
import warnings
from functools import cache
from pathlib import Path
from typing import NamedTuple

import matplotlib as mpl
from numba.core import event

from benchmarks import harness
from benchmarks.sweep import judging
from benchmarks.sweep.commands import COMMANDS
from benchmarks.sweep.inputs import INPUTS
from benchmarks.sweep.stages import Stages
from benchmarks.sweep.verbs import JOBS

PART = 500_000
"""The characters on which a linear peer is timed, at the least."""
NOTICEABLE = 0.001


class Timing(NamedTuple):
    job: str
    input: str
    ours: float
    peer_name: str
    peer: float

    def __str__(self):
        times = f"{harness.duration(self.ours):>9} against {harness.duration(self.peer):>9}"
        return f"{self.job:<26} {self.input:<14} {self.peer / self.ours:8.2f}x {times} {self.peer_name}"


def best(work, stages):
    """Give the least time of some calls. One that compiles, or makes what it starts from, is not counted."""
    times = []
    while len(times) < 200 and (sum(times) < 0.1 or (len(times) < 2 and times[0] < 10)):
        made, start = len(vars(stages)), time.perf_counter()
        with event.install_recorder("numba:compile") as compiling:
            work(stages)
        if not compiling.buffer and len(vars(stages)) == made:
            times.append(time.perf_counter() - start)
    return min(times)


def peer_time(job, whole, parts):
    """Time a linear peer on ever larger parts, until that takes long enough to be scaled up."""
    job.peer(parts[0])  # Or the loading of its data would be scaled up too.
    for part in parts:
        seconds = best(job.peer, part)
        if seconds > 0.05 or part is whole:
            break
    return seconds * whole.size / part.size


def sweep(name, jobs, folder):
    whole = Stages(*INPUTS[name](), folder)
    cut = cache(whole.cut)
    parts = [cut(PART * times) for times in (1, 10, 200)]
    for job in jobs:
        stages = whole if job.is_linear else cut(*job.shared)
        fits = job.fewest <= len(stages.texts) and stages.size <= job.most_bytes
        if fits and whole.language in (job.languages or [whole.language]):
            gc.collect()
            gc.freeze()  # Or each side would pay for searching the other's objects.
            ours = best(job.ours, stages)
            peer = peer_time(job, whole, parts) if job.is_linear else best(job.peer, stages)
            print(timing := Timing(job.name, name, ours, job.peer_name, peer), flush=True)
            gc.unfreeze()
            yield timing


def run():
    mpl.use("agg")
    inputs, wanted = (os.environ.get(f"LEXLOOM_{kind}", "") for kind in ("INPUTS", "JOBS"))
    jobs, timings = (
        [job for job in (*JOBS, *judging.JOBS, *COMMANDS) if re.search(wanted, job.name)],
        [],
    )
    for name in filter(re.compile(inputs).search, INPUTS):
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            timings += sweep(name, jobs, Path(folder))
    slower = [it for it in timings if it.ours > it.peer + NOTICEABLE]
    print(f"\nSlower by over a millisecond, in {len(slower)} of {len(timings)}:")
    print(*sorted(slower, key=lambda it: it.peer / it.ours), sep="\n")
    harness.misses.extend(f"{it.job} on {it.input}" for it in slower)
    linear = {job.name for job in jobs if job.is_linear}
    smaller = {it.job: it.ours for it in timings if it.input == "100-MB" and it.job in linear}
    for large in (it for it in timings if it.input == "1-GB" and it.job in smaller):
        harness.at_most(
            f"Time at ten times the size, {large.job}", large.ours / smaller[large.job], "x", 13
        )
