"""What the tagger knows of characters and words before it sees a treebank."""

import unicodedata
from collections import Counter, defaultdict

import numpy as np

from lexloom.annotate import tag_features as features
from lexloom.core.text.strings import Strings
from lexloom.language.tagset import TAGS
from training import inflecting, sources

READINGS = ("NN", "NNS", "NNP", "VB", "VBZ", "VBD", "VBG", "JJ", "JJR", "JJS", "RB")
_ALIKE = {"'": "’ʼ′´", "`": "‘‚‹", "“": "„«", "”": "»", "-": "‐‑−", "—": "―", "–": "‒", ".": "。"}
_EMOJI = "☺"


def character_table():
    """Give each character's folded form and shape, as `word_keys` reads them."""
    alike = {character: plain for plain, group in _ALIKE.items() for character in group}
    entries = []
    for character in [*map(chr, range(0x3100)), _EMOJI, "字"]:
        character = alike.get(character, character)
        category = unicodedata.category(character)
        if category == "Nd":
            letter, shape = "0", "0"
        elif category in ("Lu", "Ll"):
            letter, shape = character.lower()[0], "X" if category == "Lu" else "x"
        elif category == "Sc":
            letter = shape = "$"
        elif category == "So" and character >= "⌀":
            letter, shape = _EMOJI, "e"
        else:
            letter, shape = character, character if character.isascii() else category[0]
        entries.append(ord(letter) << 8 | ord(shape))
    return np.array(entries, np.int32)


def describe(words, characters, lexicon):
    """Give each word's traits and feature keys."""
    strings, letters = Strings.from_list(words), np.empty(features.LETTERS, np.int64)
    facts = np.empty((len(words), features.FACTS), np.int64)
    keys = np.empty((len(words), features.KEYS), np.int64)
    for row, (start, end) in enumerate(zip(strings.offsets, strings.offsets[1:], strict=False)):
        features.word_keys(
            strings.data, start, end, characters, lexicon, letters, facts[row], keys[row]
        )
    return facts[:, : features.TRAITS].copy(), keys


def hash_table(keys, values, fullest):
    """Lay out the table that `look_up` reads. Earlier keys are found sooner."""
    size = 1 << int(len(keys) / fullest).bit_length()
    slots = [0] * size
    for key, value in zip(keys, values, strict=True):
        slot = key % size
        while slots[slot]:
            slot = (slot + 1) % size
        slots[slot] = key >> 32 << 32 | value
    return np.array(slots, np.int64)


def lexicon_table(characters):
    """Give the table from a word's hash to its packed entry."""
    entries = defaultdict(int)
    for word, fields in (*_corpus_fields(), *_dictionary_fields()):
        for name, value in fields.items():
            entries[word] |= value << features.LEXICON_FIELDS[name][0]
    hashes = describe(list(entries), characters, np.zeros(1, np.int64))[0][:, 0].tolist()
    hashed = {}
    for key, entry in zip(hashes, entries.values(), strict=True):
        hashed.setdefault(key, entry)  # Words that differ only in digits share a hash.
    return hash_table(hashed.keys(), hashed.values(), 0.8)


def _corpus_fields():
    tags, capitals, inside = defaultdict(Counter), Counter(), Counter()
    for sentence in sources.masc():
        for index, token in enumerate(sentence):
            word = token.word.lower()
            if token.tag in TAGS:
                tags[word][token.tag] += 1
            if index and sentence[index - 1].word[-1:].isalpha():
                inside[word] += 1
                capitals[word] += token.word[:1].isupper()
    for word, counts in sorted(tags.items(), key=lambda item: -item[1].total()):
        total, ranked = counts.total(), counts.most_common(2)
        fields = {"usual": TAGS.index(ranked[0][0]) + 1, "seen": 1 + (total > 2) + (total > 15)}
        if len(ranked) > 1 and ranked[1][1] >= total / 12:
            fields["other"] = TAGS.index(ranked[1][0]) + 1
        if inside[word]:
            share = capitals[word] / inside[word]
            fields["habit"] = 1 + (share > 0.2) + (share > 0.8)
        yield word, fields


def _dictionary_fields():
    for word, readings in inflecting.readings().items():
        weights = Counter()
        for reading in readings:
            if not reading.doubtful:
                weights[reading.tag] += 0.5 if reading.tag == "NNP" else reading.count + 1
        if weights:
            possible = sum(1 << READINGS.index(tag) for tag in weights)
            likeliest = READINGS.index(weights.most_common(1)[0][0]) + 1
            yield word, {"readings": possible, "likeliest": likeliest}
