"""`lx.load`: one value or one member changes inside a valid ZIP, and what loads is then used."""

import json
import zipfile

import numpy as np

import lexloom as lx

TEXTS = ["The red fox ran.", "A red hen can't run.", "Blue fish swim.", "Blue whales swim far."] * 2
NEW = ["red fox, blue fish", ""]
VALUES = [None, True, False, -1, 0, 1, 2, 33, 2**31, 2**70, -0.5, 1e308, float("nan"), "", "x", "("]
VALUES += [[], [0], ["x"], "<i4", "<i8", "<f4", "<f8", "|u1", "|b1"]
NUMBERS = [-1, 0, 1, 2, 100, 2**31 - 1, -(2**31)]
USES = {
    "Corpus": lambda c: (c.to_pandas(), c.count(), c.sentences()),
    "Tokens": lambda t: (t.to_lists(), t.frequencies(), t.count().transform(NEW), t.to_pandas()),
    "TermMatrix": lambda m: (m.to_pandas(), m.top_terms(), m.transform(new(m)), m.nearest(new(m))),
    "Index": lambda i: (i.search("red fox"), i.add(NEW)),
    "Vectors": lambda v: (v.embed(NEW), v.nearest(v.words[0])),
    "DocumentVectors": lambda d: (d.to_pandas(), d.transform(NEW), d.nearest(NEW)),
    "Themes": lambda t: (t.to_pandas(), t.transform(NEW), t.terms, t.typical()),
    "Classifier": lambda c: (c.predictions(NEW), c.explain(NEW[0])),
    "Regressor": lambda r: (r.predictions(NEW), r.explain(NEW[0])),
}
ARCHIVES = []


def new(matrix):
    takes_lists = any(type(step).__name__ == "FromLists" for step in matrix.recipe.steps)
    return [text.split() for text in NEW] if takes_lists else NEW


def objects():
    labels = list("aabb" * 2)
    corpus = lx.Corpus(TEXTS, names=list("stuvwxyz"), meta={"kind": labels})
    words = corpus.clean(urls=True).tokenize().words().lower().drop_stopwords()
    weights = words.stem().ngrams(1, 2).count().tfidf()
    vectors = lx.Vectors(["red", "fox", "blue"], [[1, 0], [1, 1], [0, 1]])
    yield from (corpus, words, words.lemmatize(), words.ngrams(1, 2), weights, vectors)
    yield from (corpus.count().bm25(), lx.Index(corpus), vectors.embed(corpus, weights="tfidf"))
    yield from (weights.topics(2), weights.cluster(2))
    yield from (lx.train(weights, labels, model=model) for model in ("nb", "knn", "svm"))
    yield from (words.char_ngrams(2, 3).count(), words.drop(["hen"], pattern="^f").count())
    yield from (words.join_phrases(["red fox"]).count(), corpus.count().group("kind"))
    yield from (lx.Tokens.from_lists([["red", "fox"]]).count(), words.word2vec(min_count=1))
    yield from (vectors.embed(corpus).cluster(2), lx.Index(corpus, vectors=vectors))
    yield lx.train(corpus, labels)
    yield lx.train(weights, [0.5, 1.5, 2.25, 3.5] * 2, regression=True)


def seeds(folder):
    for made in objects():
        made.save(folder / "seed")
        with zipfile.ZipFile(folder / "seed") as archive:
            ARCHIVES.append({name: archive.read(name) for name in archive.namelist()})
    return [bytes([place]) for place in range(len(ARCHIVES))]


def slots(value, path=""):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key, f"{path}/{key}"
        if isinstance(value[key], list | dict):
            yield from slots(value[key], f"{path}/{key}")


def mutate(members, how, place, choice, position):
    """Make one change, and describe it."""
    manifest = json.loads(members["manifest.json"])
    found = list(slots(manifest["object"], manifest["object"]["type"]))
    if how % 2:
        found = [slot for slot in found if slot[1] == "member"]
    owner, key, path = found[place % len(found)]
    if how % 4 == 0:
        owner[key] = change = VALUES[choice % len(VALUES)]
    elif how % 4 == 2:
        donors = [slot for slot in found if type(slot[0][slot[1]]) is type(owner[key])]
        donor, donor_key, change = donors[choice % len(donors)]
        owner[key] = json.loads(json.dumps(donor[donor_key]))
    else:
        values = np.frombuffer(members[owner[key]], owner.get("dtype", "|u1")).copy()
        if how % 8 == 1 and "shape" in owner:
            values = values.reshape(owner["shape"])[: choice % 3 - 1]
            owner["shape"], change = values.shape, "shorter"
        else:
            change = NUMBERS[choice % len(NUMBERS)]
            values[(position * 7) % max(len(values), 1) :][:1] = np.array(change).astype(
                values.dtype
            )
        members[owner[key]] = values.tobytes()
    members["manifest.json"] = json.dumps(manifest)
    return f"{path} = {change!r}"


def check(content, folder):
    if not content:
        return
    members, change = dict(ARCHIVES[content[0] % len(ARCHIVES)]), "unchanged"
    if len(content) > 1:
        how, place, choice, position, high = content[1:6].ljust(5, b"\0")
        change = mutate(members, how, place + 256 * high, choice, position)
    with zipfile.ZipFile(folder / "changed", "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    try:
        loaded = lx.load(folder / "changed")
        repr(loaded)
        USES[type(loaded).__name__](loaded)
    except Exception as error:
        error.add_note(change)
        raise
