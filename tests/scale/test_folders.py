import os
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from pathlib import Path

import pytest

import lexloom as lx
from lexloom import saving
from lexloom.scale import fitting, folders

SAVE = """
import sys, lexloom as lx

counts = lx.scan("notes.csv", "text", batch_bytes=900).count
counts().shape, print(flush=True), input()
for _ in range(3):
    counts(min_docs=int(sys.argv[2])).save(sys.argv[1])
    assert len(lx.load("out")) == 72
"""


@pytest.fixture
def scan(notes):
    return lx.scan(notes, "text", batch_bytes=3000)


def test_overlapping_processes_take_turns(notes, folder):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    jobs = [("out", "1"), (f"file://{folder}/out", "2")]
    runs = [subprocess.Popen([sys.executable, "-c", SAVE, *job], **pipes) for job in jobs]
    for run in runs:
        run.stdout.readline()
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda run: run.communicate(b"\n"), runs))
    assert [run.returncode for run in runs] == [0, 0]
    assert len(lx.load("out").collect()) == 72
    assert sorted(path.name for path in folder.iterdir()) == ["notes.csv", "out"]


@pytest.mark.parametrize("target", ["out", "memory://{}/out"])
def test_overlapping_threads_take_turns(scan, folder, target):
    target = target.format(folder.name)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda most: scan.count(max_terms=most).save(target), [3, 4, 4, 5]))
    assert lx.load(target).collect().shape in [(72, 3), (72, 4), (72, 5)]


@pytest.mark.filterwarnings("ignore:The input or settings", "ignore:Resuming")
@pytest.mark.parametrize("most", [3, 4])
@pytest.mark.parametrize("moment", ["_moves", "_contents"])
def test_in_a_store_a_run_yields_to_another_computer(scan, folder, monkeypatch, moment, most):
    def overtaken(*arguments):
        monkeypatch.setattr(fitting, moment, original)
        scan.count(max_terms=most).save(target)
        return original(*arguments)

    target, original = f"memory://{folder.name}/out", getattr(fitting, moment)
    monkeypatch.setattr(folders, "sole_writer", lambda *path, **shown: nullcontext())
    monkeypatch.setattr(fitting, moment, overtaken)
    with pytest.raises(lx.LexloomError, match="Another run has started"):
        scan.count(max_terms=3).save(target)
    assert lx.load(target).collect().shape == (72, most)


def test_a_reader_waits_out_a_swap(scan, monkeypatch):
    def missed(*arguments):
        try:
            return load(*arguments)
        finally:
            has_looked.set()

    def renaming(path, target):
        if path.name == "new":
            readers.append(pool.submit(lx.load, "out"))
            has_looked.wait()
        return rename(path, target)

    scan.count(max_terms=3).save("out")
    rename, load, readers, has_looked = Path.rename, saving._load, [], threading.Event()
    monkeypatch.setattr(Path, "rename", renaming)
    monkeypatch.setattr(saving, "_load", missed)
    with ThreadPoolExecutor(1) as pool:
        scan.count(max_terms=4).save("out")
    assert readers[0].result().shape == (72, 4)


def test_shards_that_were_replaced_say_so(scan):
    first = scan.count(max_terms=3).save("out")
    scan.count(max_terms=4).save("out")
    with pytest.raises(lx.LexloomError, match="changed since it was opened"):
        first.collect()


def test_an_output_survives_a_kill_between_two_renames(scan):
    scan.count(max_terms=3).save("out")
    Path(".out.partial").mkdir()
    shutil.move("out", ".out.partial/old")
    with pytest.raises(lx.LexloomError, match="no documents left"):
        scan.filter({"subject": "none"}).count().save("out")
    assert lx.load("out").collect().shape == (72, 3)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permission bits")
def test_a_private_output_and_its_work_stay_private(scan, monkeypatch):
    def contents(*arguments):
        assert Path(".out.partial").stat().st_mode & 0o777 == 0o700
        return original(*arguments)

    original = fitting._contents
    monkeypatch.setattr(fitting, "_contents", contents)
    lx.sample().count().save("out")
    Path("out").chmod(0o600)
    for _ in range(2):
        scan.count().save("out")
        assert Path("out").stat().st_mode & 0o777 == 0o700


def test_a_full_disk_keeps_no_half_batch(scan, folder, monkeypatch):
    def dump(value, file, bundle):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(folders.file_format, "dump", dump)
    with pytest.raises(lx.LexloomError, match="No space left"):
        scan.count().save("out")
    assert [path.name for path in folder.iterdir()] == ["notes.csv"]
