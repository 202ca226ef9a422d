"""Lists of stop words."""

import re
from functools import cache
from importlib.resources import files

from lexloom.core.messages.errors import InputError, listing
from lexloom.language.codes import language_code, language_name

_FOLDER = files("lexloom.language") / "data" / "stopwords"
_NAMED = re.compile("nltk|sklearn|fillers(-[a-z]{2})?")
# A lone character is often part of a name, and two hiragana are part of a verb.
_SCRAPS = {"zh": ".", "ja": ".|[ぁ-ゖ]{2}"}

ALSO_NAMES = ("us", "who", "may")
"""English stop words that a search must still find: the US, the WHO, in May."""


def stopwords(name: str = "en") -> list[str]:
    """Show a stop list, sorted: a language's, "nltk", "sklearn", or "fillers" such as love and really.

    >>> "the" in lx.stopwords("en"), "not" in lx.stopwords("en")
    (True, False)
    """
    library = name.strip().lower() if isinstance(name, str) else ""
    return list(_load(library if _NAMED.fullmatch(library) else language_code(name)))


@cache
def _load(name: str) -> tuple[str, ...]:
    if name == "sklearn":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        return tuple(sorted(ENGLISH_STOP_WORDS))
    if not (_FOLDER / f"{name}.txt").is_file():
        known = sorted(
            file.name.removesuffix(".txt") for file in _FOLDER.iterdir() if "-" not in file.name
        )
        raise InputError(
            f"There is no stop list for {language_name(name)}. "
            f"Give your own list of words, or one of: {listing([*known, 'sklearn'], 50)}."
        )
    lines = (_FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(sorted({word for line in lines if line[:1] != "#" for word in line.split()}))


def empty_words(language: str) -> list[str]:
    """List the words that name no subject, as far as a language's are known."""
    listed = stopwords(language) if has_stopwords(language) else []
    return listed + (stopwords(name) if (name := fillers_of(language)) else [])


def fillers_of(language: str) -> str | None:
    """Name a language's list of the words that are no stop words, and still name no subject."""
    name = "fillers" if language == "en" else f"fillers-{language}"
    return name if has_stopwords(name) else None


def scraps_of(language: str) -> str | None:
    """Give the pattern of a language's tokens that are too short to name a subject."""
    return _SCRAPS.get(language)


def has_stopwords(language: str) -> bool:
    """Tell whether there is a list for a language's code."""
    return (_FOLDER / f"{language}.txt").is_file()
