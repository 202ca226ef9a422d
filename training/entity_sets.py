"""The labelled sets, brought to Universal NER's conventions.

A name has no title and no article, and neither a nationality nor a handle is one. Where a set
cannot tell what that convention would say, a span allows several answers.
"""

import re
from collections import Counter
from functools import cache
from typing import NamedTuple

from lexloom.annotate.entities.recognizer import ORGANIZATION, PERSON, PLACE
from training import sources

NOTHING = 3
ANY = (PERSON, ORGANIZATION, PLACE, NOTHING)


class Span(NamedTuple):
    start: int
    end: int
    types: tuple[int, ...]
    is_exact: bool = True
    """Otherwise only the types are known, and not where names start and end."""


class Example(NamedTuple):
    words: list[str]
    spans: list[Span]


# The first pattern that a set's label starts with gives its types.
_TYPES = {
    "building-(hotel|restaurant|hospital|library|theater)|FAC": (PLACE, ORGANIZATION),
    "organization-religion|magazine|academicjournal|conference": (ORGANIZATION, NOTHING),
    "product-software|product-other|product$": (ORGANIZATION, NOTHING),  # As Google is.
    "other-god": (PERSON, NOTHING),
    "other-astronomything|astronomicalobject": (PLACE, NOTHING),
    "PER|person|researcher|writer|musicalartist|politician|scientist": (PERSON,),
    "ORG|organi|university|band|politicalparty|corporation|group": (ORGANIZATION,),
    "LOC|GPE|location|building|country": (PLACE,),
}
_TITLES = """Mr Mrs Ms Miss Dr Sir Lady Lord Madame Monsieur Mademoiselle Master Captain Colonel
    General Major Professor Prof President Senator Judge Doctor Aunt Uncle Cousin Father Rev
    Reverend Mme Messrs Squire Count Countess Prince Princess King Queen Governor"""
_LEADING = {title.lower() + stop for title in _TITLES.split() for stop in ("", ".")} | {"the", "."}
_INSIDE_NAMES = {"of", "de", "la", "le", "van", "von", "and", "the", "du", "da", "'s", "on", "upon"}


@cache
def _types_of(label):
    return next((it for pattern, it in _TYPES.items() if re.match(pattern, label)), (NOTHING,))


@cache
def _nationalities():
    adjectives = {word for word in sources.wordnet_words("adj") if word.istitle()}
    ends = ("an", "ese", "ish", "i", "ic", "ch", "ss", "ek")
    found = {word for word in adjectives if word.endswith(ends)} | {"Soviet", "Arab", "Argentine"}
    return found | {word + "s" for word in found}


def spans_of(sentence):
    """Give a sentence's names as they are labelled."""
    spans = []
    for place, token in enumerate(sentence):
        if token.tag != "O":
            types = _types_of(token.tag[2:])
            if token.tag[0] == "I" and spans and spans[-1][1:3] == (place, types):
                spans[-1] = spans[-1]._replace(end=place + 1)
            else:
                spans.append(Span(place, place + 1, types))
    return spans


def _conformed(span, words, name):
    """Give what Universal NER would make of another set's span, or `None`."""
    start, end = span[:2]
    if words[start][0] == "@" or (start and words[start - 1] == "@"):
        return None
    if name == "sec_filings" and words[start].lower() in ("lender", "borrower"):
        return None
    is_person = span.types == (PERSON,)
    while start < end - 1 and (
        words[start] in ("the", "#") or (is_person and words[start].lower() in _LEADING)
    ):
        start += 1
    own = words[start:end]
    if not is_person and own[-1] in _nationalities() and (len(own) == 1 or span.types == (PLACE,)):
        return None if len(own) == 1 else Span(start, end, (*span.types, NOTHING), False)
    is_described = any(word.islower() and word not in _INSIDE_NAMES for word in own)
    if NOTHING in span.types and span.types != (NOTHING,) and len(own) > 1:
        return Span(start, end, span.types, False)
    if own[0] == "The" or (is_described and name in ("litbank", "redocred", "few_nerd")):
        return Span(start, end, (*span.types, NOTHING), False)
    return span._replace(start=start)


def _unmarked(words, spans):
    """Yield the runs of a partly labelled sentence that may hide a name."""
    taken = {place for span in spans for place in range(span.start, span.end)}
    capitals = {
        place
        for place, word in enumerate(words)
        if place not in taken and not word.islower() and re.search(r"[^\W\d]", word)
        if word not in _nationalities() and (place or word.lower() not in _common_words())
    }
    for place, word in enumerate(words):
        is_link = word in _INSIDE_NAMES or word in "-&.,"
        near = {place - 1, place - 2} & capitals and {place + 1, place + 2} & capitals
        if place in capitals or (is_link and near and place not in taken):
            yield Span(place, place + 1, ANY, False)


@cache
def _common_words():
    counts = Counter(it.word for sentence in sources.treebank("ewt", "train") for it in sentence)
    return {word for word, count in counts.items() if count >= 20}


def examples(path, conform=True):
    """Read a file such as "btc/train"."""
    name, found = path.split("/")[0], []
    for sentence in sources.entity_set(path):
        words, spans = [token.word for token in sentence], spans_of(sentence)
        if conform and name != "uner_ewt":
            spans = list(filter(None, (_conformed(span, words, name) for span in spans)))
        if name == "few_nerd_partial":
            spans += _unmarked(words, spans)
        found.append(Example(words, sorted(it for it in spans if it.types != (NOTHING,))))
    return found
