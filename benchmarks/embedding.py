"""Document vectors from the pretrained model."""

from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
import wordllama
from model2vec import StaticModel
from tokenizers import Tokenizer

import lexloom as lx
from benchmarks.harness import DATA, at_least, column, race, seconds

SLICE = 10


def sts(vectors):
    pairs = pd.read_parquet(DATA / "stsb" / "test.parquet")
    left, right = (vectors.embed(pairs[side]).matrix for side in ("sentence1", "sentence2"))
    cosines = (
        (left * right).sum(axis=1) / np.linalg.norm(left, axis=1) / np.linalg.norm(right, axis=1)
    )
    return 100 * pairs.score.corr(pd.Series(cosines), "spearman")


def embed_anew(texts):
    """Load the model each time, since its tokenizer remembers the words that it has seen."""
    lx.Vectors.pretrained.cache_clear()
    return lx.Vectors.pretrained().embed(texts).matrix


def peers():
    """Give WordLlama's call, and model2vec's on the same vectors."""
    # It looks for its tokenizer only in a cache of downloads, though its wheel holds the file.
    folder = Path(wordllama.__file__).parent / "tokenizers"
    with patch.object(wordllama.WordLlama, "get_cache_dir", return_value=folder):
        llama = wordllama.WordLlama.load(disable_download=True)
    tokenizer = Tokenizer.from_str(llama.tokenizer.to_str())
    tokenizer.no_padding()
    static = StaticModel(llama.embedding, tokenizer)
    return llama.embed, partial(static.encode, max_length=None)


def run():
    at_least("STS Benchmark test, Spearman", sts(lx.Vectors.pretrained()), "", 77, 80)
    texts = column("IMDB")
    ours = seconds(partial(embed_anew, texts))
    llama, static = peers()
    for name, embed, must, aim in (("WordLlama", llama, 5, 20), ("model2vec", static, 2, 5)):
        part = texts[::SLICE]
        scaled = seconds(partial(embed, part)) * sum(map(len, texts)) / sum(map(len, part))
        race("Embedding IMDB", ours, f"{name} (from 1 text in {SLICE})", scaled, must, aim)
