"""A small use of every feature, which compiles its kernels and leaves them on disk."""

import gc
import multiprocessing
import os
import subprocess
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
from numba.core import event

import lexloom as lx
from lexloom.core.compute.kernel_cache import kernel_folder
from lexloom.core.compute.threads import thread_count
from lexloom.core.files.scratch import Scratch
from lexloom.core.messages.progress import task
from lexloom.embeddings.formats.spacy_models import hash_words

type Stop = Callable[[Path], object]
"""Is given an empty folder."""

_ODD = "<p>Café &amp; 2 ﬁgs: www.example.org, ann@example.org</p>\n> On 2024-01-05, call 555-0100."


def _corpus() -> lx.Corpus:
    return lx.concat([lx.sample(), lx.sample().head(2)])


def _sentences(folder: Path) -> None:
    lx.Corpus(_ODD).sentences()


def _surveying(folder: Path) -> None:
    """What a report needs once its sentences and trees are there."""
    counts = _corpus().tokenize().ngrams(1, 2).count()
    _corpus().duplicates(), counts.top_terms(), counts.tfidf().similarity()
    counts.keyness("subject"), counts.cluster(2), counts.tfidf().coordinates()


def _cleaning(folder: Path) -> None:
    names = "html urls emails digits punctuation accents gutenberg mail mojibake"
    lx.Corpus([_ODD, "From: a\n\n*** START OF"]).clean(**dict.fromkeys(names.split(), True))


def _reading(folder: Path) -> None:
    for suffix in ("csv", "jsonl", "parquet", "xlsx"):
        _corpus().with_meta(note="é,\n").export(path := folder / f"a.{suffix}")
        lx.read(path, text="text")
    (folder / "a.json").write_text('[{"text": "a"}, {"text": "b"}]')
    (folder / "b.csv").write_bytes(b"id,text\r\n1,a\r\n")
    lx.read([folder / "a.json", folder / "b.csv"], text="text")


def _counting(folder: Path) -> None:
    tokens = _corpus().tokenize()
    words = tokens.words().lower()
    (
        tokens.to_pandas(),
        tokens.kwic("the"),
        words.frequencies("subject"),
        words.lookup({"a": ["of the", "b*"]}),
    )
    words.join_phrases(words.collocations()).stem().to_lists()
    words.char_ngrams(3).count(), lx.Corpus(_ODD).tokenize("treebank").to_pandas()
    words.count(min_docs=2).group("subject").bm25().to_pandas()


def _comparing(folder: Path) -> None:
    weights = _corpus().count().tfidf()
    weights.nearest(), weights.duplicates(0.9)
    _corpus().drop_duplicates(against=_ODD), lx.jaccard("a", "b")
    lx.Index(_corpus()).search("bread", snippets=True, explain=True)
    lx.Index([" ".join(map(str, range(70)))] * 8000).search("7")  # A large one has coarse weights.


def _learning(folder: Path) -> None:
    corpus = _corpus()
    for model in ("auto", "nb", "logistic", "knn"):
        lx.train(corpus, "subject", model, vectors=False).evaluate(corpus, "subject")
    lx.train(corpus, np.arange(len(corpus)) % 2, vectors=False).predict(_ODD)
    lx.train(corpus, np.arange(len(corpus)), regression=True, vectors=False).predict(corpus)


def _embedding(folder: Path) -> None:
    corpus = _corpus()
    vectors = corpus.tokenize().word2vec(min_count=1, epochs=1)
    corpus.tokenize().word2vec(min_count=1, epochs=1, model="cbow")
    for name in ("a.vec", "a.bin"):
        vectors.export(folder / name)
        lx.Vectors.load(folder / name).nearest("the")
    hash_words(corpus._texts)  # For spaCy's models.
    for weights in ("mean", "sif"):
        rows = vectors.embed(corpus, weights=weights)
    rows.nearest(), rows.cluster(2), rows.duplicates(0.99), lx.train(rows, "subject").predict(rows)
    lx.Index(corpus, vectors=vectors).search("bread")


def _themes(folder: Path) -> None:
    counts = _corpus().count()
    counts.topics(2).coherence, counts.cluster(2).typical()


def _parsing(folder: Path) -> None:
    tokens = lx.Tokens.from_lists([["Jane", "Smith", "paid", "$", "4", "in", "Paris", "."]])
    tokens.entities(), tokens.parse().noun_phrases()


def _annotating(folder: Path) -> None:
    corpus = lx.Corpus([*lx.sample(), "Jane Smith paid $4 for the awful soup in Paris."])
    corpus.tokenize().lemmatize().join_entities(), corpus.relations(), corpus.noun_phrases()
    (
        corpus.entities(),
        corpus.aspects(),
        corpus.keyphrases(),
        corpus.summaries(),
        corpus.statistics(),
    )
    lx.sentiment(_ODD), lx.pos_tag(["Go"]), corpus.explain_sentiment()


def _preparing(folder: Path) -> None:
    lx.Corpus([*_corpus(), _ODD]).export(path := folder / "a.parquet")
    scan = lx.scan(path, "text", batch_bytes=9000).measure("language", "quality")
    scan.drop_duplicates().redact().chunks(9).count().save(folder / "a.lexloom")


STOPS: tuple[Stop, ...] = (
    _sentences,
    _parsing,
    _reading,
    _surveying,
    _counting,
    _cleaning,
    _comparing,
    _learning,
    _embedding,
    _preparing,
    _annotating,
    _themes,
)
"""One that needs another's kernels would wait for them, so it comes well after it."""


def take(stops: Sequence[Stop]) -> None:
    """Make the stops on all cores. Numba compiles on one thread a process."""
    spawning = multiprocessing.get_context("spawn")
    with (
        task("Compiling", len(stops)) as advance,
        ProcessPoolExecutor(min(thread_count(), len(stops)), spawning) as pool,
    ):
        for future in as_completed([pool.submit(_visit, stop) for stop in stops]):
            future.result()
            advance(1)


@contextmanager
def ahead_of_need(*names: str) -> Iterator[None]:
    """If the block has to compile, have the other cores make the stops that it will need later.

    Each core starts with one of its own, and goes on with the last.
    """
    with ExitStack() as running, event.install_listener("numba:compile", _Ahead(names, running)):
        yield


class _Ahead(event.Listener):  # type: ignore[misc]
    def __init__(self, names: Sequence[str], running: ExitStack) -> None:
        own = names[: thread_count() - 1] if kernel_folder() else []
        self._waiting = [dict.fromkeys([name, names[-1]]) for name in own]
        self._running = running

    def on_start(self, happening: object) -> None:
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        while self._waiting:
            command = [sys.executable, "-P", "-m", __name__, *self._waiting.pop()]
            process = self._running.enter_context(subprocess.Popen(command, **quiet))  # type: ignore[call-overload]
            self._running.callback(process.kill)  # A half-written kernel is never run.

    def on_end(self, happening: object) -> None:
        pass


def _visit(stop: Stop) -> None:
    os.environ["LEXLOOM_PROGRESS"] = "0"
    gc.set_threshold(200_000)  # The compiler makes objects by the million.
    with Scratch() as folder, warnings.catch_warnings(action="ignore", category=lx.LexloomWarning):
        stop(folder)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        _visit(globals()[f"_{name}"])
