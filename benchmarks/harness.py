"""Timing lexloom beside a peer, and printing the outcome against its target."""

import gc
import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from statistics import median, median_low

import pyarrow.parquet as pq
from numba.core import event

DATA = Path(os.environ.get("LEXLOOM_DATA", Path(__file__).parents[2] / "shared" / "data"))
CORPORA = {
    "20 Newsgroups": ["20newsgroups/train", "20newsgroups/test"],
    "IMDB": ["imdb/train", "imdb/test"],
    "IMDB train": ["imdb/train"],
    "Wikipedia": ["wikipedia_en/articles"],
    "SMS": ["sms_spam/all"],
}
SECONDS_A_SIDE = 2.5

misses = []


@cache
def column(corpus, name="text"):
    """Give a column of a corpus as a list."""
    tables = (pq.read_table(DATA / f"{part}.parquet", columns=[name]) for part in CORPORA[corpus])
    return [value for table in tables for value in table[name].to_pylist()]


def seconds(work, calls=1):
    """Give the median time of a call: of up to nine runs, or the better of two slow ones.

    So a first run that had to load or import something never sets the figure.
    """
    times = []
    while len(times) < 2 or (
        len(times) < 9 and (sum(times) < SECONDS_A_SIDE or (len(times) < 3 and min(times) < 3.5))
    ):
        gc.collect()
        start = time.perf_counter()
        with event.install_recorder("numba:compile") as compiling:
            for _ in range(calls):
                work()
        if not compiling.buffer:  # Both sides are timed warm.
            times.append(time.perf_counter() - start)
    return median_low(times) / calls


def timed(work, *arguments, calls=1):
    """Give a call's result, and its `seconds`."""
    last = {}
    time = seconds(lambda: last.update(result=work(*arguments)), calls)
    return last["result"], time


def race(name, ours, peer_name, peer, must=None, aim=None, calls=1, note=""):
    """Print how many times as fast as the peer we are. A side is a call, or its known time."""
    our_time, peer_time = (
        seconds(side, calls) if callable(side) else side for side in (ours, peer)
    )
    detail = f"{duration(our_time)} against {peer_name} {duration(peer_time)}"
    detail += f"; {note}" if note else ""
    at_least(name, peer_time / our_time, "x", must, aim, detail)


def at_least(name, value, unit, must=None, aim=None, detail=""):
    """Print a figure that should be high."""
    _report(name, value, unit, must, aim, detail, lambda target: value >= target)


def at_most(name, value, unit, must=None, aim=None, detail=""):
    """Print a figure that should be low."""
    _report(name, value, unit, must, aim, detail, lambda target: value <= target)


def process_seconds(*arguments, runs=5, **environment):
    """Give the median time of a whole Python process."""
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        command = [sys.executable, *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | environment)
        times.append(time.perf_counter() - start)
    return median(times)


def added_memory(work, corpus):
    """Give the peak bytes that `work(texts)` adds to a new, warm process. Linux only.

    `corpus` is a name, or a function that makes the texts.
    """
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_added_memory, work, corpus).result()


def _added_memory(work, corpus):
    import ctypes

    import pyarrow

    texts = corpus() if callable(corpus) else column(corpus)
    work(texts[:20])
    # Hand back what loading freed, or the work could reuse it without being charged.
    pyarrow.default_memory_pool().release_unused()
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")
    before = _status("VmRSS")
    work(texts)
    return peak_memory() - before


def peak_memory():
    """Give the most bytes that this process has held, or 0 where that is not Linux."""
    return _status("VmHWM") if sys.platform == "linux" else 0


def _status(field):
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * int(next(line for line in lines if line.startswith(field)).split()[1])


def _report(name, value, unit, must, aim, detail, meets):
    verdict = ""
    if must is not None:
        goals = f"must {must:g}" + ("" if aim is None else f", aim {aim:g}")
        outcome = "MISSED" if not meets(must) else "aim met" if aim and meets(aim) else "met"
        verdict = f"{outcome} ({goals})"
        if not meets(must):
            misses.append(name)
    print(f"{name:<58} {value:>8.4g}{unit:<3} {verdict:<30} {detail}", flush=True)


def duration(time):
    scale, unit = (1e6, "µs") if time < 1e-3 else (1e3, "ms") if time < 1 else (1, "s")
    return f"{time * scale:.3g} {unit}"
