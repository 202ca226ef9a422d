"""Scoring a search's best hits again, by a cross-encoder."""

from functools import lru_cache

import numpy as np

from lexloom.core.messages import progress
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.spelling import Message
from lexloom.core.sparse.csr import Rows
from lexloom.core.sparse.ranking import best_of_rows
from lexloom.core.text.strings import Strings
from lexloom.embeddings.neural.loading import CROSS_ENCODER, Home
from lexloom.embeddings.neural.network import require_runtime
from lexloom.embeddings.neural.transformer import Transformer
from lexloom.language.codes import language_name
from lexloom.models.published import content_of

CANDIDATES = 20
"""So many hits at least are scored again."""


@lru_cache(1)
def cross_encoder(source: str | bool, language: str) -> Transformer:
    """Give the default cross-encoder, or another by its name or folder. The last one is kept."""
    require_runtime()
    home = Home(CROSS_ENCODER if isinstance(source, bool) else source)
    if home.language not in (None, language):
        raise InputError(
            f"{home.name} is for English, and would mislead on {language_name(language)}. Name a "
            "multilingual cross-encoder, as in "
            + Message('rerank="owner/name"', "--reranker owner/name", "--reranker")
            + "."
        )
    return content_of(home.load(scores=True))


def reranked(hits: Rows, queries: Strings, texts: Strings, model: Transformer, k: int) -> Rows:
    """Keep each query's `k` best hits by the model's score, from 0 to 1."""
    scores = np.empty(len(hits.values))
    with progress.task("Reranking", len(queries)) as advance:
        for number, query in enumerate(queries.to_list()):
            own = slice(*hits.offsets[number : number + 2])
            if found := texts.take(hits.columns[own].astype(np.int64)).to_list():
                scores[own] = model.score(query, found, quantize=True)
            advance(1)
    return best_of_rows(hits.with_values(1 / (1 + np.exp(-scores))), k)
