"""Train the sentiment model and write it: `python -m training.sentiment`.

With `--domains` it writes nothing, and scores each kind of text with a model that never saw that kind.
"""

import sys
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.optimize
import scipy.sparse
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics import f1_score

import lexloom as lx
from lexloom.annotate import network
from lexloom.annotate.opinions import reading, sentiment
from lexloom.annotate.opinions.sentiment import CLASSES, NEGATED, Model
from lexloom.core.compute.arrays import owners_of
from lexloom.core.text.strings import Strings
from lexloom.segment.scanner import scan
from training import lexicon, opinion_features, sources
from training.learning import compiled

DOMAINS = {
    "restaurants": ["cebab/train", "dynasent/r1_dev", "dynasent/r2_dev"],
    "products": ["clothing_reviews/train", "vader/amazon_train"],
    "films": ["vader/movies_train"],
    "posts": ["tweets_figure_eight/train", "vader/tweets_train", "goemotions/train"],
    "prose": ["emobank/train", "vader/nyt_train", "newsmtsc/train"],
    "finance": ["finance_tweets/train", "sentfin/train"],
}
FACTS = 8_000
"""So many sentences of Wikipedia that have no rated word count as neutral."""


class Settings(NamedTuple):
    penalty: float = 20.0
    pair_share: float = 0.9
    """The value of a pair's feature."""
    negated_share: float = 0.6
    quirk_share: float = 0.5
    """The value of a feature that only one domain has."""
    denial_share: float = 3.0
    """The value of the feature that all negated words have."""
    least_seen: int = 3
    least_weight: float = 0.03
    sharpness: float = 2.5
    """How fast the odds of a class change with a text's strength."""


def labelled():
    """Give texts with their set, domain, place in `CLASSES` and weight."""
    tables = []
    for domain, paths in DOMAINS.items():
        for path in paths:
            table = pd.read_parquet(opinion_features.FOLDER / f"{path}.parquet")
            tables.append(table[["text", "label"]].assign(set=path, domain=domain))
            if "title" in table:  # A review's title is a short opinion.
                titles = (
                    table[table["stars"] != 3].drop_duplicates("title").assign(text=table["title"])
                )
                tables.append(titles[["text", "label"]].assign(set="titles", domain=domain))
    table = pd.concat([*tables, facts()]).dropna()
    table = table[table["label"].isin(CLASSES)].reset_index(drop=True)
    # A set counts by the root of its size, and its two sides count alike.
    sizes, of_class = (
        table.groupby(keys)["text"].transform("size") for keys in ("set", ["set", "label"])
    )
    weights = sizes**0.5 / np.maximum(of_class, (table["label"] == "neutral") * sizes / 3)
    weights *= table["domain"].map({"films": 2}).fillna(1)  # It has but one set.
    return table.assign(label=table["label"].map(CLASSES.index), weight=weights / weights.mean())


def facts():
    articles = pd.read_parquet(sources.DATA / "wikipedia_en" / "articles.parquet")["text"][::4]
    sentences = lx.Corpus(articles).sentences().sample(10 * FACTS)
    rated = [word for own in opinion_features.lexicons() for word in own if word.isalpha()]
    is_plain = sentences.tokenize().lookup({"rated": rated})["rated"] == 0
    texts = sentences.filter(is_plain).sample(FACTS).to_list()
    paragraphs = articles.str.split("\n").explode()
    long = paragraphs[paragraphs.str.len() > 600].sample(FACTS // 2, random_state=0).tolist()
    sets = ["facts"] * len(texts) + ["paragraphs"] * len(long)
    return pd.DataFrame({"text": texts + long, "label": "neutral", "set": sets, "domain": "facts"})


def vocabulary(texts, least_seen):
    scanned, seen, capitals = (
        scan(Strings.from_list(texts), reading.automaton()),
        Counter(),
        Counter(),
    )
    tokens = scanned.vocabulary.strings.to_list()
    for token, count in zip(tokens, np.bincount(scanned.ids).tolist(), strict=True):
        seen[reading.plain(token)] += count
        capitals[reading.plain(token)] += count * (not token.islower())
    # A word that nearly always has a capital is a name.
    words = {
        word
        for word, count in seen.items()
        if count >= least_seen
        and ((word.isalpha() and capitals[word] < 0.9 * count) or (len(word) == 1 and word > "⌀"))
    }
    return sorted((words | opinion_features.known_words()) - opinion_features.barred() - {""})


@compiled
def _pair_keys(pairs):
    return np.array([reading.pair_key(pair >> 32, pair & 0xFFFFFFFF) for pair in pairs])


class Problem:
    """Texts by weights, and weights by features."""

    def __init__(self, table, settings):
        self.table, self.settings, texts = table, settings, table["text"].tolist()
        self.words = vocabulary(texts, settings.least_seen)
        self.names = sorted(opinion_features.first_names())
        size = 2 * len(self.words) + 2
        blank = Model.of(self.words, self.names, np.zeros(size), np.zeros(1, np.int64))
        codes, ids, offsets = blank.tokens(Strings.from_list(texts))
        slots, _, scales, totals = blank.read(codes, ids, offsets)
        owners = owners_of(offsets)
        scales = scales / sentiment.divisor(totals[:, 1])[owners]
        befores = np.where(np.diff(owners, prepend=-1), 0, np.roll(slots, 1) // 2).astype(np.int64)
        is_plain = np.array([True, *(it in opinion_features.function_words() for it in self.words)])
        has_pair = (befores > 0) & (slots > 1) & ~(is_plain[befores] & is_plain[slots // 2])
        pairs, places, seen = np.unique(
            (befores << 32 | slots)[has_pair], return_inverse=True, return_counts=True
        )
        self.pairs = pairs[seen >= settings.least_seen]
        by_word = scipy.sparse.coo_array((scales, (owners, slots)), (len(texts), size))
        by_pair = scipy.sparse.coo_array(
            (scales[has_pair], (owners[has_pair], places)), (len(texts), len(pairs))
        )
        self.texts = scipy.sparse.hstack(
            [by_word, by_pair.tocsc()[:, seen >= settings.least_seen]]
        ).tocsr()
        rows = [{}, {}]
        for word in self.words:
            plain = opinion_features.features_of(word)
            negated = {name: NEGATED * value for name, value in plain.items()}
            negated |= {
                f"not {name}": settings.negated_share * value for name, value in plain.items()
            }
            if word.isalpha() and plain:
                negated["not"] = settings.denial_share
            rows += [plain, negated]
        of_pairs = settings.pair_share * scipy.sparse.eye_array(len(self.pairs))
        self.features = scipy.sparse.block_diag(
            [DictVectorizer().fit_transform(rows), of_pairs]
        ).tocsr()

    def fit(self, chosen):
        """Fit an ordinal logistic model to some texts. Each set has its own width of neutral."""
        table, texts, sharpness = self.table[chosen], self.texts[chosen], self.settings.sharpness
        sets, labels, shares = (
            pd.factorize(table["set"])[0],
            table["label"].to_numpy(),
            table["weight"].to_numpy(),
        )
        count, size = sets.max() + 1, self.features.shape[1]

        is_mixed = np.bincount(sets, labels != 1) > 0  # Or the width would grow without end.

        # Each domain also has weights of its own, which take up its quirks and are then left out.
        domains, cells = pd.factorize(table["domain"])[0], texts.tocoo()
        keys, columns = np.unique(
            cells.col * np.int64(16) + domains[cells.row], return_inverse=True
        )
        quirks = scipy.sparse.csr_array(
            (
                self.settings.quirk_share * cells.data * is_mixed[sets[cells.row]],
                (cells.row, columns),
            ),
            (len(table), len(keys)),
        )
        size += len(keys)

        def loss(values):
            weights, widths = values[:size], np.exp(values[size:] / 30 * is_mixed)[sets]
            shared, own = weights[: -len(keys)], weights[-len(keys) :]
            strengths = sharpness * (texts @ (self.features @ shared) + quirks @ own)
            above = np.where(
                labels == 2, 1, expit(np.where(labels == 1, widths, -widths) - strengths)
            )
            below = np.where(
                labels == 0, 0, expit(np.where(labels == 1, -widths, widths) - strengths)
            )
            chances, slopes = above - below + 1e-4, (above * (1 - above), below * (1 - below))
            of_strengths = shares * sharpness * (slopes[0] - slopes[1]) / chances
            of_widths = (
                shares
                * widths
                / 30
                * np.where(labels == 1, -1, 1)
                * (slopes[0] + slopes[1])
                / chances
            )
            gradient = np.append(
                self.features.T @ (texts.T @ of_strengths), quirks.T @ of_strengths
            )
            gradient += self.settings.penalty * weights
            total = -shares @ np.log(chances) + self.settings.penalty * weights @ weights / 2
            return total, np.append(gradient, np.bincount(sets, of_widths, count) * is_mixed)

        # Common features curve the loss far more than rare ones, so each is searched in its own unit.
        curves = np.append(
            self.features.power(2).T @ (texts.power(2).T @ shares), quirks.power(2).T @ shares
        )
        units = (
            np.append(
                self.settings.penalty + curves * sharpness**2 / 5, np.bincount(sets, shares) / 1800
            )
            ** -0.5
        )

        def in_units(values):
            total, gradient = loss(values * units)
            return total, gradient * units

        found = scipy.optimize.minimize(
            in_units, np.zeros(size + count), jac=True, method="L-BFGS-B", options={"maxiter": 150}
        )
        weights = self.features @ (found.x * units)[: self.features.shape[1]]
        return np.sign(weights) * np.maximum(abs(weights) - self.settings.least_weight, 0)

    def arrays(self, weights):
        """Give the model's file. The last pair of each idiom makes up what its words lack."""
        size, idioms = 2 * len(self.words) + 2, opinion_features.idioms()
        pairs = dict(zip(self.pairs.tolist(), weights[size:].tolist(), strict=True))
        for phrase, rating in sorted(idioms.items(), key=lambda idiom: idiom[0].count(" ")):
            model = self._model(weights[:size], pairs)
            slots, values, *_ = model.read(*model.tokens(Strings.from_list([phrase])))
            before, slot = slots[-2:].tolist()
            assert min(before, slot), phrase
            key = before // 2 << 32 | slot
            pairs[key] = pairs.get(key, 0) + sentiment.STRONGEST * rating - values.sum()
        model = self._model(weights[:size], pairs)
        words, names = (
            np.frombuffer("\n".join(it).encode(), np.uint8) for it in (self.words, self.names)
        )
        return {
            "words": words,
            "names": names,
            "weights": np.float16(model.weights),
            "pairs": model.pairs,
        }

    def _model(self, of_words, pairs):
        pairs = {pair: weight for pair, weight in pairs.items() if weight}
        keys = _pair_keys(np.array(list(pairs))).tolist()
        table = lexicon.hash_table(keys, range(len(of_words), len(of_words) + len(keys)), 0.5)
        return Model.of(self.words, self.names, np.append(of_words, list(pairs.values())), table)


def score_domains(problem):
    """Print two-class accuracy and macro-F1 for each domain that was left out."""
    table, rows = problem.table, []
    for domain in DOMAINS:
        arrays = problem.arrays(problem.fit((table["domain"] != domain).to_numpy()))
        model = Model.of(problem.words, problem.names, arrays["weights"], arrays["pairs"])
        for name, own in table[table["domain"] == domain].groupby("set"):
            scores = sentiment.scores(Strings.from_list(own["text"].tolist()), model)
            sides = [np.mean(np.sign(scores[own["label"] == it]) == it - 1) for it in (0, 2)]
            f1 = f1_score(own["label"], sentiment.class_of(scores), average="macro")
            rows.append((name, 50 * sum(sides), 100 * f1))
    scores = pd.DataFrame(rows, columns=["set", "two classes", "macro-F1"]).set_index("set")
    print(pd.concat([scores, scores.mean().to_frame("mean").T]).round(1))


def main():
    problem = Problem(labelled(), Settings())
    if "--domains" in sys.argv:
        score_domains(problem)
    else:
        arrays = problem.arrays(problem.fit(np.ones(len(problem.table), bool)))
        np.savez_compressed(str(network.DATA / "sentiment.npz"), **arrays)


if __name__ == "__main__":
    main()
