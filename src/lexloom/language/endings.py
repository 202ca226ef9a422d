"""Taking the regular endings off English words, by spelling alone.

The lemmatizer's tables list the known words that these rules get wrong, so build the tables again
after a change here. Words are in lower case.
"""

import re
from collections.abc import Callable

_VOWEL = re.compile("[aeiouyà-æè-ïò-öù-ü]")
_DOUBLED = re.compile(r"[^aeiou][aeiou]([bdgkmnprtv])\1$|qui(tt|pp|zz)$")
_LOST_ITS_E = re.compile(
    r"""(?: [cuv] | [^z]z | [^s]s | [^gn]g | [^aeiou]ang | [bcdfgkptz]l
          | (?:[^aeiou]|qu) (?:[aiou][bdkm] | [aiu][lnr] | [au]t | ap)
          | [iu]at | ^[^aeiou]+ [aiouy] [lnprt]
        )$""",
    re.VERBOSE,
)
_CHILDREN = re.compile("children$")
_ENDING = 8  # No rule looks further back.


def without_s(word: str) -> str:
    """Undo a plural, or a verb's third person."""
    if word[-1:] != "s":
        return word[:-2] + "an" if word.endswith("men") else _CHILDREN.sub("child", word)
    if word[-2:] == "'s":
        return word[:-2] or word
    if len(word) < 3 or word.endswith(("ss", "us", "sis")):
        return word
    if word.endswith("ies") and len(word) > 7:  # New short words are like "selfie" and "hoodie".
        return word[:-3] + "y"
    return word[:-2] if word.endswith(("sses", "shes", "ches", "xes", "zzes")) else word[:-1]


def _without(ending: str) -> Callable[[str], str]:
    def undo(word: str) -> str:
        stem = word.removesuffix(ending)
        if len(stem) in (len(word), 1) or not _VOWEL.search(stem):
            return word
        if stem[-1] == "i" and ending != "ing":
            return stem[:-1] + "y"
        last = stem[-_ENDING:]
        if _DOUBLED.search(last):
            return stem[:-1]
        return stem + "e" if _LOST_ITS_E.search(last) else stem.rstrip("'-")

    return undo


without_ed, without_er, without_est = _without("ed"), _without("er"), _without("est")
_without_ing = _without("ing")


def without_ing(word: str) -> str:
    """Undo -ing, also when it is spelled -in or -in'."""
    return _without_ing(word.removesuffix("'") + "g" if word.endswith(("in", "in'")) else word)


def without_any(word: str) -> str:
    """Undo whichever ending a word of unknown tag seems to have."""
    if word[-1:] == "s":
        return without_s(word) if "/" not in word and "." not in word else word
    return without_ed(word) if word[-1:] == "d" else _without_ing(word)


ANY = "any"
"""Stands for the tag of a word that has none."""

RULES: dict[str, Callable[[str], str]] = {
    "NNS": without_s,
    "VBZ": without_s,
    "VBD": without_ed,
    "VBG": without_ing,
    "JJR": without_er,
    "JJS": without_est,
    ANY: without_any,
}

INFLECTED_LIKE = {"NNPS": "NNS", "VBN": "VBD", "RBR": "JJR", "RBS": "JJS"}
"""The tags that share another's rule and table."""
