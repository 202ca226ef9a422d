"""English lemmas: a table for each tag, and rules of spelling for the words that it lacks."""

import re
import zlib
from collections.abc import Callable, Sequence
from functools import cache
from importlib.resources import files
from os.path import commonprefix

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.options import one_of
from lexloom.core.text.strings import Strings
from lexloom.language.endings import ANY, INFLECTED_LIKE, RULES
from lexloom.language.tagset import TAGS

FOLDER = files("lexloom.language") / "data" / "english"

_RULES_VERSION = 1  # Raise it when a change in the code changes a lemma.
_FILES = ("inflections.tsv", "function_words.tsv", "common_words.txt")
_KEEPS_CASE = frozenset({"NNP", "NNPS", "ADD", "NFP", "SYM"})
_ACRONYMS = frozenset({"US", "AIDS"})  # These are far likelier than "us" and "aids" in capitals.
_VERBATIM = re.compile(r"[@#:;=]|www\.|[\w.+-]{1,64}(?:@|://)", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3}){1,9}(?:\.\d+)?")

Lemmatizer = Callable[[str], str]


def lemma_of(word: str, tag: str | None = None) -> str:
    """Give the lemma of a word with a Penn tag or, without one, that of its likeliest reading.

    >>> lemma_of("leaves", "NNS"), lemma_of("leaves", "VBZ"), lemma_of("was")
    ('leaf', 'leave', 'be')
    """
    lemmatizers = _lemmatizers()
    return (lemmatizers.get(tag) or lemmatizers[one_of("The tag", tag, TAGS)])(word)


def lemmas_of(words: Strings, tags: Array, tagset: Sequence[str] = TAGS) -> Strings:
    """Give the lemma of each word, whose tag is a position in `tagset`."""
    lemmatizers = [_lemmatizers()[tag] for tag in tagset]
    pairs = zip(words.to_list(), tags.tolist(), strict=True)
    return Strings.from_list([lemmatizers[tag](word) for word, tag in pairs])


def is_known_word(word: str) -> bool:
    """Tell whether the dictionary has a word or its lemma; with a capital, whether it is a name."""
    return lemma_of(word) in _common_words() if word.islower() else word in _names()


@cache
def _names() -> frozenset[str]:
    return frozenset(_read("names.txt").split())


@cache
def fingerprint() -> str:
    """Give a value that changes when the lemmas do."""
    return f"{_RULES_VERSION}-{zlib.crc32(''.join(map(_read, _FILES)).encode()):08x}"


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")  # Text mode evens out line ends.


@cache
def _common_words() -> frozenset[str]:
    return frozenset(_read("common_words.txt").split())


@cache
def _lemmatizers() -> dict[str | None, Lemmatizer]:
    tables: dict[str, dict[str, str]] = {tag: {} for tag in (*TAGS, ANY)}
    for line in _read("inflections.tsv").splitlines():
        tag, form, lemma = line.split("\t")
        tables[tag][form] = lemma
    for tag, model in INFLECTED_LIKE.items():
        tables[tag] = tables[model].copy()
    # The tagger may miss a rare irregular plural, such as "geese", which can be nothing else.
    words = _common_words()
    tables["NN"] |= {
        form: lemma
        for form, lemma in tables["NNS"].items()
        if form[-1] != "s" and form not in words
    }
    for line in _read("function_words.tsv").splitlines():
        tags, forms, lemma = line.split("\t")
        for tag in tags.split():
            tables[tag].update(dict.fromkeys(forms.split(), lemma))
    return {None if tag == ANY else tag: _lemmatizer(tag, tables[tag]) for tag in tables}


def _lemmatizer(tag: str, table: dict[str, str]) -> Lemmatizer:
    rule = RULES.get(INFLECTED_LIKE.get(tag, tag))

    def of_lower_case(form: str) -> str:
        if form in table:
            return table[form]
        if rule is None:
            return form
        start, hyphen, last = form.rpartition("-")
        return start + hyphen + table[last] if last.isalpha() and last in table else rule(form)

    def of_common_word(word: str) -> str:
        if word.isalpha():
            return of_lower_case(word.lower())
        if _VERBATIM.match(word):
            return word
        if tag == "CD" and _THOUSANDS.fullmatch(word):
            return word.replace(",", "")
        return of_lower_case(word.lower().replace("’", "'"))

    def of_name(word: str) -> str:
        if rule is None or _VERBATIM.match(word):
            return word
        form = word.lower().replace("’", "'")
        lemma = of_lower_case(form)
        if lemma == form or len(form) != len(word):
            return word
        shared = len(commonprefix([form, lemma]))  # noqa: RUF071
        return word[:shared] + (lemma[shared:].upper() if word.isupper() else lemma[shared:])

    def of_untagged(word: str) -> str:
        lemma = of_common_word(word)
        # A capital on a word that no dictionary has marks a name.
        is_name = not word.islower() and (word in _ACRONYMS or lemma not in _common_words())
        return word if is_name else lemma

    return of_untagged if tag == ANY else of_name if tag in _KEEPS_CASE else of_common_word
