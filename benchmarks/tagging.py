"""Tags and lemmas: accuracy on the treebanks' test splits, and speed."""

import fastnltk
import nltk
import numpy as np

import lexloom as lx
from benchmarks.harness import at_least, at_most, column, race, seconds
from lexloom.annotate import tagger
from lexloom.language import lemmas
from training import sources, variants
from training.tagger import accuracy

TAG_TARGETS = {"ewt": (95.0, 96), "gum": (96.2, 97)}
PEER_SHARE = 10  # The peer is timed on one sentence in this many.
SENTENCE = "The quick brown foxes were jumping over the lazy dog 's fence last night .".split()  # noqa: SIM905


def quality():
    for name, targets in TAG_TARGETS.items():
        sentences, label = sources.treebank(name, "test", every_genre=True), f"{name.upper()} test"
        at_least(f"Tags, {label}", accuracy(sentences, tagger.shipped_model()), "%", *targets)
        lowered = list(map(variants.lower_case, sentences))
        at_least(f"Tags, {label} in lower case", accuracy(lowered, tagger.shipped_model()), "%")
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
    share, total = sentences[::PEER_SHARE], sum(map(len, sentences))
    ours, theirs = lx.Tokens.from_lists(share).tag().tags(), fastnltk.pos_tag_sents(share)
    pairs = (pair for both in zip(ours, theirs, strict=True) for pair in zip(*both, strict=True))
    at_least("Tags that agree with fastnltk's", 100 * np.mean([a == b[1] for a, b in pairs]), "%")
    peer = seconds(lambda: fastnltk.pos_tag_sents(share)) * total / sum(map(len, share))
    name = f"Tag IMDB train, {total / 1e6:.1f} million tokens, from and to lists"
    sampled = (f"fastnltk (from 1 sentence in {PEER_SHARE})", peer)
    race(name, lambda: lx.Tokens.from_lists(sentences).tag().tags(), *sampled, 10, 30)
    race("The same, tag() alone", lx.Tokens.from_lists(sentences).tag, *sampled)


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
    loaders = (tagger.shipped_model, lemmas._lemmatizers, lemmas._common_words)
    time = seconds(lambda: [loader.__wrapped__() for loader in loaders])
    at_most("Load the tagger's and the lemmatizer's data", time, "s", 0.2)


def run():
    quality()
    whole_corpus()
    one_at_a_time()
    loading()
