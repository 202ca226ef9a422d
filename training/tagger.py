"""Train the tagger and write its model: `python -m training.tagger`."""

import hashlib
from random import Random
from typing import NamedTuple

import numpy as np

from lexloom.annotate.tag_scores import WIDTH
from lexloom.annotate.tagger import MODEL_FILE, Model, tag_ids
from lexloom.core.compute.arrays import frozen, offsets_of
from lexloom.core.text.strings import Strings
from lexloom.language.tagset import TAGS
from training import learning, lexicon, sources, variants

SEED = 1
_SLOTS = 1 << 18
_CANDIDATES = 1 << 20
_TAG_NUMBERS = {tag: number for number, tag in enumerate(TAGS)}


class Settings(NamedTuple):
    features: int = 60_000
    epochs: int = 8
    rate: float = 0.1
    dropout: float = 0.3
    guess_share: float = 0.2
    """The weight of the first guess's loss beside that of the final tag's."""
    safe_lead: float = 2.0
    """In natural logarithms of odds."""
    scale: float = 32
    """A weight is stored as the nearest whole number to this many times its value."""


def encode(sentences):
    """Give the distinct words (the empty one first), their ids, the tags and the offsets."""
    numbers = {"": 0}
    tokens = [token for sentence in sentences for token in sentence]
    ids = np.array([numbers.setdefault(token.word, len(numbers)) for token in tokens], np.int32)
    gold = np.array([_TAG_NUMBERS.get(token.tag, -1) for token in tokens])
    return list(numbers), ids, gold, offsets_of(np.array(list(map(len, sentences))))


def accuracy(sentences, model):
    """Give the percentage of tokens that get their gold tag."""
    words, ids, gold, offsets = encode(sentences)
    return 100 * np.mean(tag_ids(Strings.from_list(words), ids, offsets, model) == gold)


def make_epochs(sentences, count, characters, known_words):
    """Shuffle and vary the sentences anew for each epoch."""
    random, epochs = Random(SEED), []
    for _ in range(count):
        shuffled = random.sample(sentences, len(sentences))
        words, *rest = encode([variants.vary(sentence, random) for sentence in shuffled])
        epochs.append((*lexicon.describe(words, characters, known_words), *rest))
    return epochs


def fit(epochs, settings, keys=None):
    """Give keys and their weights: for `keys`, or else for all that help with a mistake.

    The weights' sums of squared gradients come third.
    """
    if keys is None:
        keys, count = np.zeros(_CANDIDATES, np.int64), 1
        table = np.zeros(2 * _CANDIDATES, np.int64)
    else:
        table, count = lexicon.hash_table(keys[1:].tolist(), range(1, len(keys)), 0.5), len(keys)
    weights, squares = np.zeros((2, len(keys), len(TAGS)), np.float32)
    rates = np.float32([settings.rate, settings.dropout, settings.guess_share])
    learning.seed_dropout(SEED)
    for epoch in epochs:
        count = learning.run_epoch(*epoch, table, keys, count, weights, squares, rates)
    return keys[:count], weights[:count], squares[:count]


def choose_features(keys, count):
    """Keep the first keys that fit in their home slot or its twin; give them and that table."""
    slots, kept = [0] * _SLOTS, [0]
    for key in keys.tolist():
        free = [slot for slot in (key % _SLOTS, key % _SLOTS ^ 1) if not slots[slot]]
        if free and len(kept) < count:
            slots[free[0]] = key >> 32 << 32 | len(kept)
            kept.append(key)
    return np.array(kept, np.int64), np.array(slots, np.int64)


def train(epochs, characters, known_words, settings):
    """Find the features that matter most, then fit those alone."""
    keys, weights, squares = fit(epochs[:3], settings)
    worth = (weights**2 * np.sqrt(squares)).sum(axis=1)
    keys, table = choose_features(keys[np.argsort(-worth, kind="stable")], settings.features)
    _, weights, _ = fit(epochs, settings, keys)
    # Tagging drops no feature, so each weight counts as much as it did on average in training.
    weights *= (1 - settings.dropout) * settings.scale
    weights = np.pad(weights, ((0, 0), (0, WIDTH - len(TAGS))))
    whole = weights.round().clip(-127, 127).astype(np.int8).ravel()
    arrays = map(frozen, (characters, known_words, table, whole))
    return Model(*arrays, round(settings.safe_lead * settings.scale), frozen(learning.ROLES), TAGS)


def save(model):
    digest = hashlib.sha256(b"".join(np.asarray(part).tobytes() for part in model[:5]))
    np.savez_compressed(str(MODEL_FILE), fingerprint=digest.hexdigest()[:16], **model._asdict())


def report(model):
    forms = (
        list,
        variants.lower_case,
        variants.upper_case,
        variants.cut_finely,
        variants.join_hyphens,
    )
    for name in ("ewt", "gum"):
        sentences = sources.treebank(name, "dev")
        scores = (accuracy(list(map(form, sentences)), model) for form in forms)
        labels = ("as typed", "lower case", "capitals", "cut finely", "hyphens joined")
        print(
            f"{name} dev:", ", ".join(f"{a} {b:.2f}" for a, b in zip(labels, scores, strict=True))
        )


def main():
    settings, characters = Settings(), frozen(lexicon.character_table())
    known_words = frozen(lexicon.lexicon_table(characters))
    sentences = sources.treebank("ewt", "train") + sources.treebank("gum", "train")
    epochs = make_epochs(sentences, settings.epochs, characters, known_words)
    model = train(epochs, characters, known_words, settings)
    save(model)
    report(model)


if __name__ == "__main__":
    main()
