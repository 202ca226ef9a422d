"""What the tagger looks at. Training and tagging both run this code.

A fact is a number, such as the hash of a word's last three letters. A feature is a few facts
taken together, and is known by their hash, its key. A change here means training again.
"""

from typing import Any

import numpy as np

from lexloom.annotate.tag_scores import WIDTH
from lexloom.core.compute.arrays import Array, offsets_of
from lexloom.core.compute.compiled import helper, kernel, signed, unsigned
from lexloom.core.text.strings import decode

REACH = 2
"""A word's own features vote on its tag, and on the tags of this many words on each side."""

NO_TAG = WIDTH
"""The tag of what lies beyond a sentence's ends, where the words are empty."""

OTHER, VERB, INFINITIVE_MARKER, OPENING_QUOTE, CLOSING_QUOTE = range(5)
"""The roles that context features know. A model has one for each of its tags."""

LEXICON_FIELDS = {"usual": (0, 6), "other": (6, 6), "habit": (12, 2), "likeliest": (14, 4)}
LEXICON_FIELDS |= {"readings": (18, 11), "seen": (29, 2)}
"""The first bit and the size of each part of a lexicon entry.

From a tagged corpus: the word's `usual` tag, its `other` one, its `habit` of taking a capital and
how often it was `seen`. From a dictionary: its possible `readings` and the `likeliest` of them.
"""

_WORD_FACTS = (
    *("word", "end3", "shape", "kind", "habit", "case"),  # The traits, which context features use.
    *("nothing", "end1", "end2", "end4", "end5", "start1", "start2", "start3", "start4", "size"),
    *("tail", "tail_kind", "usual", "other", "likeliest", "readings", "seen"),
)
TRAITS = 6
_WORD, _END3, _SHAPE, _KIND, _HABIT, _CASE, _NOTHING, _END1, _END2, _END4, _END5 = range(11)
_START1, _SIZE, _TAIL, _TAIL_KIND, _USUAL = 11, 15, 16, 17, 18

_OWN = """nothing, word, word case, shape, end1, end2, end3, end4, end5, start1, start2, start3,
    start4, size case, end2 case, tail, tail_kind, kind, usual seen, other, usual case, usual other,
    likeliest case, readings, readings case, readings end2, habit case seen, usual likeliest"""
_NEAR = "word, shape, end2, end3, kind, usual, likeliest, habit case"
_FAR = "word, shape, usual, likeliest"

_CONTEXT_FACTS = (
    *(f"{trait}{place:+}" for place in range(-2, 3) for trait in _WORD_FACTS[:TRAITS]),
    *(f"tag{place:+}" for place in range(-3, 4)),
    *("verb_tag", "verb", "verb_before", "quoted", "casing", "last", "next_verb", "nothing"),
)
_TAGS_AT = 5 * TRAITS
_VERB_TAG, _VERB, _VERB_BEFORE, _QUOTED, _CASING, _LAST, _NEXT_VERB, _BLANK = range(37, 45)

# Tags to the left are final. The word's own tag and those to the right are first guesses.
_CONTEXT = """tag-1, tag-1 tag-2, tag+1 tag+2, tag-1 tag+1, tag-1 tag+0 tag+1,
    tag-3 tag-2 tag-1, tag+1 tag+2 tag+3, word+0 tag-1, word+0 tag+1, word+0 tag-1 tag+1,
    word+0 tag+1 tag+2, kind+0 tag-1, kind+0 tag+1, end3+0 tag-1,
    word-1 word+0, word+0 word+1, word+0 word+2, word-2 word+0,
    word-1 tag+0, word+1 tag+0, word-2 tag-1 tag+0, verb_tag tag-1 tag+0, verb tag+0, verb word+0,
    verb_before verb_tag tag-1, next_verb word+0, next_verb verb_tag tag+0, last verb_tag tag-1,
    quoted word+0, casing case+0 habit+0, casing case+0 tag-1, shape-1 shape+0 shape+1"""


def _templates(features: str, facts: tuple[str, ...], group: int) -> Array:
    """Give the positions of each feature's three facts, and a number that no other feature has."""
    names = [[*feature.split(), "nothing", "nothing"][:3] for feature in features.split(",")]
    rows = [[*map(facts.index, feature), group << 8 | row] for row, feature in enumerate(names)]
    return np.array(rows, np.uint64)


_VOTES = [
    _templates(features, _WORD_FACTS, place)
    for place, features in enumerate((_FAR, _NEAR, _OWN, _NEAR, _FAR))
]
WORD_TEMPLATES = np.concatenate(_VOTES)
CONTEXT_TEMPLATES = _templates(_CONTEXT, _CONTEXT_FACTS, len(_VOTES))
VOTE_OFFSETS = offsets_of(np.array([len(votes) for votes in _VOTES]))
"""Cuts a word's features by the place in the window of the word that they vote on."""

FACTS = max(len(_WORD_FACTS), len(_CONTEXT_FACTS))
KEYS = max(len(WORD_TEMPLATES), len(CONTEXT_TEMPLATES))
LETTERS = 64
"""Of a word with more bytes than this, only the two ends are read."""

_FIELDS = np.array([LEXICON_FIELDS[name] for name in _WORD_FACTS[_USUAL:]])
_HABIT_BIT = LEXICON_FIELDS["habit"][0]
_KIND_BITS = 0x1FFC0FFF  # The usual tag, the other tag and the readings.
_MULTIPLIER: Any = np.uint64(0x9E3779B97F4A7C15)
_FACTORS = np.array([0xD1B54A32D192ED03, 0xAEF17502108EF2D9, 0xDB4F0B9175AE2165], np.uint64)
_UPPER, _LOWER, _HYPHEN = ord("X"), ord("x"), ord("-")
_EMOJI, _LAST_EMOJI = 0x1F000, 0x1FAFF
_LOOK_AHEAD = 8


def own_features(names: str) -> Array:
    """Give the places among a word's keys of some of the features that vote on its own tag."""
    known = [name.split() for name in _OWN.split(",")]
    return np.array([VOTE_OFFSETS[REACH] + known.index(name.split()) for name in names.split(",")])


@helper
def mix(state: int, value: int) -> int:
    """Give the hash of what `state` is the hash of, followed by `value`."""
    product = (unsigned(state) + unsigned(value) + unsigned(1)) * _MULTIPLIER
    return signed(product ^ product >> unsigned(32))


@helper
def slot_of(table: Array, key: int) -> int:
    """Give the slot that holds `key`, or else the empty one where it belongs.

    A used slot has a key's high 32 bits above a value that is not 0. The table's size is a power
    of two, and it is never full.
    """
    slot = key & (len(table) - 1)
    while table[unsigned(slot)] and (table[unsigned(slot)] ^ key) >> 32:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@helper
def look_up(table: Array, key: int) -> int:
    """Give the value of `key`, or 0."""
    return signed(table[unsigned(slot_of(table, key))] & 0xFFFFFFFF)


@helper
def _combine(templates: Array, facts: Array, keys: Array) -> None:
    for feature in range(len(templates)):
        template = templates[feature]
        key = template[3]
        for factor in range(3):
            key += unsigned(facts[template[factor]]) * _FACTORS[factor]
        keys[feature] = mix(key ^ key >> unsigned(29), 0)


@kernel
def word_keys(
    data: Array,
    start: int,
    end: int,
    characters: Array,
    lexicon: Array,
    letters: Array,
    facts: Array,
    keys: Array,
) -> tuple[int, int]:
    """Write the facts and the feature keys of the word `data[start:end]`; give its hash and case.

    `characters` has each code point's folded form above a byte for its shape. Its last two
    entries stand for all emoji and all other later code points. `letters` is scratch.
    """
    size = word = shape = previous = tail = capitals = small = first_capital = 0
    hyphenated = False
    position = start
    while position < end:
        if position - start >= LETTERS // 2 and end - position > LETTERS // 2:
            position = end - LETTERS // 2
            while data[position] & 0xC0 == 0x80:
                position += 1
        code, width = decode(data, position)
        position += width
        if code >= len(characters) - 2:
            code = len(characters) - 1 - (_EMOJI <= code <= _LAST_EMOJI)
        letter, look = characters[code] >> 8, characters[code] & 0xFF
        if look != previous:
            shape, previous = mix(shape, look), look
        first_capital |= look == _UPPER and size == 0
        capitals += look == _UPPER
        small += look == _LOWER
        word = mix(word, letter)
        tail = 0 if letter == _HYPHEN else mix(tail, letter)
        hyphenated |= letter == _HYPHEN
        letters[size] = letter
        size += 1

    beginning = ending = 0
    for step in range(5):
        if step < size:
            beginning, ending = (
                mix(beginning, letters[step]),
                mix(ending, letters[size - 1 - step]),
            )
        facts[(_END1, _END2, _END3, _END4, _END5)[step]] = ending
        facts[_START1 + step] = beginning  # The fifth is written over by the size.
    entry = look_up(lexicon, word)
    for field in range(len(_FIELDS)):
        facts[_USUAL + field] = entry >> _FIELDS[field, 0] & (1 << _FIELDS[field, 1]) - 1
    facts[_WORD], facts[_SHAPE], facts[_NOTHING] = word, shape, 0
    facts[_KIND], facts[_HABIT] = entry & _KIND_BITS, entry >> _HABIT_BIT & 3
    facts[_CASE] = (small > 0) | first_capital << 1 | (capitals > first_capital) << 2
    facts[_SIZE] = size if size < 12 else 12
    facts[_TAIL] = tail if hyphenated else 0
    facts[_TAIL_KIND] = look_up(lexicon, tail) & _KIND_BITS if hyphenated else -1
    _combine(WORD_TEMPLATES, facts, keys)
    return word, facts[_CASE]


@helper
def begin_sentence(traits: Array, size: int, facts: Array) -> None:
    """Note the facts of a whole sentence. `traits` has a row a word, and `REACH` more at each end."""
    small = capital = 0
    for index in range(REACH, REACH + size):
        small += traits[index, _CASE] == 1
        capital += traits[index, _CASE] > 1
    facts[_VERB_TAG] = facts[_VERB_BEFORE] = NO_TAG
    facts[_VERB] = facts[_QUOTED] = facts[_BLANK] = 0
    facts[_CASING] = (capital > 0) + (capital > small) + (capital > 0 and small == 0)
    facts[_LAST] = traits[REACH + size - 1, _SHAPE]


@helper
def pass_word(roles: Array, traits: Array, index: int, tag: int, facts: Array) -> None:
    """Remember what later words need to know of a word whose tag is final."""
    role = roles[unsigned(tag)]
    if role in (VERB, INFINITIVE_MARKER):
        facts[_VERB_BEFORE] = facts[_VERB_TAG]
        facts[_VERB_TAG], facts[_VERB] = tag, traits[REACH + index, _WORD]
    elif role in (OPENING_QUOTE, CLOSING_QUOTE):
        facts[_QUOTED] = role == OPENING_QUOTE


@kernel
def context_keys(
    roles: Array, traits: Array, tags: Array, index: int, facts: Array, keys: Array
) -> None:
    """Write the keys of the context features of a sentence's word. `tags` has one tag a word."""
    for place in range(2 * REACH + 1):
        for trait in range(TRAITS):
            facts[place * TRAITS + trait] = traits[unsigned(index + place), trait]
    for place in range(7):
        other = index + place - 3
        facts[_TAGS_AT + place] = tags[unsigned(other)] if 0 <= other < len(tags) else NO_TAG
    facts[_NEXT_VERB] = NO_TAG
    for other in range(index + 1, index + _LOOK_AHEAD):
        if other >= len(tags):
            break
        if roles[tags[unsigned(other)]] == VERB:
            facts[_NEXT_VERB] = tags[unsigned(other)]
            break
    _combine(CONTEXT_TEMPLATES, facts, keys)
