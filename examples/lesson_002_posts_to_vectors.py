"""From short posts to pictures, matrices and word vectors."""

import lexloom as lx

post = lx.Corpus("@mira the 7:40 bus isn't coming :( #late #monday")
print(post.tokenize("wordpunct").to_lists()[0])
print(post.tokenize("tweet").to_lists()[0])
hashtags = post.tokenize(pattern=r"(?<=#)\w+").to_lists()[0]
print(hashtags, lx.stem("generously"), lx.stem("generously", algorithm="porter"))

reviews = lx.Corpus(["Hot soup, hot bread, friendly staff.", "Cold soup."])
counts = reviews.tokenize().words().stem().count()
print(counts.to_pandas(), counts.to_pandas().T, f"Sparsity: {counts.sparsity:.0%}", sep="\n")
print("tf:", counts.tfidf(tf="share", idf=None, norm=None).to_pandas().round(2), sep="\n")
print("df:", (counts.document_frequency / len(counts)).to_dict())
weights = counts.tfidf(tf="share", idf="classic", norm=None)
print("idf:", weights.idf.round(2).to_dict())
print(weights.to_pandas().round(2))

words = lx.sample().tokenize().words().lower().drop_stopwords()
lx.plot.cloud(words).figure.savefig("cloud.png")
lx.plot.frequencies(words, top=15).figure.savefig("bars.png")

# The sample only shows the calls: good vectors take millions of words.
vectors = words.word2vec(dimensions=20, min_count=2)
means, weighted_means = vectors.embed(words), vectors.embed(words, weights="tfidf")
print(means.shape, weighted_means.shape)
