"""Train the language detector: python -m training.languages [--check]

It is fitted twice. The first model leaves out NTREX, whose news is unlike the other sources, and
is scored and calibrated on it. With --check, that is all that is done.
"""

import sys
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import regex
from scipy.optimize import minimize
from scipy.special import logsumexp

from lexloom.annotate import network
from lexloom.annotate.detector import (
    ANY_SCRIPT,
    BUCKET_BITS,
    LANES,
    LONGEST_WORD,
    MOST_FEATURES,
    Detector,
    Tuning,
    hash_runs,
    spell,
    tokens_of,
)
from lexloom.cleaning.accents import strip_accents
from lexloom.core.compute.compiled import kernel
from lexloom.core.text.strings import Strings
from training.sources import DATA

SCRIPTS = """Latin Cyrillic Arabic Devanagari Han Hangul Greek Hebrew Armenian Georgian Ethiopic Thai Lao
Khmer Myanmar Bengali Gujarati Gurmukhi Kannada Malayalam Oriya Sinhala Tamil Telugu"""
WIDTHS = {"Han": 3, "Hangul": 3, "Ethiopic": 2}
# Most text is in these, which settles a word or two that several languages share.
PRIORS = {"en": 2.0} | dict.fromkeys(["de", "es", "fr", "it", "pt", "ru", "zh", "ar", "hi"], 0.7)
_USUAL_WEIGHT = 0.85  # The mean of `orders` over the runs of a word.


@dataclass(frozen=True)
class Settings:
    floor: float = 1e-7
    """The share that a run is taken to have in a language that never showed it."""
    orders: tuple = (4, 0.3, 0.5, 1, 1, 1)
    """The weights of whole words, and of runs of each length."""
    runs: int = 480_000
    veto: float = 150
    scarcity: float = 0.7
    """The floor rises by this power of how much less text a language has than the usual one."""
    unaccented: float = 0.05
    """The weight of a copy of the text without accents, as many people type."""


def alphabet():
    """Give each code point's script, and what turns it to lower case."""
    codes = np.arange(0x32400)
    text = "".join(chr(code) if not 0xD800 <= code < 0xE000 else " " for code in codes)
    scripts = np.zeros(len(codes), np.uint8)

    def mark(expression, number):
        for match in regex.finditer(f"(?V1){expression}+", text):
            scripts[slice(*match.span())] = number

    mark(r"\p{L}", len(SCRIPTS.split()) + 1)  # A script of no language that is known here.
    mark(r"[\p{M}\p{Lm}'’\u200c\u200d]", ANY_SCRIPT)
    for number, name in enumerate(SCRIPTS.split(), 1):
        own = r"\p{Han}\p{Hiragana}\p{Katakana}" if name == "Han" else rf"\p{{Script={name}}}"
        mark(rf"[[{own}]&&[\p{{L}}\p{{M}}]]", number)
    lower = np.array([ord(character.lower()[0]) for character in text.replace("’", "'")])
    return scripts, np.where(scripts > 0, lower - codes, 0).astype(np.int32)


@kernel
def _list_runs(data, offsets, characters, letters, hashes, out, owners, scripts):
    total = 0
    for word in range(len(scripts)):
        size, scripts[word] = spell(data, offsets[word], offsets[word + 1], characters, letters)
        for index in range(hash_runs(letters, size, hashes) if scripts[word] else 0):
            out[total], owners[total] = hashes[index], word
            total += 1
    return total


def runs_of(texts, characters, unaccented):
    """Give a language's script, its distinct runs, and each one's share of those of its length."""
    words, ids, _ = tokens_of(Strings.from_list(texts))
    counts = np.bincount(ids, minlength=len(words))
    words, counts = (
        Strings.concat([words, strip_accents(words)]),
        np.r_[counts, counts * unaccented],
    )
    room = 5 * len(words.data) + 10 * len(words)
    out, owners, scripts = (
        np.empty(room, np.uint64),
        np.empty(room, np.int64),
        np.empty(len(words), np.int64),
    )
    scratch = np.empty(LONGEST_WORD + 2, np.uint64), np.empty(MOST_FEATURES, np.uint64)
    total = _list_runs(words.data, words.offsets, characters, *scratch, out, owners, scripts)
    script = np.bincount(scripts, counts * (scripts > 0)).argmax()
    is_own = scripts[owners[:total]] == script
    hashes, places = np.unique(out[:total][is_own], return_inverse=True)
    orders, times = (hashes & np.uint64(7)).astype(np.int64), counts[owners[:total][is_own]]
    seen = np.bincount(places, times)
    return script, hashes, seen / np.bincount(orders, seen)[orders]


def fit(table, settings):
    """Give the arrays of a model's file."""
    (scripts, to_lower), names = alphabet(), SCRIPTS.split()
    characters = (np.arange(len(scripts), dtype=np.int32) + to_lower) << 8 | scripts
    codes, parts = sorted(set(table["lang"])), []
    languages = np.full((len(names) + 2, LANES), -1, np.int64)
    sizes = table["text"].str.len().groupby(table["lang"]).sum()
    raises, allowances = (
        (sizes.median() / sizes).clip(lower=1) ** settings.scarcity,
        np.zeros_like(languages),
    )
    for place, code in enumerate(codes):
        script, hashes, shares = runs_of(
            table["text"][table["lang"] == code].tolist(), characters, settings.unaccented
        )
        lane = np.count_nonzero(languages[script] >= 0)
        languages[script, lane] = place
        allowances[script, lane] = 256 * _USUAL_WEIGHT * np.log(raises[code])
        parts.append((script, hashes, np.full(len(hashes), lane), shares / raises[code]))
    assert (languages[:, -1] < 0).all()
    has_rivals = languages[:, 1] >= 0
    hashes, lanes, shares = map(
        np.concatenate,
        zip(*(it[1:] for it in parts if has_rivals[it[0]]), strict=True),
        strict=True,
    )
    factors = np.array(settings.orders)[hashes & np.uint64(7)]
    values = np.rint(np.log1p(shares / settings.floor) * factors).astype(np.uint8)
    runs, places = np.unique(hashes, return_inverse=True)
    order = np.argsort(-np.bincount(places, shares), kind="stable")
    buckets = (runs >> np.uint64(64 - BUCKET_BITS)).astype(np.int64)
    # Of the runs that share a row, the commonest stays.
    kept = order[np.sort(np.unique(buckets[order], return_index=True)[1])[: settings.runs]]
    chosen = np.flatnonzero(np.isin(places, kept) & (values > 0))
    chosen = chosen[np.argsort(buckets[places[chosen]], kind="stable")]
    checks = runs[np.unique(places[chosen])] >> np.uint64(56 - BUCKET_BITS)
    return {
        "codes": np.frombuffer(" ".join(codes).encode(), np.uint8),
        "languages": languages,
        "priors": np.array([PRIORS.get(code, 0.0) for code in codes]),
        "allowances": allowances.astype(np.int32),
        "scripts": scripts,
        "to_lower": to_lower,
        "widths": np.array([1, *(WIDTHS.get(name, 1) for name in names), 1]),
        "sizes": np.bincount(buckets[places[chosen]], minlength=1 << BUCKET_BITS).astype(np.uint8),
        "lanes": lanes[chosen].astype(np.uint8),
        "values": values[chosen],
        "checks": checks.astype(np.uint8),
        "tuning": np.array(Tuning(settings.veto, 0.1, 0.3, 1e3)),
    }


def sentences():
    """Give the labelled sentences, and English as people write it in reviews and comments."""
    parts = [pd.read_parquet(DATA / "langid" / f"{split}.parquet") for split in ("train", "dev")]
    for name in ("goemotions", "clothing_reviews", "tweets_figure_eight"):
        texts = pd.read_parquet(DATA / "sentiment" / name / "train.parquet")["text"]
        texts = texts.sample(frac=1, random_state=0)
        parts.append(
            pd.DataFrame(
                {"text": texts[texts.str.len().cumsum() < 50_000], "lang": "en", "source": name}
            )
        )
    return pd.concat(parts, ignore_index=True)


def trials(table):
    """Give 200 sentences a language, and as many runs of four words, pairs and single words."""
    table, random = (
        table.sample(frac=1, random_state=0).groupby("lang").head(200),
        np.random.default_rng(0),
    )

    def part(text, size):
        words = [it for it in regex.findall(r"[\p{L}\p{M}]+", text) if it == it.lower()]
        words = [it for it in words if len(it) > 4 or size > 2] or [text]
        start = random.integers(max(len(words) - size, 0) + 1)
        return " ".join(words[start : start + size])

    sizes = {"four words": 4, "pairs": 2, "single words": 1}
    return {"sentences": table} | {
        name: table.assign(text=[part(text, size) for text in table["text"]])
        for name, size in sizes.items()
    }


def calibrated(model, tests):
    """Give the model with the scales under which the trials' languages are likeliest."""
    table = pd.concat(tests.values())
    sums, sizes = model.sums(Strings.from_list(table["text"].tolist()))
    is_true = (
        model.languages[sizes[:, 0]] == table["lang"].map(model.codes.index).to_numpy()[:, None]
    )
    sums, sizes, is_true = (it[is_true.any(axis=1)] for it in (sums, sizes, is_true))
    is_long = sizes[:, 2] >= 8
    misfit = np.quantile(-sums[is_true][is_long] / sizes[is_long, 2], 0.999)

    def tuned(point):
        return replace(model, tuning=Tuning(model.tuning.veto, np.exp(point[0]), point[1], misfit))

    def loss(point):
        logits = tuned(point).logits(sums[::3], sizes[::3])
        # A few sentences are mislabelled, and must not set the scale.
        return -np.logaddexp(logits[is_true[::3]] - logsumexp(logits, axis=1), -8).mean()

    start = [np.log(model.tuning.scale), 0.3]
    return tuned(
        minimize(loss, start, method="Nelder-Mead", options={"xatol": 0.02, "fatol": 1e-3}).x
    )


def report(model, tests):
    for name, table in tests.items():
        places, chances, _ = model.judge(Strings.from_list(table["text"].tolist()))
        is_right = np.array(model.codes)[places] == table["lang"].to_numpy()
        print(f"{name} {is_right.mean():.2%} ({chances.mean():.1%} sure)", end="; ")
    print()


def main():
    table, settings = sentences(), Settings()
    tests = trials(table[table["source"] == "ntrex"])
    model = calibrated(Detector.of(fit(table[table["source"] != "ntrex"], settings)), tests)
    report(model, tests)
    if "--check" not in sys.argv:
        arrays = fit(table, settings) | {"tuning": np.array(model.tuning)}
        np.savez_compressed(str(network.DATA / "languages.npz"), **arrays)


if __name__ == "__main__":
    main()
