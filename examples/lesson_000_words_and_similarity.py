"""Prepare a speech step by step, then compare texts by their letters, their words and their meaning."""

import os
from pathlib import Path

from matplotlib import pyplot

import lexloom as lx

DATA = Path(os.environ.get("LEXLOOM_DATA", Path(__file__).parents[2] / "shared" / "data"))

print(lx.stem("scarves"), lx.lemmatize("scarves"), lx.lemmatize("loving", pos="v"))

first, second = "we bake rye bread", "we buy rye rolls"
print(f"Jaccard by character: {lx.jaccard(first, second, unit='char'):.2f}")
print(f"Jaccard by word: {lx.jaccard(first, second):.2f}")
print("Levenshtein:", lx.levenshtein(first, second), "Hamming:", lx.hamming("baker", "biker"))


def cosines(texts):
    """Compare lemmas by their counts, and by TF-IDF without one-letter words."""
    lemmas = lx.Corpus(texts).tokenize().lemmatize().words().lower()
    return lemmas.count().similarity(), lemmas.keep(min_length=2).count().tfidf().similarity()


by_counts, by_tfidf = cosines(
    ["The geese were eating our plums.", "A goose ate a plum.", "Our ferry leaves at noon."]
)
print(by_counts.round(4), by_tfidf.round(4), sep="\n")
lx.plot.heatmap(by_tfidf).figure.savefig("cosines.png")

try:
    meanings = lx.Vectors.pretrained().embed(
        ["The doctor cured my illness", "A physician healed that disease", "Trains run on rails"]
    )
    print(meanings.similarity().round(2))
except ImportError as error:
    print(error)

address = DATA / "inaugural" / "1961-Kennedy.txt"
if not address.is_file():
    raise SystemExit(f"The rest needs {address}. Set LEXLOOM_DATA to the folder of corpora.")
speech = lx.read(address)
tokens = speech.tokenize()
print(len(speech.sentences()), "sentences, which begin:", tokens.tag().to_lists()[0][:8])
print("Their tags:", tokens.tag().tags()[0][:8])
content = tokens.words().lower().drop_stopwords()
stages = {
    "Tokens": tokens,
    "Without punctuation and stop words": content,
    "Stems": content.stem(),
    "Lemmas": content.lemmatize(),
}
figure, panels = pyplot.subplots(1, len(stages), figsize=(15, 5), layout="constrained")
for panel, (title, stage) in zip(panels, stages.items(), strict=True):
    lx.plot.frequencies(stage, top=20, ax=panel).set_title(title)
figure.savefig("stages.png")
