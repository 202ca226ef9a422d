"""Transformers: speed beside fastembed, and what they add to search and to clusters."""

import numpy as np
import pandas as pd
from fastembed import TextEmbedding
from fastembed.common.model_description import ModelSource, PoolingType
from scipy.stats import spearmanr
from sklearn.metrics import normalized_mutual_info_score

import lexloom as lx
from benchmarks.harness import DATA, at_least, race
from benchmarks.search import ndcg, rankings, scifact
from lexloom.compare.dense import unit_vectors
from lexloom.models.sources import Repository

EXPORT = "Xenova/all-MiniLM-L6-v2"
POSTS, RERANKED = 3000, 60


def peer():
    """Give fastembed with the same model, as Hugging Face has it for ONNX Runtime."""
    folder = Repository(EXPORT).download(["*.json", "onnx/model.onnx"])
    source = ModelSource(hf=EXPORT)
    TextEmbedding.add_custom_model(EXPORT, PoolingType.MEAN, True, source, 384, "onnx/model.onnx")
    return TextEmbedding(EXPORT, specific_model_path=str(folder))


def speed(encoder):
    pairs, theirs = pd.read_parquet(DATA / "stsb" / "test.parquet"), peer()
    texts = [*pairs.sentence1, *pairs.sentence2]
    sides = (
        lambda texts: encoder.embed(texts).matrix,
        lambda texts: np.array(list(theirs.embed(texts, batch_size=32))),
    )
    halves = (np.split(unit_vectors(side(texts)), 2) for side in sides)
    ours, others = (100 * spearmanr((a * b).sum(axis=1), pairs.score)[0] for a, b in halves)
    at_least("STS-B Spearman, MiniLM", ours, "", 81.5, detail=f"fastembed {others:.1f}")
    race("MiniLM on STS-B", lambda: sides[0](texts), "fastembed", lambda: sides[1](texts), 1.8, 3)
    one = texts[:1]
    race(
        "MiniLM, one sentence", lambda: sides[0](one), "fastembed", lambda: sides[1](one), calls=50
    )


def search(encoder):
    texts, queries, relevant = scifact()
    index = lx.Index(texts, vectors=encoder)

    def score(size=None, **options):
        asked = queries[:size]
        return ndcg(rankings(index.search(asked, **options), len(asked)), relevant[:size])

    detail = f"words {score(by='words'):.3f}, meaning {score(by='meaning'):.3f}"
    at_least("SciFact nDCG@10, fused with MiniLM", score(), "", 0.72, 0.75, detail)
    name, detail = f"The first {RERANKED} queries, reranked", f"fused {score(RERANKED):.3f}"
    at_least(name, score(RERANKED, rerank=True), "", detail=detail)


def clusters(encoder):
    posts = pd.read_parquet(DATA / "20newsgroups" / "test.parquet").sample(POSTS, random_state=0)
    corpus = lx.Corpus(posts.text_clean)
    words = corpus.tokenize().words().lower().drop_stopwords().count()
    ours, by_words = (
        np.mean(
            [
                normalized_mutual_info_score(
                    posts.label, rows.cluster(20, seed=seed).assignments.fillna(-1)
                )
                for seed in range(3)
            ]
        )
        for rows in (encoder.embed(corpus), words)
    )
    name = f"Clusters' NMI with MiniLM, {POSTS:,} newsgroup posts"
    at_least(name, ours, "", 0.5, 0.6, f"by words {by_words:.3f}")


def run():
    encoder = lx.Encoder.load()
    speed(encoder)
    search(encoder)
    clusters(encoder)
