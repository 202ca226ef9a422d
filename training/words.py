"""Learn the word vectors that the entity model and the parser share: `python -m training.words`."""

import numpy as np
import scipy.sparse
from sklearn.utils.extmath import randomized_svd

import lexloom as lx
from lexloom.annotate import network
from lexloom.core.compute.arrays import owners_of
from training import lexicon, sources

WORDS, CONTEXTS = 100_000, 6_000
BY_POSITION, BY_TOPIC = 52, 24
"""Dimensions from which words stand next to a word, and from word2vec."""
PLACES = (-2, -1, 1, 2)
STEPS = 2.5
"""A standard deviation is stored as this many steps. More would only make the file larger."""


def ranked_tokens(texts):
    """Give the commonest words' hashes, and each token's rank among them, case and sentence."""
    stream = lx.Corpus(texts).tokenize().tag()._stream
    words = network.describe(stream.originals)
    hashes, entries = np.unique(words.hashes, return_inverse=True)
    # A word of one article alone says more of that article than of itself.
    pairs = np.unique(entries[stream.ids] * len(stream) + owners_of(stream.offsets))
    spread = np.bincount(pairs // len(stream), minlength=len(hashes))
    counts = np.bincount(entries[stream.ids], minlength=len(hashes))
    order = np.argsort(-np.sqrt(counts * spread), kind="stable")
    ranks = np.argsort(order)[entries].clip(0, WORDS).astype(np.int32)
    starts = np.zeros(len(stream.ids) + 1, bool)
    starts[stream.annotations.layers["sentences"].starts] = True
    return hashes[order[:WORDS]], ranks[stream.ids], words.cases[stream.ids], starts[:-1]


def by_position(ranks, cases, starts):
    """Factor the positive mutual information of words and their neighbours in each place."""
    sentences, blocks = starts.cumsum(), []
    contexts = np.where(ranks < CONTEXTS, ranks, CONTEXTS + cases.astype(np.int32))
    for place in PLACES:
        is_inside = np.roll(sentences, -place) == sentences
        near = np.where(is_inside, np.roll(contexts, -place), CONTEXTS + 8)
        counts = scipy.sparse.coo_array((np.ones(len(ranks), np.float32), (ranks, near))).tocsr()
        pairs, rows, columns = counts.tocoo(), counts.sum(axis=1), counts.sum(axis=0) ** 0.75
        expected = rows[pairs.row] * columns[pairs.col] / columns.sum()
        # The root lets frequent neighbours count, which tell most about a word's class.
        pairs.data = np.log1p(pairs.data / expected) ** 0.5 * np.log1p(pairs.data) / abs(place)
        blocks.append(pairs.tocsr()[:WORDS])
    matrix = scipy.sparse.hstack(blocks).tocsr()
    matrix = scipy.sparse.diags_array(matrix.power(2).sum(axis=1) ** -0.5) @ matrix
    left, strengths, _ = randomized_svd(matrix, BY_POSITION, n_iter=5, random_state=0)
    return left * strengths**0.3


def by_topic(ranks, starts):
    names = np.array(list(map(str, range(WORDS + 1))), object)
    lists = [own.tolist() for own in np.split(names[ranks], np.flatnonzero(starts))]
    vectors = lx.Tokens.from_lists(lists).word2vec(
        dimensions=BY_TOPIC, window=3, min_count=1, epochs=6, subsample=1e-4
    )
    return np.array([vectors[name] for name in names[:WORDS]])


def habits(ranks, cases, starts):
    """Give how common each word is, and how often it has capitals where nothing calls for them."""
    after_small = ~starts & (np.roll(cases, 1) == 1)
    seen = np.bincount(ranks, minlength=WORDS + 1)

    def share(chosen, among):
        return (np.bincount(ranks, chosen & among) + 0.25) / (np.bincount(ranks, among) + 0.5)

    columns = [share(cases > 1, ~starts), share(cases > 1, after_small), share(cases > 3, ~starts)]
    return np.column_stack([*columns, np.log(seen) / 12])[:WORDS]


def standardized(vectors):
    for _ in range(2):
        vectors = vectors - vectors.mean(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / vectors.std()


def main():
    hashes, ranks, cases, starts = ranked_tokens(sources.unlabelled())
    learned = by_position(ranks, cases, starts), by_topic(ranks, starts)
    columns = [*(STEPS * standardized(it) for it in learned), 16 * habits(ranks, cases, starts)]
    vectors = np.pad(np.hstack(columns).round().astype(np.int8), ((1, 0), (0, 0)))
    rows = lexicon.hash_table(hashes.tolist(), range(1, WORDS + 1), 0.8)
    np.savez_compressed(str(network.DATA / "words.npz"), rows=rows, vectors=vectors)
    print(f"{WORDS:,} words from {len(ranks):,} tokens")


if __name__ == "__main__":
    main()
