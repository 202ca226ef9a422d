"""Tags and lemmas: accuracy on the treebanks' test splits, and speed. The peers need NLTK_DATA."""

from itertools import pairwise

import fastnltk
import nltk
import numpy as np

from benchmarks.harness import at_least, at_most, column, race, seconds
from lexloom.core.arrays import offsets_of
from lexloom.core.strings import Strings
from lexloom.core.vocabulary import Vocabulary
from lexloom.language import lemmas, tagger
from lexloom.language.tagset import TAGS
from training import sources, variants
from training.tagger import accuracy

TAG_TARGETS = {"ewt": (95.0, 96), "gum": (96.2, 97)}
PEER_SHARE = 10  # The peer is timed on one sentence in this many.
SENTENCE = "The quick brown foxes were jumping over the lazy dog 's fence last night .".split()  # noqa: SIM905


def quality():
    for name, targets in TAG_TARGETS.items():
        sentences, label = sources.treebank(name, "test", every_genre=True), f"{name.upper()} test"
        at_least(f"Tags, {label}", accuracy(sentences), "%", *targets)
        lowered = list(map(variants.lower_case, sentences))
        at_least(f"Tags, {label} in lower case", accuracy(lowered), "%")
        right = [
            lemmas.lemma_of(token.word, tag).lower() == token.lemma.lower()
            for sentence in sentences
            for token, tag in zip(
                sentence, tagger.tag_words([t.word for t in sentence]), strict=True
            )
        ]
        at_least(f"Lemmas from our own tags, {label}", 100 * np.mean(right), "%", 98.2)


def whole_corpus():
    split = (sentence for text in column("IMDB train") for sentence in fastnltk.sent_tokenize(text))
    sentences = list(map(fastnltk.word_tokenize, split))
    offsets = offsets_of(np.array(list(map(len, sentences))))

    def number():
        return Vocabulary.of(Strings.from_list([word for words in sentences for word in words]))

    def from_lists():
        vocabulary, ids = number()
        tags = np.array(TAGS, object)[tagger.tag_ids(vocabulary.strings, ids, offsets)]
        return [tags[start:end].tolist() for start, end in pairwise(offsets.tolist())]

    vocabulary, ids = number()
    share = sentences[::PEER_SHARE]
    ours, theirs = from_lists()[::PEER_SHARE], fastnltk.pos_tag_sents(share)
    pairs = (pair for both in zip(ours, theirs, strict=True) for pair in zip(*both, strict=True))
    at_least("Tags that agree with fastnltk's", 100 * np.mean([a == b[1] for a, b in pairs]), "%")
    peer = seconds(lambda: fastnltk.pos_tag_sents(share)) * len(ids) / sum(map(len, share))
    name = f"Tag IMDB train, {len(ids) / 1e6:.1f} million tokens"
    race(name, lambda: tagger.tag_ids(vocabulary.strings, ids, offsets), "fastnltk", peer, 10, 30)
    race("The same, from and to lists of str", from_lists, "fastnltk", peer)


def one_at_a_time():
    ours, theirs = lambda: tagger.tag_words(SENTENCE), lambda: nltk.pos_tag(SENTENCE)
    ours(), theirs()
    race("Tag one sentence", ours, "NLTK", theirs, 1, 2, calls=200)
    lemmatize = nltk.WordNetLemmatizer().lemmatize
    lemmatize("warm")
    for label, tag in (("as nouns", "NNS"), ("without tags", None)):
        race(
            f"Lemmatize one sentence's words {label}",
            lambda tag=tag: [lemmas.lemma_of(word, tag) for word in SENTENCE],
            "NLTK",
            lambda: [lemmatize(word) for word in SENTENCE],
            *(1, 2),
            calls=500,
        )


def loading():
    loaders = (tagger._model, lemmas._lemmatizers, lemmas._common_words)
    time = seconds(lambda: [loader.__wrapped__() for loader in loaders])
    at_most("Load the tagger's and the lemmatizer's data", time, "s", 0.2)


def run():
    quality()
    whole_corpus()
    one_at_a_time()
    loading()
