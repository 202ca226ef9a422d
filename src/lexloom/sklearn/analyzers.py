"""Running one of scikit-learn's analyzers on all documents at once.

`build_analyzer` returns a partial whose keywords are the stages. Looking at those, and not at the
vectorizer's settings, also catches whatever a subclass has overridden. A stage that is
scikit-learn's own runs compiled; any other is called as scikit-learn would call it.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction import text as original

from lexloom.core.compute.arrays import Array, lengths_of, offsets_of
from lexloom.core.text.characters import count_characters
from lexloom.core.text.expansion import expand
from lexloom.core.text.phrases import WORD_ID, Terms, places_of
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.features.character_ngrams import character_ngrams, ngrams_inside
from lexloom.features.ngrams import LONGEST, ngrams
from lexloom.segment.automaton import Automaton
from lexloom.segment.scanner import Scanned, scan_batches
from lexloom.segment.tokenizer import checked_pattern, pattern_automaton
from lexloom.sklearn.preprocessors import Preprocessor, quick_preprocessor

Analyzer = Callable[..., Iterable[Any]]

_BASE = original.CountVectorizer
_WORDS, _CHARACTERS, _INSIDE_WORDS = _BASE._word_ngrams, _BASE._char_ngrams, _BASE._char_wb_ngrams


@dataclass
class Features:
    """Every document's features, as ids."""

    ids: Array
    offsets: Array
    terms: Terms | list[Any]
    """The distinct features: a list if they came from Python, where they can be any objects."""
    chosen: Array | None = None
    """The terms but for stop words, in the order in which scikit-learn meets them; `None` for all.

    That order is the order of a row's values, and so decides the last bit of its norm.
    """


def analyze(analyzer: Analyzer, documents: Iterable[Any]) -> Features:
    """Give what `analyzer` gives for each document."""
    stages: dict[str, Any] = getattr(analyzer, "keywords", {})
    stage = getattr(stages.get("ngrams"), "__func__", None)
    is_known = getattr(analyzer, "func", None) is original._analyze
    if not is_known or stage not in (_WORDS, _CHARACTERS, _INSIDE_WORDS):
        return _by_python(analyzer, documents)
    vectorizer = stages["ngrams"].__self__
    texts, prepare = _decoded(documents, stages["decoder"], vectorizer), stages["preprocessor"]
    if (quick := quick_preprocessor(prepare)) is None:
        texts, quick = list(map(prepare, texts)), _unchanged
        prepare = None
    analyzer = partial(analyzer, decoder=None, preprocessor=prepare)
    low, high = vectorizer.ngram_range
    is_usual = all(isinstance(n, Integral) for n in (low, high)) and 1 <= low <= high <= LONGEST
    if not is_usual or not _all_str(texts):
        return _by_python(analyzer, texts)
    sizes = offsets_of(np.fromiter(map(len, texts), np.int64, len(texts)))
    batches = _Batches(texts, sizes, quick)
    try:
        if stage is _WORDS:
            return _words(batches, stages["tokenizer"], stages["stop_words"], int(low), int(high))
        if stage is _INSIDE_WORDS:
            return _inside_words(batches, int(low), int(high))
        squeeze = partial(vectorizer._white_spaces.sub, " ")
        whole = Strings.from_bytes([squeeze(quick(text)).encode() for text in texts])
        grams, ids, offsets = character_ngrams(whole, int(low), int(high))
        return Features(ids, offsets, grams, _shorter_first(ids, offsets, count_characters(grams)))
    except UnicodeEncodeError:  # scikit-learn keeps a lone surrogate, which UTF-8 cannot hold.
        return _by_python(analyzer, texts)


def as_terms(features: list[Any]) -> Strings | None:
    """Give features as `Strings`, if they all can be."""
    try:
        return Strings.from_bytes(list(map(str.encode, features)))
    except TypeError, UnicodeEncodeError:
        return None


@dataclass
class _Batches:
    """Texts that are prepared a few at a time, so that no second copy of them all is ever held."""

    texts: Sequence[str]
    sizes: Array
    prepare: Preprocessor

    def scan(self, automaton: Automaton) -> Scanned:
        return scan_batches(self._encode, self.sizes, automaton)

    def _encode(self, first: int, last: int) -> Strings:
        return Strings.from_bytes(list(map(str.encode, map(self.prepare, self.texts[first:last]))))


def _words(batches: _Batches, tokenize: Any, stop_words: Any, low: int, high: int) -> Features:
    pattern = getattr(tokenize, "__self__", None)
    is_plain = (
        isinstance(pattern, re.Pattern) and tokenize == pattern.findall and not pattern.groups
    )
    automaton = pattern_automaton(checked_pattern(pattern)) if is_plain else None
    if automaton:
        scanned = batches.scan(automaton)
        found = Features(scanned.ids, scanned.offsets, scanned.vocabulary.strings)
    else:
        found = _by_python(lambda text: tokenize(batches.prepare(text)), batches.texts)
    if stop_words is not None:
        found.chosen = _not_among(found.terms, stop_words).nonzero()[0]
    if high == 1:
        return found
    words = found.terms
    if isinstance(words, list):
        words = Strings.from_bytes(list(map(str.encode, words)))
    assert isinstance(words, Strings)
    kinds = np.zeros(len(words), np.uint8)
    hidden = (
        kinds if found.chosen is None else (places_of(found.chosen, len(words)) < 0).view(np.uint8)
    )
    grams = ngrams(
        Stream(found.ids, found.offsets, words, words, kinds, hidden, ""), low, high, True
    )
    if isinstance(grams.forms, Strings):  # Words with spaces: two n-grams may be spelled alike.
        vocabulary, same = Vocabulary.of(grams.forms)
        return Features(same[grams.ids], grams.offsets, vocabulary.strings)
    chosen = _shorter_first(grams.ids, grams.offsets, grams.forms.pool.sizes // WORD_ID.itemsize)
    return Features(grams.ids, grams.offsets, grams.forms, chosen)


def _inside_words(batches: _Batches, low: int, high: int) -> Features:
    automaton = pattern_automaton(r"\S+")
    assert automaton
    scanned = batches.scan(automaton)
    words = scanned.vocabulary.strings
    grams, members, starts = ngrams_inside(words, np.ones(len(words), bool), low, high)
    chosen = _shorter_first(members, starts, count_characters(grams))
    return Features(*expand(scanned.ids, scanned.offsets, starts, members), grams, chosen)


def _shorter_first(ids: Array, offsets: Array, lengths: Array) -> Array:
    """Order n-grams, which are numbered as they appear, by the row that has them first and by length."""
    starts = offsets[:-1][lengths_of(offsets) > 0]
    seen = np.maximum.accumulate(np.maximum.reduceat(ids, starts)) + 1
    first_rows = np.arange(len(starts)).repeat(np.diff(seen, prepend=0))
    return (first_rows * (LONGEST + 1) + lengths).argsort(kind="stable")


def _not_among(terms: Terms | list[Any], stop_words: Any) -> Array:
    if isinstance(terms, Strings):
        listed = as_terms(list(stop_words)) if isinstance(stop_words, frozenset) else None
        if listed is not None:
            return Vocabulary.of(listed)[0].find(terms) < 0
        terms = terms.to_list()
    assert isinstance(terms, list)
    return np.array([term not in stop_words for term in terms], bool)


def _by_python(analyzer: Analyzer, documents: Iterable[Any]) -> Features:
    numbers: dict[Any, int] = defaultdict(count().__next__)
    ids, offsets, number = array("i"), [0], numbers.__getitem__
    for document in documents:
        ids.fromlist(list(map(number, analyzer(document))))
        offsets.append(len(ids))
    return Features(np.frombuffer(ids, np.int32), np.array(offsets, np.int64), list(numbers))


def _decoded(documents: Iterable[Any], decode: Any, vectorizer: Any) -> list[Any]:
    if getattr(decode, "__func__", None) is _BASE.decode and vectorizer.input == "content":
        documents = (
            documents.tolist() if isinstance(documents, np.ndarray | pd.Series) else list(documents)
        )
        if _all_str(documents):
            return documents
    return list(map(decode, documents))


def _all_str(values: Iterable[Any]) -> bool:
    return set(map(type, values)) <= {str, np.str_}


def _unchanged(text: str) -> str:
    return text
