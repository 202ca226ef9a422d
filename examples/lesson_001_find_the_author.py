"""Cut text with a regular expression, and find who wrote a note by its nearest neighbour."""

import lexloom as lx

tokens = lx.Corpus("The keeper's ponies were grazing happily.").tokenize(pattern=r"\w+")
print(tokens.stem("porter").to_lists()[0])
print(tokens.ngrams(3).to_lists()[0])


def attribute(texts, authors, unsigned):
    """Give the counts of the signed texts, their cosines with the unsigned one, and its author."""
    counts = lx.Corpus(texts).tokenize(pattern=r"\w\w+").lower().count()
    author = lx.train(counts, authors, "knn", k=1).predict(unsigned)[0]
    return counts, counts.similarity(unsigned)[0], author


counts, cosines, author = attribute(
    [
        "Wind from the west all night, so we shortened sail and kept off the rocks.",
        "The tide turned at dawn and we made the harbour with a torn sail.",
        "I sowed my beans today, and I hope that no frost will come for them.",
        "My roses have mildew again, although I pruned them early.",
    ],
    ["sailor", "sailor", "gardener", "gardener"],
    "We left the harbour on the evening tide.",
)
print(counts.shape, cosines.round(4).tolist(), author)
