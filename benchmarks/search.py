"""Neighbours, duplicates, BM25 search and edit distances."""

import random
from functools import partial

import bm25s
import numpy as np
import pandas as pd
import Stemmer
from rapidfuzz import distance, process
from sparse_dot_topn import sp_matmul_topn

import lexloom as lx
from benchmarks.harness import DATA, at_least, column, race, seconds

STEMMER = Stemmer.Stemmer("english")


def fresh(matrix):
    """Give an equal matrix that has built no index yet."""
    return matrix.with_meta()


def topn(matrix, k, threshold=None):
    single = matrix.astype(np.float32)  # Its faster type.
    return sp_matmul_topn(single, single.T.tocsr(), k, threshold, sort=True, n_threads=2)


def neighbours():
    lx.sample().count().tfidf().nearest()
    lx.sample().count().tfidf().duplicates(0.9)
    for corpus in ("20 Newsgroups", "IMDB"):
        weights, results = lx.Corpus(column(corpus)).count().tfidf(), {}
        peer = seconds(lambda: results.update(peer=topn(weights.matrix, 11)))  # noqa: B023
        ours = seconds(lambda: results.update(ours=fresh(weights).nearest(k=10)))  # noqa: B023
        expected = results["peer"].sum(dtype=float) - len(weights)  # Less each document's own 1.
        assert abs(results["ours"].score.sum() / expected - 1) < 1e-3
        race(f"Top 10 of every document, {corpus}", ours, "sparse_dot_topn", peer, 5, 8)
    peer = seconds(lambda: results.update(peer=topn(weights.matrix, 11, 0.9)))
    assert len(weights.duplicates(0.9)) == (results["peer"].nnz - len(weights)) // 2
    race(
        "Pairs at a cosine of 0.9, IMDB",
        lambda: fresh(weights).duplicates(0.9),
        "sparse_dot_topn",
        peer,
        10,
        30,
    )


def peer_tokens(texts, **options):
    return bm25s.tokenize(texts, stopwords="en", stemmer=STEMMER, show_progress=False, **options)


def peer_index(texts):
    index = bm25s.BM25(backend="numba")
    index.index(peer_tokens(texts), show_progress=False)
    return index


def peer_search(index, queries):
    tokens, threads = peer_tokens(queries, return_ids=False), 2 if len(queries) > 1 else 1
    return index.retrieve(tokens, k=10, show_progress=False, n_threads=threads).documents


def search():
    texts, chance = column("IMDB"), random.Random(0)
    race(
        "Building the index, IMDB",
        partial(lx.Index, texts),
        "bm25s",
        partial(peer_index, texts),
        10,
        20,
    )
    ours, peer = lx.Index(texts), peer_index(texts)
    long = chance.sample(texts, 1000)
    short = [" ".join(chance.choices(text.split(), k=8)) for text in chance.sample(texts, 5000)]
    for count in (1, 2):  # Both sides compile on first use.
        peer_search(peer, short[:count]), ours.search(short[:count])
    for name, queries in (("short", short), ("long", long)):
        sides = (partial(ours.search, queries), "bm25s", partial(peer_search, peer, queries))
        race(f"{len(queries):,} {name} queries in a batch", *sides, 3, 6)
        some = queries[:300]
        race(
            f"300 {name} queries, one at a time",
            lambda: [ours.search(query) for query in some],  # noqa: B023
            "bm25s",
            lambda: [peer_search(peer, [query]) for query in some],  # noqa: B023
            2,
            4,
        )


def ndcg(rankings, relevant):
    discounts = 1 / np.log2(np.arange(2, 12))
    gains = (
        sum(d for d, document in zip(discounts, ranking, strict=False) if document in wanted)
        / discounts[: len(wanted)].sum()
        for ranking, wanted in zip(rankings, relevant, strict=True)
    )
    return float(np.mean(list(gains)))


def scifact(split="test"):
    """Give the texts, the queries, and the positions of each query's relevant texts."""
    corpus, queries = (
        pd.read_json(DATA / "scifact" / name, lines=True, dtype=False)
        for name in ("corpus.jsonl.gz", "queries.jsonl")
    )
    judged = pd.read_csv(DATA / "scifact" / "qrels" / f"{split}.tsv", sep="\t", dtype=str)
    positions = pd.Index(corpus["_id"]).get_indexer(judged["corpus-id"])
    relevant = pd.Series(positions).groupby(judged["query-id"]).agg(set)
    asked = queries.set_index("_id").text[relevant.index]
    return (corpus.title + " " + corpus.text).tolist(), asked.tolist(), relevant.tolist()


def rankings(table, count):
    found = table.groupby("query").document.agg(list)
    return [found.get(query, []) for query in range(count)]


def quality():
    texts, queries, relevant = scifact()
    index = lx.Index(texts, vectors=lx.Vectors.pretrained())
    ours, fused = (
        ndcg(rankings(index.search(queries, by=by), len(queries)), relevant)
        for by in ("words", "both")
    )
    peer = ndcg(peer_search(peer_index(texts), queries), relevant)
    at_least(
        "SciFact test nDCG@10", ours, "", round(max(0.68, peer), 4), detail=f"bm25s {peer:.4f}"
    )
    at_least("SciFact test nDCG@10, fused", fused, "", round(ours, 4), detail=f"words {ours:.4f}")
    phrases = [" ".join(text.split()[20:25]) for text in texts[::3]]
    sources = [{place} for place in range(0, len(texts), 3)]
    ours, fused = (
        ndcg(rankings(index.search(phrases, by=by), len(phrases)), sources)
        for by in ("words", "both")
    )
    at_least("Abstracts by five of their words, fused", fused, "", detail=f"words {ours:.4f}")


def edit_distances():
    messages = column("SMS")
    words = sorted({word for message in messages for word in message.split()})
    for name, left, right in (
        ("words", words[::3], words[1::3]),
        ("messages", messages[:1500], messages[1500:3000]),
    ):
        peer = partial(process.cdist, left, right, scorer=distance.Levenshtein.distance, workers=2)
        race(
            f"Levenshtein table of {name}",
            partial(lx.levenshtein, left, right),
            "RapidFuzz",
            peer,
            0.9,
        )


def run():
    neighbours()
    search()
    quality()
    edit_distances()
