"""Stems, from PyStemmer."""

import re
import threading
from functools import cache
from typing import Any

import Stemmer

from lexloom.core.messages.errors import InputError
from lexloom.core.messages.options import one_of
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.case import lower
from lexloom.language.codes import NAMES, language_name

ALGORITHMS = ("snowball", "porter")

# Words for each of the stemmers' rules, and those on which Snowball's releases have differed.
_PROBES = """caresses ponies cats agreed plastered motoring hopping filing happy relational
conditional valency digitizer differently vileness operator feudalism decisiveness hopefulness
formality sensibility triplicate electrical revival allowance inference airliner adjustable
replacement adoption communism activate effective probate controlling generously university
universal organization lateral emergency paste evening added offing geologist dying skis news"""

_LINK = re.compile(r"://|\bwww\.\w|\w@[\w-]++\.\w")

_local = threading.local()  # A stemmer keeps state, so each thread has its own.


@cache
def stemmer_name(algorithm: str, language: str) -> str:
    """Give PyStemmer's name for an algorithm in a language."""
    if one_of("algorithm", algorithm, ALGORITHMS) == "porter":
        if language != "en":
            raise InputError(
                f'The Porter stemmer is for English. For {language_name(language)}, use "snowball".'
            )
        return "porter"
    if not has_stemmer(language):
        known = ", ".join(code for code in NAMES if has_stemmer(code))
        raise InputError(
            f"There is no stemmer for {language_name(language)}. There is one for: {known}."
        )
    return NAMES[language]


def stem_words(words: list[str], name: str) -> list[str]:
    """Stem lower-case words. URLs and e-mail addresses stay whole."""
    stems: list[str] = _stemmer(name).stemWords(words)
    # Porter's own program leaves words of two letters alone, and "s" would vanish.
    shortest = 3 if name == "porter" else 0
    return [
        word
        if len(word) < shortest or (("." in word or ":" in word) and _LINK.search(word))
        else stem
        for word, stem in zip(words, stems, strict=True)
    ]


def stem_word(word: str, name: str) -> str:
    """Do as `stem_words` for one word."""
    if word.isalnum() and name != "porter":
        return _stemmer(name).stemWord(word)  # type: ignore[no-any-return]
    return stem_words([word], name)[0]


def _stemmer(name: str) -> Any:
    if name not in _local.__dict__:
        _local.__dict__[name] = Stemmer.Stemmer(name, 0)  # The words are distinct: no cache.
    return _local.__dict__[name]


def stem_all(words: Strings, name: str, language: str) -> Strings:
    """Lower-case and stem words, each distinct one once."""
    vocabulary, ids = Vocabulary.of(lower(words, language))
    return Strings.from_list(stem_words(vocabulary.strings.to_list(), name)).take(ids)


@cache
def fingerprint(name: str) -> str:
    """Give a value that changes with a stemmer's answers; outside English, with its release."""
    if name in ("english", "porter"):
        return " ".join(stem_words(_PROBES.split(), name))
    return ".".join(Stemmer.version().split(".")[:2])


def has_stemmer(language: str) -> bool:
    """Tell whether Snowball knows a language."""
    return NAMES.get(language) in Stemmer.algorithms()
