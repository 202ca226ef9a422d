"""The Penn Treebank tags, what each means, and the coarse classes that group them."""

from lexloom.core.messages.errors import InputError, InputTypeError, listing, suggestion

_TABLE = {
    "NN": ("noun", "noun, singular or mass (dog, water)"),
    "NNS": ("noun", "noun, plural (dogs)"),
    "NNP": ("noun", "proper noun, singular (London)"),
    "NNPS": ("noun", "proper noun, plural (Americans)"),
    "VB": ("verb", "verb, base form (to take)"),
    "VBP": ("verb", "verb, present, not third person singular (they take)"),
    "VBZ": ("verb", "verb, present, third person singular (takes)"),
    "VBD": ("verb", "verb, past tense (took)"),
    "VBN": ("verb", "verb, past participle (taken)"),
    "VBG": ("verb", "verb, -ing form (taking)"),
    "MD": ("modal", "modal verb (can, will, should)"),
    "JJ": ("adjective", "adjective (big)"),
    "JJR": ("adjective", "adjective, comparative (bigger)"),
    "JJS": ("adjective", "adjective, superlative (biggest)"),
    "RB": ("adverb", "adverb (quickly, not)"),
    "RBR": ("adverb", "adverb, comparative (sooner)"),
    "RBS": ("adverb", "adverb, superlative (soonest)"),
    "WRB": ("adverb", "question or relative adverb (how, when)"),
    "PRP": ("pronoun", "personal pronoun (she, them)"),
    "PRP$": ("pronoun", "possessive pronoun (my, their)"),
    "WP": ("pronoun", "question or relative pronoun (who, what)"),
    "WP$": ("pronoun", "possessive question or relative pronoun (whose)"),
    "EX": ("pronoun", "the 'there' of 'there is'"),
    "DT": ("determiner", "determiner (the, a, this)"),
    "PDT": ("determiner", "word before a determiner (the 'all' of 'all the time')"),
    "WDT": ("determiner", "question or relative determiner (which)"),
    "IN": ("preposition", "preposition or subordinating conjunction (in, of, because)"),
    "CC": ("conjunction", "coordinating conjunction (and, but)"),
    "TO": ("particle", "'to' before a verb"),
    "RP": ("particle", "particle of a verb (the 'up' of 'give up')"),
    "POS": ("particle", "possessive ending ('s)"),
    "CD": ("number", "number (3, three)"),
    "UH": ("interjection", "interjection (oh, yes, please)"),
    ".": ("punctuation", "end of a sentence (. ? !)"),
    ",": ("punctuation", "comma, or a mark used like one"),
    ":": ("punctuation", "colon, semicolon, dash or ellipsis"),
    "``": ("punctuation", "opening quotation mark"),
    "''": ("punctuation", "closing quotation mark"),
    "-LRB-": ("punctuation", "opening bracket"),
    "-RRB-": ("punctuation", "closing bracket"),
    "HYPH": ("punctuation", "hyphen inside a compound"),
    "NFP": ("symbol", "emoticon, emoji or decoration (:-), ***)"),
    "SYM": ("symbol", "symbol (+, =)"),
    "$": ("symbol", "currency sign"),
    "ADD": ("other", "web or e-mail address"),
    "AFX": ("other", "prefix that stands alone (the 'mid' of 'mid - July')"),
    "FW": ("other", "foreign word"),
    "LS": ("other", "marker of a list item"),
}

TAGS: tuple[str, ...] = tuple(_TABLE)
"""Every tag."""

CLASSES: tuple[str, ...] = tuple(coarse for coarse, _ in _TABLE.values())
"""The coarse class of each tag. Proper nouns are nouns; modals are a class apart from verbs."""

_NAMED = {
    **{name: [tag for tag in TAGS if _TABLE[tag][0] == name] for name in CLASSES},
    "common noun": ["NN", "NNS"],
    "proper noun": ["NNP", "NNPS"],
}


def tags_named(name: str) -> list[str]:
    """Give one tag, or those of a class such as "noun" or "proper noun"."""
    if not isinstance(name, str):
        raise InputTypeError(f'A tag is a name such as "NN" or "noun", not {name!r}.')
    if name.upper() in _TABLE:
        return [name.upper()]
    if tags := _NAMED.get(name.lower().replace("_", " ")):
        return tags
    raise InputError(
        f'There is no tag or class "{name}".{suggestion(name, [*_NAMED, *TAGS])} '
        f"The classes: {listing(_NAMED, 20)}. The tags: {' '.join(TAGS)}"
    )


def explain_tag(tag: str) -> str:
    """Say in plain words what a tag means, or what each tag of a class means.

    >>> explain_tag("VBD")
    'verb, past tense (took)'
    """
    tags = tags_named(tag)
    if len(tags) == 1:
        return _TABLE[tags[0]][1]
    return "; ".join(f"{tag}: {_TABLE[tag][1]}" for tag in tags)
