"""Quality rules, redaction and the whole line beside datatrove. It needs 30 GB in the temporary folder."""

import gzip
import json
import logging
import multiprocessing
import os
import random
import shutil
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq

import lexloom as lx
from benchmarks import redaction_set
from benchmarks.harness import at_least, at_most, column, peak_memory, race, seconds
from benchmarks.scale import cluster_of

SIZE = float(os.environ.get("LEXLOOM_BYTES", 5e9))
CORPORA = ("20 Newsgroups", "IMDB train", "Wikipedia")
_FILES, _COPIES = 32, 0.1


def gopher(texts, **options):
    """Give datatrove's verdict on each text: True, or False and its reason."""
    from datatrove.data import Document
    from datatrove.pipeline.filters import GopherQualityFilter, GopherRepetitionFilter

    filters = GopherQualityFilter(**options), GopherRepetitionFilter()
    verdicts = ((it.filter(Document(text, "")) for it in filters) for text in texts)
    return [next((it for it in own if it is not True), True) for own in verdicts]


def masked(texts):
    from datatrove.pipeline.formatters import PIIFormatter

    return list(map(PIIFormatter().format, texts))


def on_both_cores(pool, work, texts):
    return list(pool.map(work, [texts[::2], texts[1::2]]))


def signals(pool):
    for name in CORPORA:
        texts = column(name)
        some = texts[:: 100 if name == "Wikipedia" else 25]
        scale = sum(map(len, texts)) / sum(map(len, some))
        peer = scale * seconds(lambda some=some: on_both_cores(pool, gopher, some))
        race(
            f"Quality, {name}", lambda it=texts: lx.Corpus(it).quality(), "datatrove", peer, 50, 200
        )
        peer = scale * seconds(lambda some=some: on_both_cores(pool, masked, some))
        race(
            f"Redaction, {name}",
            lambda it=texts: lx.Corpus(it).redact().to_list(),
            "datatrove",
            peer,
            3,
            10,
        )


def tickets(pool):
    """Here nearly all the work is in the numbers, of which datatrove looks at none."""
    texts = [
        f"Order {number * 7919} of 2024-03-{number % 19 + 10} has not come. Call (212) 555-"
        f"{number % 9000 + 1000} or write to user{number}@example.org. Thanks, and have a good day."
        for number in range(50_000)
    ]
    ours, peer = (
        lambda: lx.Corpus(texts).redact().to_list(),
        lambda: on_both_cores(pool, masked, texts),
    )
    race("Redaction, tickets full of numbers", ours, "datatrove", peer, 3, 10)


def agreement():
    for name in CORPORA:
        texts = column(name)[:: 10 if name == "Wikipedia" else 12]
        for label, ours, theirs in (
            ("all rules", {}, {}),
            (
                "but for alphabetic words",
                {"min_alphabetic_words": None},
                {"max_non_alpha_words_ratio": None},
            ),
        ):
            own = lx.Corpus(texts).quality(**ours)["quality"].to_numpy() == "ok"
            peer = np.array([it is True for it in gopher(texts, **theirs)])
            detail = f"we keep {own.mean():.1%}, datatrove {peer.mean():.1%}"
            at_least(
                f"Same verdict, {name}, {label}", 100 * (own == peer).mean(), "%", detail=detail
            )


def recall(seed=1):
    to_find, to_leave = redaction_set.values(seed)
    for kind, values in to_find.items():
        found = redaction_set.outcomes(values, seed, people=kind == "people")[0]
        at_least(f"Masked whole: {kind}", 100 * found, "%", detail=f"of {len(values)}")
    for kind, values in to_leave.items():
        at_least(f"Left alone: {kind}", 100 - 100 * redaction_set.outcomes(values, seed)[1], "%")


def write_crawl(folder, size):
    """Write pages of real sentences in a new order. One in ten is an earlier one, perhaps edited."""
    pick, folder = random.Random(0), Path(folder)
    sources = [lx.Corpus(column(name)).sentences().to_list() for name in CORPORA]
    sources = [[json.dumps(it)[1:-1] for it in own] for own in sources]
    earlier, number, planted = [], 0, 0
    folder.mkdir()
    for file in range(_FILES):
        lines, left = [], size / _FILES
        while left > 0:
            if earlier and pick.random() < _COPIES:
                page, planted = (
                    pick.choice(earlier) + pick.choice(["", " Share this page."]),
                    planted + 1,
                )
            else:
                page = " ".join(pick.choices(pick.choice(sources), k=pick.randint(8, 40)))
                earlier += [page] * (number % 50 == 0)
            lines.append(
                f'{{"id": {number}, "url": "site{number % 997}/{number}", "text": "{page}"}}\n'
            )
            number, left = number + 1, left - len(lines[-1])
        (folder / f"{file:02}.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode(), 1))
    return number, planted


def line(crawl, client=None, shards=None):
    """Give the seconds of the whole line, and its rows."""
    start, target = time.perf_counter(), crawl.with_suffix(".parquet")
    (
        lx.scan(f"{crawl}/*.jsonl.gz", text="text", client=client)
        .measure("language", "quality")
        .filter("language == 'en' and quality == 'ok'")
        .drop_duplicates()
        .redact()
        .chunks(300, overlap=30, sentences=True)
        .export(target, shards=shards)
    )
    taken, files = time.perf_counter() - start, list(target.iterdir()) if shards else [target]
    rows = sum(pq.read_metadata(file).num_rows for file in files)
    shutil.rmtree(target) if shards else target.unlink()
    return taken, rows


def alone(crawl, small):
    line(small)
    return *line(crawl), peak_memory()


def their_line(crawl):
    """Run datatrove's filters, MinHash and formatter on both cores, with no languages or chunks."""
    from datatrove.executor import LocalPipelineExecutor
    from datatrove.pipeline import dedup, filters, formatters, readers, writers

    work = crawl.with_suffix(".work")
    shutil.rmtree(work, ignore_errors=True)
    kept, signatures, buckets, copies = (
        str(work / it) for it in ("kept", "signatures", "buckets", "copies")
    )
    gopher_rules = [filters.GopherQualityFilter(), filters.GopherRepetitionFilter()]
    first = [
        readers.JsonlReader(str(crawl), id_key="url"),
        *gopher_rules,
        writers.JsonlWriter(kept, compression=None),
    ]
    last = [
        dedup.MinhashDedupFilter(copies),
        formatters.PIIFormatter(),
        writers.ParquetWriter(str(work / "out")),
    ]
    start = time.perf_counter()
    for number, (steps, tasks) in enumerate(
        [
            (first, 2),
            ([readers.JsonlReader(kept), dedup.MinhashDedupSignature(signatures)], 2),
            ([dedup.MinhashDedupBuckets(signatures, buckets)], 14),
            ([dedup.MinhashDedupCluster(buckets, copies)], 1),
            ([readers.JsonlReader(kept), *last], 2),
        ]
    ):
        logs = str(work / f"logs{number}")
        LocalPipelineExecutor(steps, tasks, min(tasks, 2), logs, start_method="fork").run()
    return time.perf_counter() - start


def whole_line(folder):
    crawl, small, sample = folder / "crawl", folder / "small", folder / "sample"
    (pages, planted), sample_size = write_crawl(crawl, SIZE), 16e6
    write_crawl(small, 40e6), write_crawl(sample, sample_size)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        taken, rows, peak = pool.submit(alone, crawl, small).result()
    detail = f"{taken:.0f} s for {pages:,} pages with {planted:,} copies; {rows:,} chunks"
    at_least("The whole line", SIZE / taken / 1e6, " MB/s", detail=detail)
    at_most("Its peak memory, the whole process", peak / 1e9, " GB", 2)
    gopher(["Load spaCy before the workers are forked."])
    peer = their_line(sample) / sample_size * SIZE
    race("Against datatrove's on a sample", taken, "datatrove", peer, 10, 30)
    times = []
    for count in (1, 2):
        with cluster_of(count) as client:
            line(small, client)
            times.append(line(crawl, client)[0])
    detail = f"{times[1]:.0f} against {times[0]:.0f} s"
    at_least("Two workers against one", times[0] / times[1], "x", 1.7, 1.85, detail)


def run():
    from loguru import logger

    logger.disable("datatrove")
    logging.disable(logging.WARNING)
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        signals(pool)
        tickets(pool)
    agreement()
    recall()
    with tempfile.TemporaryDirectory() as folder:
        whole_line(Path(folder))
