"""What a corpus is about, by the method that suits the length of its texts."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from lexloom.core.messages.errors import InputError, InputTypeError, MissingExtraError
from lexloom.explore.sampling import evenly_spaced
from lexloom.language.codes import check_assumed
from lexloom.language.stoplists import fillers_of, has_stopwords, scraps_of
from lexloom.objects.encoders import BaseEncoder
from lexloom.objects.themes import Themes
from lexloom.objects.vectors import Vectors
from lexloom.recipe.theme_steps import MixSentences

_LONGEST_SHORT_TEXT = 100  # Words, on average.


def content_words(corpus: Any) -> Any:
    """Give a corpus's words in lower case, without stop words where the language has a list."""
    words = corpus.tokenize().words().lower()
    return words.drop_stopwords() if has_stopwords(corpus.language) else words


def without_fillers(tokens: Any) -> Iterator[Any]:
    """Yield the tokens as they are, and after each verb that drops what names no subject."""
    yield tokens
    if listed := fillers_of(tokens._language):
        yield (tokens := tokens.drop_stopwords(listed))
    if scraps := scraps_of(tokens._language):
        yield tokens.drop(pattern=scraps)


def has_long_texts(corpus: Any) -> bool:
    """Tell whether the texts have enough words each for topics to be found by words alone."""
    some = corpus._take(evenly_spaced(len(corpus), 2000)).tokenize().words().lengths
    return bool(np.mean(some[some > 0] if some.any() else 0) > _LONGEST_SHORT_TEXT)


def subjects_of(
    corpus: Any,
    vectors: Any,
    terms: Callable[[Any], Any] = content_words,
    fillers: bool = True,
    **settings: Any,
) -> Themes:
    """Find topics as `Corpus.topics` does, on the tokens that `terms` makes. `fillers` drops those too."""
    if not (vectors is False or isinstance(vectors, BaseEncoder | None)):
        raise InputTypeError("vectors must be an encoder, such as lx.Encoder.load(), or False.")

    def telling(texts: Any) -> Any:
        return [*without_fillers(terms(texts))][-1] if fillers else terms(texts)

    check_assumed("topics", corpus._other_language)
    if has_long_texts(corpus):
        if isinstance(vectors, BaseEncoder):
            return vectors.embed(corpus).cluster(**settings)
        return telling(corpus).count().topics(**settings)  # type: ignore[no-any-return]
    if vectors is None and corpus.language == "en":
        with suppress(MissingExtraError):
            vectors = Vectors.pretrained()
    step, sentences = MixSentences(corpus.language), corpus.sentences()
    if not isinstance(vectors, BaseEncoder):
        source = telling(sentences).count()
    elif vectors._step.takes == "tokens":
        source = vectors.embed(telling(sentences))
    else:
        source = vectors.embed(sentences)
    if not source._is_filled.any():
        raise InputError(
            "No text names a subject: they have only stop words and fillers such as great."
        )
    owners = corpus._index().get_indexer(sentences._documents.table["document"])
    return source.cluster(**settings)._mixed(step, owners, corpus)  # type: ignore[no-any-return]
