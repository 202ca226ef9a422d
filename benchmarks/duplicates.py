"""Near-copies by wording: recall, speed beside MinHash, and growth on templated tickets."""

import random
from functools import partial

import numpy as np
from rensa import RMinHash, RMinHashLSH
from sklearn.feature_extraction.text import CountVectorizer

import lexloom as lx
from benchmarks.harness import added_memory, at_least, at_most, column, race, seconds

THRESHOLD = 0.8


def ours(texts):
    return lx.Corpus(texts).is_duplicate()


def shingles(text):
    words = text.lower().split()
    return list(map(" ".join, zip(words, words[1:], words[2:], strict=False)))


def peer(texts):
    """The batch route. Blocks keep the shingles in the cache; it checks no candidate."""
    index, flags = RMinHashLSH(THRESHOLD, 128, 8), []
    for start in range(0, len(texts), 100):
        block = list(map(shingles, texts[start : start + 100]))
        digests = RMinHash.digest_matrix_from_token_sets(block, 128, 0)
        flags += index.insert_matrix_and_query_duplicate_flags(digests, start)
    return flags


def speed():
    texts = column("IMDB")
    print(f"Duplicates in IMDB: lexloom finds {ours(texts).sum()}, rensa {sum(peer(texts))}")
    race(
        "Near-copies from raw text, IMDB", partial(ours, texts), "rensa", partial(peer, texts), 2, 5
    )


def marked_runs(text):
    words = ["<", "<", *text.split(), ">", ">"]
    return list(zip(words, words[1:], words[2:], strict=False))


def recall():
    """Edit reviews by about as much as the threshold allows, and try every pair."""
    chance = random.Random(0)
    texts = lx.Corpus(column("IMDB")[:2000]).tokenize(pattern="[a-z]+").to_lists()
    for words in map(list, chance.choices(texts, k=4000)):
        for _ in range(round(len(words) * chance.uniform(0.01, 0.06))):
            words[chance.randrange(len(words))] = chance.choice(words)
        texts.append(words)
    texts = list(map(" ".join, texts))
    sets = CountVectorizer(analyzer=marked_runs, binary=True).fit_transform(texts)
    shared = (sets @ sets.T).toarray()
    overlaps = shared / (shared.diagonal() + shared.diagonal()[:, None] - shared)
    expected = set(map(tuple, np.argwhere(np.triu(overlaps >= THRESHOLD, 1)).tolist()))
    found = lx.Corpus(texts).duplicates()
    found = set(zip(found["first"], found.second, strict=True))
    share = 100 * len(found & expected) / len(expected)
    at_least("Recall against brute force", share, "%", 99, 100, f"{len(expected):,} pairs")
    at_most("False pairs", len(found - expected), "", 0)


def tickets(count, has_numbers):
    """Make tickets of 6 to 25 real words, and a fifth from ten templates of 8 to 60 words.

    A template takes an order number, a product and an amount; or, the worst case, five words
    of twenty each, so that thousands of tickets share all their runs with others.
    """
    chance, words = random.Random(0), " ".join(column("IMDB")[:3000]).lower().split()
    templates = [chance.choices(words, k=size) for size in (8, 10, 14, 18, 22, 26, 30, 40, 50, 60)]
    slots = (10**7, 20, 1000) if has_numbers else (20,) * 5

    def filled(template):
        for place, values in enumerate(slots):
            template[place * len(template) // len(slots)] = str(chance.randrange(values))
        return template

    return [
        " ".join(
            filled(chance.choice(templates))
            if chance.random() < 0.2
            else chance.choices(words, k=chance.randint(6, 25))
        )
        for _ in range(count)
    ]


def growth():
    for name, has_numbers in (("with numbers", True), ("of few parts", False)):
        makers = [partial(tickets, count, has_numbers) for count in (50_000, 500_000)]
        small, large = (seconds(partial(ours, make())) for make in makers)
        at_most(f"Time of 10x the tickets, {name}", large / small, "x", 13, detail=f"{large:.2f} s")
        small, large = (added_memory(ours, make) for make in makers)
        at_most(
            f"Memory of 10x the tickets, {name}",
            large / small,
            "x",
            13,
            detail=f"{large / 1e6:.0f} MB",
        )


def run():
    recall()
    speed()
    growth()
