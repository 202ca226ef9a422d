"""Training word2vec beside gensim: from the same token lists, with the same settings and scorer."""

from gensim.models import Word2Vec

import lexloom as lx
from benchmarks.harness import DATA, at_least, column, race, timed

ARTICLES = 3000
THREADS = 2
CANDIDATES = 30_000  # Analogies are answered among this many words, as in the original program.
SETTINGS = {"window": 5, "negative": 5, "min_count": 5, "epochs": 3, "seed": 0}
MODELS = {"skipgram": (0.025, 4, 8), "cbow": (0.05, 2, 4)}  # Learning rate, must, aim.
LONGEST = 10_000  # gensim drops what follows this many words of a list.


def token_lists():
    """Give the articles' words, in lists short enough that both sides read all of them."""
    tokens = lx.Corpus(column("Wikipedia")[:ARTICLES]).tokenize().words().lower()
    return [words[at : at + LONGEST] for words in tokens for at in range(0, len(words), LONGEST)]


def ours(lists, model, rate):
    tokens = lx.Tokens.from_lists(lists)
    return tokens.word2vec(dimensions=100, model=model, learning_rate=rate, **SETTINGS)


def gensim(lists, model, rate):
    skipgram = model == "skipgram"
    return Word2Vec(lists, vector_size=100, sg=skipgram, alpha=rate, workers=THREADS, **SETTINGS).wv


def scores(vectors, candidates):
    folder = DATA / "word_similarity"
    analogies = vectors.restrict(candidates).score_analogies(folder / "questions-words.txt")
    return {
        "WordSim-353": vectors.score_pairs(folder / "wordsim353.tsv")["spearman"],
        "SimLex-999": vectors.score_pairs(folder / "simlex999.txt")["spearman"],
        "analogies": analogies["accuracy"],
    }


def compare(lists, model):
    rate, must, aim = MODELS[model]
    vectors, our_time = timed(ours, lists, model, rate)
    peer, peer_time = timed(gensim, lists, model, rate)
    assert set(vectors.words) == set(peer.index_to_key)
    name = f"Train {model}, {sum(map(len, lists)) / 1e6:.1f} million words"
    race(name, our_time, "gensim", peer_time, must, aim)

    candidates = vectors.words[:CANDIDATES]
    theirs = scores(lx.Vectors(peer.index_to_key, peer.vectors), candidates)
    for test, score in scores(vectors, candidates).items():
        targets = (None, None) if test == "SimLex-999" else (-0.01, 0)
        detail = f"{score:.3f} against gensim {theirs[test]:.3f}"
        at_least(f"Lead on {test}, {model}", score - theirs[test], "", *targets, detail)


def run():
    lists = token_lists()
    lx.set_threads(THREADS)
    for model in MODELS:
        compare(lists, model)
    lx.set_threads(None)
