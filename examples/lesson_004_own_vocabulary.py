"""Encode texts over a vocabulary in an order of your own: one-hot, counts and TF-IDF."""

import lexloom as lx

words = lx.Corpus(["Owls hunt at night.", "Bats fly at dusk, at speed."]).tokenize().words().lower()
pairs = words.ngrams(2)


def in_order_of_use(tokens):
    return list(dict.fromkeys(token for document in tokens.to_lists() for token in document))


one_hot = words.count(vocabulary=in_order_of_use(words), binary=True)
bag = words.count(vocabulary=in_order_of_use(words))
shifted = bag.tfidf(tf="share", idf="shifted", norm=None)  # idf = ln(1 + N/df)
pair_weights = pairs.count(vocabulary=in_order_of_use(pairs)).tfidf()
for matrix in (one_hot, bag, bag.tfidf(), shifted, pair_weights):
    print(matrix.recipe, matrix.to_pandas().round(3), sep="\n", end="\n\n")
