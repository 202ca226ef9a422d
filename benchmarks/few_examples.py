"""Classifiers from few examples or none, their shares, several labels a text, and many classes."""

import time
import warnings

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

import lexloom as lx
from benchmarks.harness import DATA, at_least, at_most, column, race, timed
from lexloom.recipe.encoding import embedding_once

SETS = {
    "Banking77": "banking77",
    "20 Newsgroups": "20newsgroups",
    "TREC-6": "trec6",
    "Restaurant reviews": "sentiment/cebab",
    "Tweets": "sentiment/tweets_figure_eight",
}


def part(folder, split):
    table = pd.read_parquet(DATA / folder / f"{split}.parquet")
    table = table.assign(text=table.get("text_clean", table.text))
    return table[table.text.str.strip() != ""].reset_index(drop=True)


def few(table, size, seed):
    return table.sample(frac=1, random_state=seed).groupby("label").head(size)


def accuracy(model, test):
    return 100 * model.evaluate(test.text, test.label).accuracy


def with_a_transformer():
    training, test, encoder = (
        part("banking77", "train"),
        part("banking77", "test"),
        lx.Encoder.load(),
    )
    with embedding_once():
        draws = (few(training, 10, seed) for seed in range(3))
        scores = [accuracy(lx.train(it.text, it.label, vectors=encoder), test) for it in draws]
        at_least("Banking77 from 10 a class, MiniLM", np.mean(scores), "%", 84.5, 87)
        model = lx.Classifier.from_descriptions(set(training.label), vectors=encoder)
        at_least("Banking77 from label names, MiniLM", accuracy(model, test), "%", 61, 67)


def with_static_vectors():
    vectors = lx.Vectors.pretrained()
    for name, folder in SETS.items():
        training, test, scores = part(folder, "train"), few(part(folder, "test"), 100, 0), []
        for seed in range(3 if training.label.nunique() > 10 else 10):
            own = few(training, 10, seed)
            ways = ((own.text, None), (own.text, False), (vectors.embed(own.text), None))
            scores.append(
                [accuracy(lx.train(it, own.label, vectors=way), test) for it, way in ways]
            )
        auto, *alone = np.mean(scores, axis=0)
        detail = f"words {alone[0]:.1f}, vectors {alone[1]:.1f}"
        bars = round(max(alone) - 1, 1), round(max(alone), 1)
        at_least(f"auto from 10 a class, {name}", auto, "%", *bars, detail)


def shares():
    """Draw class mixes evenly from all that there are, and 1,000 test texts by each."""
    chance = np.random.default_rng(0)
    for size in (10, 200):
        rows = []
        for name, folder in list(SETS.items())[1:]:
            training, test = part(folder, "train"), part(folder, "test")
            test = test[test.text.str.len() < 2000]
            for seed in range(8 if size == 10 else 3):
                model = lx.train(*few(training, size, seed)[["text", "label"]].T.to_numpy())
                for _ in range(5):
                    mix = pd.Series(chance.dirichlet(np.ones(len(model.classes))), model.classes)
                    weights = test.label.map(mix / test.label.value_counts()).to_numpy()
                    drawn = test.iloc[chance.choice(len(test), 1000, p=weights / weights.sum())]
                    table = model.shares(drawn.text).set_index("label")
                    truth, counted = (
                        pd.Series(it).value_counts(normalize=True).reindex(mix.index, fill_value=0)
                        for it in (drawn.label, model.predict(drawn.text))
                    )
                    errors = ((it - truth).abs().mean() for it in (table.share, counted))
                    rows.append((name, *errors, mix.between(table.low, table.high).mean()))
        means = (
            pd.DataFrame(rows, columns=["set", "ours", "counted", "covered"]).groupby("set").mean()
        )
        ratios = means.ours / means.counted
        detail = ", ".join(f"{name} {ratio:.2f}" for name, ratio in ratios.items())
        at_most(
            f"Error of shares from {size} a class, of counting's",
            ratios.mean(),
            "",
            0.7,
            0.4,
            detail,
        )
        detail = ", ".join(f"{name} {share:.0%}" for name, share in means.covered.items())
        at_least("  Intervals that cover the truth", 100 * means.covered.mean(), "%", detail=detail)


def several_labels():
    training, test = (part("sentiment/goemotions", split) for split in ("train", "test"))
    texts, labels = training.text.tolist(), training.emotions.str.split(",").tolist()
    marks = MultiLabelBinarizer().fit(labels)
    peer = make_pipeline(
        TfidfVectorizer(sublinear_tf=True), OneVsRestClassifier(LinearSVC(), n_jobs=-1)
    )
    theirs = timed(peer.fit, texts, marks.transform(labels))[1]
    model, ours = timed(lx.train, texts, labels)
    truth = marks.transform(test.emotions.str.split(","))
    bar = 100 * f1_score(truth, peer.predict(test.text), average="micro")
    score = 100 * model.evaluate(test.text, test.emotions).micro_f1
    at_least("GoEmotions micro-F1", score, "", round(bar + 2, 1), detail=f"LinearSVC {bar:.1f}")
    race("Train on GoEmotions", ours, "LinearSVC", theirs, 5)


def many_classes():
    """Tell 1,000 articles apart by runs of 20 words: 50 to learn from, and 5 to test."""
    articles = [words for words in map(str.split, column("Wikipedia")) if len(words) >= 1100][:1000]
    runs = [
        (" ".join(it[at : at + 20]), n)
        for n, it in enumerate(articles)
        for at in range(0, 1100, 20)
    ]
    table = pd.DataFrame(runs, columns=["text", "label"])
    training, start = few(table, 50, 0), time.process_time()
    model = lx.train(training.text, training.label)
    spent, score = time.process_time() - start, accuracy(model, table.drop(training.index))
    at_most(
        "Train on 50,000 texts in 1,000 classes, CPU",
        spent,
        " s",
        85 / 3,
        85 / 8,
        f"{score:.1f}% right",
    )


def run():
    with warnings.catch_warnings(action="ignore", category=lx.LexloomWarning):
        with_a_transformer()
        with_static_vectors()
        shares()
        several_labels()
        many_classes()
