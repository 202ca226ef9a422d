"""Try the formulas for tf and idf, find stop words in novels, and classify newsgroup posts."""

import os
from pathlib import Path

import lexloom as lx

DATA = Path(os.environ.get("LEXLOOM_DATA", Path(__file__).parents[2] / "shared" / "data"))

counts = lx.Corpus(
    ["rain, rain and wind", "sun and wind", "fog and frost", "hail and snow"]
).count()
print(counts.terms)
for tf in ("count", "share", "log", "augmented"):
    print(tf, counts.tfidf(tf=tf, idf=None, norm=None).to_pandas().loc[0].round(2).tolist())
for idf in ("classic", "damped", "smooth"):
    print(idf, counts.tfidf(idf=idf).idf[["rain", "wind", "and"]].round(4).to_dict())

if not all((DATA / name).is_dir() for name in ("gutenberg", "20newsgroups")):
    raise SystemExit(
        f"The rest needs gutenberg and 20newsgroups in {DATA}. "
        "Set LEXLOOM_DATA to the folder of corpora."
    )

novels = lx.read(DATA / "gutenberg").clean(gutenberg=True).count(max_share=0.9)
print(len(novels.dropped_terms), "words are in every novel, and so serve as stop words.")
print(novels.top_terms(3))


def posts(part, column):
    """Read posts, and cut them as scikit-learn does: into words of two letters or more."""
    corpus = lx.read(DATA / "20newsgroups" / f"{part}.parquet", text=column)
    return corpus, corpus.tokenize(pattern=r"\w\w+").lower()


# The column text_clean lacks the headers, footers and quotes, which give the group away.
whole, bodies = posts("train", "text")[1], posts("train", "text_clean")[1]
test = posts("test", "text_clean")[0]
print("Terms:", whole.count().shape[1], "and", bodies.count().shape[1])
for tokens in (bodies, bodies.drop_stopwords("sklearn")):
    result = lx.train(tokens.count(), "label", "nb", alpha=0.01).evaluate(test, "label")
    print(f"Accuracy {result.accuracy:.5f}, F1 {result.macro_f1:.5f}")
lx.plot.confusion(result).figure.savefig("confusion.png")
