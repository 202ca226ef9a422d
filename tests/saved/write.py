"""Write the saved files that every later release must open, each with the answers that it gave.

python tests/saved/write.py NAME...
"""

import json
import sys
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import lexloom as lx
from lexloom.core.savable import FORMAT_VERSION
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.loaded import Loaded
from lexloom.embeddings.subwords import Tokenizer

FOLDER = Path(__file__).with_name(f"format-{FORMAT_VERSION}")

TEXTS = [
    "We baked rye bread.",
    "The rye bread isn't hot!",
    "We ate <b>hot</b> buns.",
    "Hot bread, hot buns.",
    "We ate café buns and bread.",
    "The bread was baked.",
    "Rain fell on the hills.",
    "The cold rain isn't over!",
    "Cold wind, cold rain.",
    "Wind blew on the hills.",
    "Rain and wind and fog.",
    "Fog fell.",
]
NEW = ["We baked <i>hot</i> rye bread, and buns.", "Cold rain isn't fog on the hills."]
WORDS = ["bread", "buns", "hot", "rain", "wind", "cold", "hill", "##s", "[UNK]"]
MATRIX = np.float32(
    np.c_[[9, 7, 5, 1, 0, 1, 2, 1, 0], [0, 1, 2, 8, 9, 5, 4, 1, 0], np.arange(9) % 4]
)


def corpus():
    meta = {
        "kind": ["food"] * 6 + ["weather"] * 6,
        "stars": [5, 3, 4, 5, 4, 4, 2, 1, 1, 2, 1, 3],
    }
    return lx.Corpus(TEXTS, names=list("abcdefghijkl"), meta=meta)


def with_every_column():
    return corpus().with_meta(
        day=pd.date_range("2024-02-20", periods=12),
        price=[1.5, None] * 6,
        is_new=[True, False, False] * 4,
    )


def words():
    return corpus().clean(html=True).tokenize().words().lower()


def vectors():
    return lx.Vectors(WORDS[:6], MATRIX[:6])


def subword_vectors():
    import tokenizers

    rows = {word: row for row, word in enumerate(WORDS)}
    pieces = tokenizers.Tokenizer(tokenizers.models.WordPiece(rows, unk_token="[UNK]"))
    tokenizer = Tokenizer(pieces.to_str())
    return lx.Vectors._of(Loaded(Strings.from_list(WORDS), MATRIX, tokenizer=tokenizer))


def english_vectors():
    made = vectors()
    return made._but(_table=replace(made._table, language="en"))


def shared_row_vectors():
    rows = np.int32([0, 0, 1, 2, 2, 3])
    return lx.Vectors._of(Loaded(Strings.from_list(WORDS[:6]), MATRIX[1:5], rows=rows))


def transformer(folder=None):
    """Write a sentence-transformers model of one small layer, and give its folder."""
    import tokenizers
    from safetensors.numpy import save_file

    folder = folder or Path(scratch().name, "tiny-bert")
    (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
    rows = {word: row for row, word in enumerate([*WORDS, "[CLS]", "[SEP]"])}
    pieces = tokenizers.Tokenizer(tokenizers.models.WordPiece(rows, unk_token="[UNK]"))
    pieces.pre_tokenizer = tokenizers.pre_tokenizers.BertPreTokenizer()
    pieces.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 10), ("[CLS]", 9))
    pieces.save(str(folder / "tokenizer.json"))
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2}
    for name, content in {
        "config.json": {"model_type": "bert", "max_position_embeddings": 12, **sizes},
        "modules.json": [{"type": "models.Transformer"}, {"type": "models.Pooling"}],
        "1_Pooling/config.json": {"pooling_mode_mean_tokens": True},
    }.items():
        (folder / name).write_text(json.dumps(content))
    random, layer = np.random.default_rng(0), "encoder.layer.0."
    tables = {"word": 11, "position": 12, "token_type": 2}
    shapes = {f"embeddings.{it}_embeddings.weight": (size, 8) for it, size in tables.items()}
    linear = [f"attention.self.{it}" for it in ("query", "key", "value")]
    for name in (*linear, "attention.output.dense", "intermediate.dense", "output.dense"):
        shapes |= {f"{layer}{name}.weight": (8, 8), f"{layer}{name}.bias": 8}
    for name in ("embeddings", f"{layer}attention.output", f"{layer}output"):
        shapes |= {f"{name}.LayerNorm.weight": 8, f"{name}.LayerNorm.bias": 8}
    weights = {name: random.normal(0, 0.5, shape).astype("f4") for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    return folder


@cache
def scratch():
    return tempfile.TemporaryDirectory()


def scan():
    path = Path(scratch().name, "notes.csv")
    corpus().export(path)
    return lx.scan(path, text="text", batch_bytes=250)


def table():
    path = Path(scratch().name, "prices.jsonl")
    path.write_text('{"price":1.50,"review":"Rye bread.","n":1}\n{"review":null,"n":[2]}\n')
    return lx.read(path, text="review")


RECIPES = {
    "corpus-table": table,
    "corpus": lambda: with_every_column().clean(html=True),
    "corpus-sentences": lambda: lx.Corpus("Es regnet. Schön!", language="de").sentences(),
    "tokens": lambda: corpus().tokenize().lemmatize().words().lower().drop_stopwords(),
    "tokens-ngrams": lambda: words().keep(min_length=3).drop(["the"]).ngrams(1, 2),
    "tokens-pieces": lambda: corpus().tokenize().drop_stopwords().tag().join_phrases(["rye bread"]),
    "tokens-scraps": lambda: corpus().tokenize("wordpunct").drop_stopwords(extra=["'t"]),
    "tokens-from-lists": lambda: lx.Tokens.from_lists([text.split() for text in TEXTS]).lower(),
    "tokens-collocations": lambda: words().join_phrases(words().collocations()),
    "matrix-counts": lambda: words().join_phrases(["rye bread"]).count(min_docs=2).group("kind"),
    "matrix-tfidf": lambda: words().stem().ngrams(1, 2).count(min_docs=2).tfidf(tf="sublinear"),
    "matrix-bm25": lambda: words().char_ngrams(3).count(max_terms=12).bm25(k1=1.5),
    "index": lambda: lx.Index(corpus()),
    "index-vectors": lambda: lx.Index(corpus(), vectors=vectors()),
    "index-weighted": lambda: lx.Index(corpus(), vectors=vectors()),
    "vectors": vectors,
    "vectors-english": english_vectors,
    "vectors-shared-rows": shared_row_vectors,
    "vectors-subwords": subword_vectors,
    "vectors-word2vec": lambda: words().word2vec(dimensions=4, min_count=3, subsample=0.1),
    "document-vectors": lambda: vectors().embed(corpus(), weights="sif"),
    "themes-topics": lambda: words().count(min_docs=3).topics(2),
    "themes-clusters": lambda: words().count(min_docs=3).cluster(2),
    "themes-vector-clusters": lambda: vectors().embed(corpus()).cluster(2),
    "themes-pretrained": lambda: lx.Vectors.pretrained().embed(corpus()).cluster(2),
    "classifier-auto": lambda: lx.train(corpus(), [text[0] in "WT" for text in TEXTS]),
    "classifier-nb": lambda: lx.train(corpus(), "kind", "nb", balanced=True),
    "classifier-svm": lambda: lx.train(corpus(), "kind", "svm"),
    "classifier-logistic": lambda: lx.train(words(), [1, 2, 3] * 4, "logistic"),
    "classifier-knn": lambda: lx.train(corpus(), "kind", "knn", k=3),
    "classifier-vectors": lambda: lx.train(vectors().embed(corpus()), "kind", "svm"),
    "regressor-auto": lambda: lx.train(words(), "stars", regression=True),
    "regressor-ridge": lambda: lx.train(corpus(), "stars", "ridge", regression=True),
    "regressor-knn": lambda: lx.train(vectors().embed(corpus()), "stars", "knn", regression=True),
    "corpus-measured": lambda: (
        corpus()
        .measure("statistics", size=lambda texts: map(len, texts))
        .filter("stars <= 4 and kind == 'food'")
        .sample(3, seed=1)
        .head(2)
    ),
    "corpus-regrouped": lambda: (
        corpus()
        .split(0.25)[1]
        .drop_duplicates(0.5)
        .sentences(abbreviations=["approx"])
        .group("kind")
    ),
    "corpus-segments": lambda: (
        corpus().clean(mojibake=True, spaces=False).segment("(?P<food>bread)")
    ),
    "index-spellings": lambda: lx.Index([*TEXTS, "Hot rye-bread in C++, at the CAFÉ."]),
    "tokens-folded": lambda: lx.Corpus(["The ﬁ\xadnal rain", "Fog"]).tokenize().tag(),
    "tokens-parsed": lambda: (
        lx.Corpus([*TEXTS[:2], "Jane Smith baked it in New York."])
        .tokenize()
        .parse()
        .join_entities(extra={"food": ["rye bread"]})
    ),
    "corpus-summaries": lambda: corpus().summaries(2, by="kind"),
    "corpus-chunks": lambda: corpus().chunks(3),
    "corpus-prepared": lambda: (
        lx.Corpus([*TEXTS, "Jane Smith is at jane@example.org. Call 555-0100."])
        .measure(quality={"min_words": 2, "max_hashes": None})
        .drop_duplicates(against=TEXTS[0])
        .replace("(hot) buns", r"\1 rolls")
        .redact(people=True)
        .chunks(6, overlap=2, sentences=True)
    ),
    "classifier-filtered": lambda: lx.train(words().count().split(0.4)[0], "kind", "nb"),
    "document-vectors-transformer": lambda: lx.Encoder.load(
        transformer(), quantize=False, prefix="hot "
    ).embed(corpus()),
    "encoder-published": lx.Encoder.load,
    "encoder-function": lambda: lx.Encoder(np.atleast_2d, batch_size=5),
    "themes-steered": lambda: (
        corpus()
        .topics(3, seeds={"wet": ["rain"]}, vectors=vectors())
        .merge(1, 2)
        .rename({1: "dry"})
    ),
    "themes-seeded-topics": lambda: words().count(min_docs=3).topics(2, seeds=["rain"]),
    "themes-seeded-clusters": lambda: words().count(min_docs=3).cluster(2, seeds=["rain"]),
    "corpus-assumed": lambda: lx.Corpus(TEXTS[:2]).measure("language"),
    "tokens-words": lambda: lx.Corpus(["北京的大学 2024", "面包"], language="zh").tokenize(),
    "classifier-labels": lambda: lx.train(
        corpus(), ["food", "food; hot"] * 3 + ["weather", "hot"] * 3, vectors=vectors()
    ),
    "classifier-pretrained": lambda: lx.train(corpus(), "kind"),
    "sharded-matrix": lambda: scan().count(min_docs=3).tfidf(),
    "sharded-vectors": lambda: vectors().embed(scan(), weights="tfidf"),
}


def answers(saved):
    """Give what an object holds and what it makes of new texts, as JSON values."""
    found = {"class": type(saved).__name__, **_answers(saved)}
    found["recipes"] = list(map(repr, _recipes(saved)))
    if hasattr(saved, "meta"):
        found["meta"] = saved.meta
        found["kinds"] = [pd.api.types.infer_dtype(column) for _, column in saved.meta.items()]
    return {name: _plain(value) for name, value in found.items()}


def _recipes(saved):
    if isinstance(saved, lx.Encoder):
        return []
    return saved.recipes.values() if hasattr(saved, "recipes") else [saved.recipe]


def _answers(saved):
    match saved:
        case lx.Corpus():
            path = Path(scratch().name, "rows.jsonl")
            saved.export(path)
            rows = path.read_text("utf-8")
            return {"texts": saved.to_list(), "language": saved.language, "rows": rows}
        case lx.Tokens():
            new = NEW if "from_lists" not in repr(saved.recipe) else [text.split() for text in NEW]
            counts = saved.count().transform(new)
            return {
                "lists": saved.to_lists(),
                "table": saved.to_pandas(),
                "new": counts.to_pandas(),
            }
        case lx.TermMatrix() | lx.ShardedMatrix():
            return {**_rows(saved), "dropped": saved.dropped_terms, "idf": saved.idf}
        case lx.DocumentVectors() | lx.ShardedVectors():
            return {**_rows(saved), "coverage": saved.coverage}
        case lx.Index():
            return {"new": saved.search(NEW, k=2, snippets=True)}
        case lx.Encoder():
            return {"printed": repr(saved)}
        case lx.Vectors():
            return {"words": saved.words, "matrix": saved.matrix, "new": saved.embed(NEW).matrix}
        case lx.Themes():
            new = saved.transform(NEW).scores
            return {
                "terms": saved.top_terms(2),
                "scores": saved.scores,
                "new": new,
                "labels": saved.labels,
            }
        case lx.Classifier():
            chances = saved.probabilities(NEW)
            found = {"choice": saved.choice, "new": saved.predictions(NEW), "chances": chances}
            if saved._centroids:
                found["familiarity"] = saved.predictions(NEW, min_familiarity=0.05)["familiarity"]
            return found
        case lx.Regressor():
            return {"choice": saved.choice, "new": saved.predictions(NEW)}


def _rows(saved):
    return {"rows": saved.to_pandas(), "new": saved.transform(NEW).to_pandas()}


def _plain(value):
    if isinstance(value, np.ndarray | pd.Series):
        value = pd.DataFrame(value)
    if isinstance(value, pd.DataFrame):
        return json.loads(value.to_json(orient="split", date_format="iso", double_precision=6))
    return value


def write(name, folder=FOLDER):
    """Save one object, and record its answers from before it was saved."""
    path, record = folder / f"{name}.lexloom", folder / f"{name}.json"
    if path.exists() or record.exists():
        sys.exit(f"{name} has been written, and must stay as it is. Add one under a new name.")
    made = RECIPES[name]()
    found = answers(made)
    if "dropped" in found:
        found["dropped"] = []  # A file holds no term that was pruned.
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in found.items()]
    folder.mkdir(exist_ok=True)
    made.save(path)
    record.write_text("{\n" + ",\n".join(lines) + "\n}\n", newline="\n")


if __name__ == "__main__":
    if not sys.argv[1:] or set(sys.argv[1:]) - set(RECIPES):
        sys.exit(f"{__doc__}\nThe names: {' '.join(RECIPES)}")
    for name in sys.argv[1:]:
        write(name)
