"""The lemma of a word of which only the class is known, such as "verb"."""

from lexloom.core.messages.errors import InputError
from lexloom.language.lemmas import lemma_of
from lexloom.language.tagset import TAGS

# For each class, the inflections to try and the endings that allow each. The first change wins.
_INFLECTIONS = {
    "noun": {"NNS": ""},
    "verb": {"VBG": "ing", "VBZ": "s", "VBD": "", "VBN": "", "VBP": ""},
    "adjective": {"JJS": "st", "JJR": ""},
    "adverb": {"RBS": "st", "RBR": ""},
}
_WORDNET_LETTERS = {"n": "noun", "v": "verb", "a": "adjective", "s": "adjective", "r": "adverb"}
_BY_NAME = _INFLECTIONS | {letter: _INFLECTIONS[name] for letter, name in _WORDNET_LETTERS.items()}
_TAGS = frozenset(TAGS)


def lemma_as(word: str, pos: str | None) -> str:
    """Give the lemma under a Penn tag, a class or a WordNet letter; with `None`, the likeliest."""
    if pos is None or pos in _TAGS:
        return lemma_of(word, pos)
    inflections = _BY_NAME.get(str(pos).lower())
    if inflections is None:
        raise InputError(
            f'pos cannot be {pos!r}. Give "n", "v", "a" or "r", or a Penn tag such as "VBD".'
        )
    lower = word.lower()
    for tag, ending in inflections.items():
        if lower.endswith(ending) and (lemma := lemma_of(word, tag)) != lower:
            # The rules would also take an ending off "clever" and "honest".
            is_doubtful = tag[:2] in ("JJ", "RB") and lemma[:2] == lower[:2]
            return lower if is_doubtful and lemma_of(lower) == lower else lemma
    return lower
