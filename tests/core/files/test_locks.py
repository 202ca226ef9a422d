import errno
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from lexloom.core.files import locks
from lexloom.core.files.atomic import atomic_write, sole_writer

COUNTER = """
import sys
from pathlib import Path
from lexloom.core.files.atomic import atomic_write, sole_writer

print(flush=True), input()
for _ in range(150):
    with sole_writer(sys.argv[1]):
        count = int(Path("count").read_text())
        with atomic_write(sys.argv[1]) as file:
            file.write(b"%d" % (count + 1))
"""
KILLED = """
import os
from lexloom.core.files.atomic import atomic_write

with atomic_write("count") as file:
    os._exit(9)
"""


@pytest.fixture(autouse=True)
def count(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "count").write_text("0")
    return tmp_path / "count"


def names():
    return os.listdir()  # noqa: PTH208


def test_processes_take_turns_by_any_spelling(count):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    spellings = ["count", str(count), f"file://{count}"]
    runs = [subprocess.Popen([sys.executable, "-c", COUNTER, it], **pipes) for it in spellings]
    for run in runs:
        run.stdout.readline()
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda run: run.communicate(b"\n"), runs))
    assert (count.read_text(), names()) == ("450", ["count"])


@pytest.mark.parametrize("error", [None, errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_threads_take_turns_even_on_a_drive_without_locks(count, monkeypatch, error):
    def refuse(*arguments):
        raise OSError(error, os.strerror(error))

    def add(_):
        with sole_writer(count):
            before = int(count.read_text())
            time.sleep(0.002)
            with atomic_write(count) as file:
                file.write(b"%d" % (before + 1))

    if error:
        monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", refuse)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(40)))
    assert (count.read_text(), names()) == ("40", ["count"])


def test_the_next_run_clears_what_a_killed_one_left(count):
    assert subprocess.run([sys.executable, "-c", KILLED], check=False).returncode == 9
    assert (count.read_text(), len(names())) == ("0", 3)
    with atomic_write(count) as file:
        file.write(b"1")
    assert (count.read_text(), names()) == ("1", ["count"])


def test_a_long_wait_is_explained(count, monkeypatch, caplog):
    def wait():
        with sole_writer("count"):
            pass

    monkeypatch.setattr(locks, "PATIENCE", 0)
    with ThreadPoolExecutor(1) as pool, sole_writer(count):
        waiter = pool.submit(wait)
        while not caplog.messages and not waiter.done():
            time.sleep(0.01)
    assert caplog.messages == ["Waiting for another run that is writing count."]


def test_the_longest_name_can_be_written():
    with atomic_write("n" * 255):
        pass
    assert sorted(names()) == ["count", "n" * 255]
