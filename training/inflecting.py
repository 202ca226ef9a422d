"""Every form of WordNet's words."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from training import sources

_BASE_TAGS = {"noun": "NN", "verb": "VB", "adj": "JJ", "adv": "RB"}


class Reading(NamedTuple):
    tag: str
    lemma: str
    count: int
    """How often the lemma occurs, with this part of speech, in WordNet's tagged texts."""
    irregular: bool = False
    doubtful: bool = False
    """Made by rule for a lemma that may not follow it, such as "hoped" for "hop"."""


@cache
def readings():
    """Give the readings of each form, in lower case."""
    found, counts = defaultdict(list), sources.wordnet_counts()
    for part, base in _BASE_TAGS.items():
        listed = set()
        for form, lemmas in sources.wordnet_exceptions(part).items():
            for lemma in lemmas:
                tag = _irregular_tag(form, part) if form != lemma else base
                found[form].append(Reading(tag, lemma, counts[lemma, part], irregular=True))
                listed.add((lemma, tag))
        for word in sources.wordnet_words(part):
            lemma, is_name = word.lower(), part == "noun" and not word.islower()
            count = counts[lemma, part]
            found[lemma].append(
                Reading("NNP", lemma, 0) if is_name else Reading(base, lemma, count)
            )
            for form, tag in _regular_forms(lemma, part):
                rare_name = is_name and not lemma.endswith(("ist", "an", "ite"))
                rare_degree = tag in ("JJR", "JJS") and (len(lemma) > 6 or not count)
                doubtful = rare_name or rare_degree or (lemma, tag) in listed
                found[form].append(Reading(tag, lemma, 0 if is_name else count, doubtful=doubtful))
    return dict(found)


def _regular_forms(lemma, part):
    if len(lemma) < 2:
        return []
    stem = re.sub("(?<=[^aeiou])y$", "i", lemma).removesuffix("e")
    with_s = [stem + "es" if re.search("([sxz]|[cs]h|[^aeiou]y)$", lemma) else lemma + "s"]
    if lemma.endswith("o"):
        with_s.append(lemma + "es")
    if part == "noun":
        other = [re.sub("man$", "men", re.sub("sis$", "ses", lemma))]
        return [(form, "NNS") for form in with_s + other if form != lemma]
    if part == "verb":
        with_ing = re.sub("(?<=[^eoy])e$", "", lemma) + "ing"
        return [*((form, "VBZ") for form in with_s), (stem + "ed", "VBD"), (with_ing, "VBG")]
    can_compare = (len(lemma) <= 6 or lemma.endswith(("y", "le"))) and lemma.isalpha()
    can_compare &= part == "adj" or not lemma.endswith("ly")
    return [(stem + "er", "JJR"), (stem + "est", "JJS")] if can_compare else []


def _irregular_tag(form, part):
    if part == "verb":
        return "VBG" if form.endswith("ing") else "VBZ" if form.endswith("s") else "VBD"
    return "NNS" if part == "noun" else "JJS" if form.endswith("st") else "JJR"
