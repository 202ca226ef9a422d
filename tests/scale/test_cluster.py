"""Jobs on a real cluster: a scheduler and worker processes on loopback."""

import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.cli import main
from lexloom.scale import cluster

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        distributed.LocalCluster(n_workers=0, **options) as started,
        distributed.Client(started, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def workers(client, tmp_path_factory):
    """Give a function that sets the number of workers, and gives their processes."""
    running, home = [], tmp_path_factory.mktemp("workers")
    command = [sys.executable, "-m", "dask", "worker", client.scheduler.address, "--nthreads", "1"]
    command += ["--no-nanny", "--no-dashboard", "--host", "127.0.0.1"]

    def have(count):
        running[:] = [process for process in running if process.poll() is None]
        while len(running) > count:
            running[-1].kill()
            running.pop().wait()
        while len(running) < count:
            running.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))
        deadline = time.monotonic() + 120
        while len(client.nthreads()) != count and time.monotonic() < deadline:
            time.sleep(0.05)
        return running

    yield have
    have(0)


@pytest.mark.parametrize("count", [1, 2, 3])
@settings(max_examples=3)
@given(size=st.integers(300, 40_000), least=st.integers(1, 3))
def test_equal_to_memory_on_any_number_of_workers(client, workers, notes, same, count, size, least):
    workers(count)
    both = (
        lx.scan("notes.csv", "text", client=client, batch_bytes=size),
        lx.read(notes, text="text"),
    )
    scan, whole = (it.tokenize().words().lower().ngrams(1, 2) for it in both)
    same(scan.count(min_docs=least).tfidf().save("out"), whole.count(min_docs=least).tfidf())
    assert scan.frequencies().equals(whole.frequencies())


def test_a_worker_is_killed_in_the_middle(client, workers, notes, same):
    victim, _ = workers(2)
    scan = lx.scan(notes, "text", client=client, batch_bytes=100)
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(scan.count().tfidf().save, "out")
        while len(list(Path().glob(".out.partial/*/drafts/*.draft"))) < 20 and not job.done():
            time.sleep(0.005)
        victim.kill()
        assert not job.done()
        victim.wait()
        same(job.result(), lx.read(notes, text="text").count().tfidf())


def test_the_client_opens_no_input(client, workers, notes, same, monkeypatch):
    workers(2)
    whole, model = lx.read(notes, text="text"), lx.train(lx.sample(), "subject")
    vectors = whole.tokenize().word2vec(dimensions=4, min_count=2, epochs=1)
    scan = lx.scan(notes, client=client, batch_bytes=5000)
    for module in ("reading.framing", "scale.parts", "scale.planning"):
        monkeypatch.setattr(f"lexloom.{module}.opened", None)
    monkeypatch.setattr("lexloom.reading.finding.load", None)
    with pytest.warns(lx.LexloomWarning, match='from column "text"'):
        pd.testing.assert_frame_equal(model.predictions(scan), model.predictions(whole))
    scan = lx.scan(notes, "text", client=client, batch_bytes=5000)
    same(vectors.embed(scan, weights="sif"), vectors.embed(whole, weights="sif"))
    assert scan.tokenize().frequencies("stars").equals(whole.tokenize().frequencies("stars"))


@pytest.mark.parametrize(
    "command",
    [
        ["freq"],
        ["vectorize", "--long"],
        ["predict", "m.lexloom"],
        ["entities", "--counts"],
        ["relations"],
        ["sentiment"],
        ["tokenize", "--parse"],
        ["prepare", "--keep", "en", "--rule", "min_words=9", "--drop-duplicates", "--redact"],
    ],
)
def test_the_commands(client, workers, notes, command):
    workers(2)
    lx.train(lx.sample(), "subject").save("m.lexloom")
    remote = ["--scheduler", client.scheduler.address, "--batch-bytes", "9000"]
    for name, flags in (("here.csv", []), ("there.csv", remote)):
        with pytest.raises(SystemExit, match=r"^0$"):
            main([*command, "notes.csv", "--text", "text", "-o", name, *flags])
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()


def test_a_bad_record_on_a_worker(client, workers):
    workers(1)
    Path("a.jsonl").write_text('{"text": "a"}\n' * 5 + "{oops\n")
    with pytest.raises(lx.LexloomError, match=r"^a\.jsonl: line 6 is not valid JSON"):
        lx.scan("a.jsonl", "text", client=client).count().save("out")
    assert [path.name for path in Path().iterdir()] == ["a.jsonl"]


def test_a_folder_that_workers_cannot_see(client, workers, notes):
    workers(1)
    with pytest.raises(lx.LexloomError, match="cannot see memory://"):
        lx.scan(notes, "text", client=client).count().save("memory://only-here/out")


def test_another_release_on_the_cluster(client, workers, notes, monkeypatch):
    monkeypatch.setattr(cluster, "__version__", "99")
    with pytest.raises(lx.LexloomError, match="Install lexloom 99 on the scheduler"):
        len(lx.scan(notes, "text", client=client))


def test_an_unreachable_scheduler(notes, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ConnectionError, match=f"No Dask scheduler answers at {address}"):
            lx.scan(notes, "text", client=address).count().save("out")
    with pytest.raises(TypeError, match=r"client must be a dask\.distributed\.Client"):
        lx.scan(notes, client=4)


def test_measures_and_picks(client, workers, notes, same):
    workers(2)
    scale = 2
    both = lx.scan(notes, "text", client=client, batch_bytes=3000), lx.read(notes, "text")
    measured = [
        it.measure("statistics", size=lambda batch: [scale * len(text) for text in batch])
        for it in both
    ]
    same(*(it.filter("tokens > 40 and size > 500").sample(20).head(15).count() for it in measured))
    same(*(it.head(9).count() for it in measured))
    lock = threading.Lock()
    with pytest.raises(lx.LexloomError, match="cannot be sent to the workers"):
        len(both[0].measure(busy=lambda batch: [lock.locked()] * len(batch)))


def test_the_whole_line_outlives_a_worker(client, workers):
    def line(corpus):
        good = corpus.measure("language", quality={"min_words": 30})
        good = good.filter("language == 'en' and quality == 'ok'").drop_duplicates()
        return (
            good.drop_duplicates(against=texts[:2]).redact().chunks(20, overlap=9, sentences=True)
        )

    texts = [f"{text} Call 212-555-0100." for text in lx.sample()]
    pd.DataFrame({"text": [*texts, "Zu kurz.", *texts[::3]]}).to_json(
        "in.jsonl.gz", orient="records", lines=True
    )
    line(lx.read("in.jsonl.gz", text="text")).export("whole.parquet")
    victim, _ = workers(2)
    scan = line(lx.scan("in.jsonl.gz", "text", client=client, batch_bytes=1000))
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(scan.export, "out.parquet")
        while not list(Path().glob(".out.parquet.partial/*/*/*/*/*.rows")) and not job.done():
            time.sleep(0.005)
        victim.kill()
        assert not job.done()
        victim.wait()
        job.result()
    assert pd.read_parquet("out.parquet").equals(pd.read_parquet("whole.parquet"))
