"""TF-IDF of a file that is never in memory. It needs 15 GB in the temporary folder."""

import json
import multiprocessing
import re
import shutil
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from statistics import median

import pandas as pd
import pyarrow.csv

import lexloom as lx
from benchmarks.harness import at_least, at_most, column, peak_memory

SIZE, WORDS = 5e9, 5e6
_MARK = "~~~"
_WORD = re.compile(r"(?<![\w'’.@/])[a-z]{4,}(?![\w'’@/]|\.\w)", re.IGNORECASE)


def write_corpus(folder):
    """Write the real corpora again and again. Each copy spells their rarest words anew."""
    texts = [text for name in ("20 Newsgroups", "IMDB", "Wikipedia") for text in column(name)]
    texts = pd.Series(texts).sample(frac=1, random_state=0).tolist()
    copies = int(SIZE // sum(len(text.encode()) for text in texts)) + 1
    counts = Counter(word.lower() for text in texts for word in _WORD.findall(text))
    new = int(WORDS - len(lx.Corpus(texts).count().terms) * 0.55) // copies
    rare = {word for word, _ in counts.most_common()[-new:]}
    marked = [_WORD.sub(lambda it: it[0] + _MARK * (it[0].lower() in rare), text) for text in texts]
    table = pd.DataFrame({"id": range(len(texts)), "text": marked})
    header, rows = table.to_csv(index=False).encode().split(b"\n", 1)
    lines = "".join(json.dumps(row) + "\n" for row in table.to_dict("records")).encode()
    for name, start, body, times in (
        ("large.csv", header + b"\n", rows, copies),
        ("part.csv", header + b"\n", rows, copies // 5),
        ("part.jsonl", b"", lines, copies // 5),
    ):
        with (folder / name).open("wb") as file:
            file.write(start)
            for copy in range(times):
                file.write(
                    body.replace(_MARK.encode(), bytes([113, 97 + copy // 26, 97 + copy % 26]))
                )


def streamed(path, client=None):
    """Write the shards, then read each one's weights, so that all the work is counted."""
    weights = lx.scan(path, "text", client=client).count().tfidf().save(path.with_suffix(".out"))
    if client is None:
        assert sum(shard.matrix.shape[0] for shard in weights.shards()) == len(weights)
    return weights.shape


def in_memory(path):
    return lx.read(path, text="text").count().tfidf().matrix.shape


def hashed(path, batches=12):
    """Give the bytes that scikit-learn gets through in so many batches, which it does not save."""
    from sklearn.feature_extraction.text import HashingVectorizer

    reading = pyarrow.csv.ReadOptions(block_size=16_000_000)
    parsing = pyarrow.csv.ParseOptions(newlines_in_values=True)
    for batch in islice(pyarrow.csv.open_csv(path, reading, parsing), batches):
        HashingVectorizer().transform(batch["text"].to_pylist())
    return batches * reading.block_size


def measured(work, path):
    """Give the seconds, result and peak memory of `work` in a new process that has run it before."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_measured, work, path).result()


def _measured(work, path):
    work(_small(path))
    start = time.perf_counter()
    result = work(path)
    return time.perf_counter() - start, result, peak_memory()


def _small(path):
    small = path.with_name("small.csv")
    lx.Corpus(list(lx.sample()) * 1500).export(small)
    return small


@contextmanager
def cluster_of(workers):
    from distributed import Client, LocalCluster

    options = {"threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with LocalCluster(n_workers=workers, **options) as cluster, Client(cluster) as client:
        yield client


def on_workers(path, count):
    with cluster_of(count) as client:
        small = _small(path)  # In small batches, so that every worker loads every kernel.
        lx.scan(small, "text", client=client, batch_bytes=10**6).count().save(f"{small}.out")
        shutil.rmtree(path.with_suffix(".out"), ignore_errors=True)
        start = time.perf_counter()
        streamed(path, client)
        return time.perf_counter() - start


def coordination(path):
    """Give the seconds that the client and scheduler together spend on a batch."""
    with cluster_of(2) as client:
        start = time.process_time()
        counts = lx.scan(path, "text", client=client, batch_bytes=30_000).count()
        counts.save(folder := path.with_suffix(".out"))
        batches = sum(1 for _ in folder.glob("*.shard"))
        return (time.process_time() - start) / batches


def speed(path, seconds):
    return path.stat().st_size / seconds / 1e6


def run():
    with tempfile.TemporaryDirectory() as name:
        write_corpus(folder := Path(name))
        compare(folder)


def compare(folder):
    large, part = folder / "large.csv", folder / "part.csv"
    seconds, (documents, terms), peak = measured(streamed, large)
    ours, shards = speed(large, seconds), large.with_suffix(".out")
    detail = f"{large.stat().st_size / 1e9:.2f} GB, {documents:,} documents, {terms:,} terms"
    at_least("Streamed TF-IDF", ours, " MB/s", detail=f"{seconds:.1f} s for {detail}")
    if sys.platform == "linux":
        at_most("Its peak memory, the whole process", peak / 1e9, " GB", 1.5)
    at_most("Its shards on disk", sum(it.stat().st_size for it in shards.iterdir()) / 1e9, " GB")
    shutil.rmtree(shards)
    seconds, done, _ = measured(hashed, large)
    peer = done / seconds / 1e6
    at_least(
        "Against HashingVectorizer",
        ours / peer,
        "x",
        5,
        detail=f"{peer:.1f} MB/s on the first {done / 1e6:.0f} MB",
    )
    for path in (part, part.with_suffix(".jsonl")):
        own = ours if path == part else speed(path, measured(streamed, path)[0])
        whole = speed(path, measured(in_memory, path)[0])
        detail = f"{own:.0f} against {whole:.0f} MB/s on a fifth of the text"
        at_least(f"Against reading it all, {path.suffix}", own / whole, "x", 0.5, detail=detail)
    one, two = map(
        median, zip(*([on_workers(part, n) for n in (1, 2)] for _ in range(3)), strict=True)
    )
    detail = f"{speed(part, two):.0f} against {speed(part, one):.0f} MB/s"
    at_least("Two workers against one", one / two, "x", 1.6, detail=detail)
    one, two = (on_workers(large, count) for count in (1, 2))
    detail = f"{speed(large, two):.0f} against {speed(large, one):.0f} MB/s"
    at_least("The same on all the text, once", one / two, "x", 1.7, 1.85, detail=detail)
    at_most("Client and scheduler, for each batch", 1e3 * coordination(_small(part)), " ms")
