"""Telling a text's language, by Naive Bayes on the runs of characters in its words.

Each distinct word is scored once. A text is judged by the words of its main script alone, and a
script has up to 63 languages, so that the weights of one run of characters are one cache line.
"""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from lexloom.annotate.network import model_file
from lexloom.core.compute.arrays import Array, frozen
from lexloom.core.compute.compiled import helper, kernel, prefetch, signed, unsigned
from lexloom.core.compute.threads import run_parts, split_rows, thread_count, with_threads
from lexloom.core.text.strings import Strings, decode
from lexloom.language.folding import fold
from lexloom.segment.scanner import scan
from lexloom.segment.tokenizer import style_automaton

LANES = 64
"""The last lane of a row of weights is the check byte of its run."""
BUCKET_BITS = 19
LONGEST_RUN, LONGEST_WORD = 5, 30
MOST_FEATURES = (LONGEST_WORD + 2) * LONGEST_RUN + 1
ANY_SCRIPT = 255
"""That of accents and apostrophes. Other characters that are in no script's words have 0."""

_HANDLE = -1
_UNLIKELY = 3.0  # The logit that "no language" starts behind.
_BLOCK = 1 << 23
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Tuning(NamedTuple):
    """How a text's summed scores become probabilities."""

    veto: float
    """The most that one word, such as a foreign name, counts against a language."""
    scale: float
    damping: float
    """The power of the number of words by which scores are divided, since words are not independent."""
    misfit: float
    """How far a word may fall short of its best language, on average, before no language fits."""


@dataclass(frozen=True, eq=False)
class Detector:
    """What training makes."""

    codes: list[str]
    languages: Array
    """For each script and lane, a place in `codes`, or -1."""
    priors: Array
    """A logit for each of `codes`."""
    allowances: Array
    """For each script and lane, what a run gains in 256ths, since a language with little training
    text has seen few."""
    characters: Array
    """For each code point, its lower case times 256, plus its script."""
    widths: Array
    """For each script, how many Latin letters one of its characters says as much as."""
    weights: Array
    tuning: Tuning

    @classmethod
    def of(cls, arrays: dict[str, Array]) -> Detector:
        """Unpack a model's file, which has only the weights that are not 0."""
        spare = np.zeros((LANES << BUCKET_BITS) + LANES, np.uint8)
        weights = spare[-spare.ctypes.data % LANES :][: LANES << BUCKET_BITS]
        starts = np.arange(0, len(weights), LANES, dtype=np.int32)
        weights[starts.repeat(arrays["sizes"]) + arrays["lanes"]] = arrays["values"]
        weights[starts[arrays["sizes"] > 0] + LANES - 1] = arrays["checks"]
        lower = np.arange(len(arrays["scripts"]), dtype=np.int32) + arrays["to_lower"]
        return cls(
            arrays["codes"].tobytes().decode().split(),
            arrays["languages"],
            arrays["priors"],
            arrays["allowances"],
            lower << 8 | arrays["scripts"],
            arrays["widths"],
            weights,
            Tuning(*arrays["tuning"].tolist()),
        )

    def judge(self, texts: Strings) -> tuple[Array, Array, Array]:
        """Give each text's likeliest place in `codes`, its probability, and the text's size in letters."""
        parts = max(
            len(texts.data) // _BLOCK, thread_count() if len(texts.data) > _BLOCK // 64 else 1
        )
        found = run_parts(
            lambda rows: self._decide(*self.sums(texts.between(*rows))),
            split_rows(texts.offsets, 0, len(texts), parts),
        )
        places, chances, letters = map(np.concatenate, zip(*found, strict=True), strict=True)
        return places, chances, letters

    def sums(self, texts: Strings) -> tuple[Array, Array]:
        """Give each text's summed scores by lane, and its script, letters and words in that script."""
        with with_threads(1):
            words, ids, offsets = tokens_of(texts)
        scores, about = np.empty((len(words), LANES), np.int16), np.empty((len(words), 2), np.int32)
        scratch = np.empty(LONGEST_WORD + 2, np.uint64), np.empty(MOST_FEATURES, np.uint64)
        model = (self.characters, self.weights, self.allowances, int(self.tuning.veto))
        _score_words(frozen(words.data), frozen(words.offsets), *model, *scratch, scores, about)
        sums, sizes = np.zeros((len(texts), LANES), np.float32), np.zeros((len(texts), 3), np.int64)
        letters = np.zeros(len(self.widths), np.int64)
        _add_words(frozen(ids), frozen(offsets), scores, about, self.widths, letters, sums, sizes)
        return sums, sizes

    def logits(self, sums: Array, sizes: Array) -> Array:
        """Give a logit for each lane. The last stands for no language: names, codes or noise."""
        (scripts, _, words), tuning = sizes.T, self.tuning
        scales = (tuning.scale / np.maximum(words, 1) ** tuning.damping).astype(np.float32)
        logits = sums * scales[:, np.newaxis]
        logits[:, -1] = -tuning.misfit * words * scales
        priors = np.where(self.languages < 0, -np.inf, self.priors[self.languages]).astype(
            np.float32
        )
        priors[:, -1] = np.where((self.languages >= 0).sum(axis=1) == 1, -np.inf, -_UNLIKELY)
        return logits + priors[scripts]  # type: ignore[no-any-return]

    def _decide(self, sums: Array, sizes: Array) -> tuple[Array, Array, Array]:
        logits = self.logits(sums, sizes)
        odds = np.exp((logits - logits.max(axis=1, keepdims=True)).clip(min=-60))
        best = logits[:, :-1].argmax(axis=1)
        chances = odds[np.arange(len(best)), best] / odds.sum(axis=1, dtype=np.float64)
        return self.languages[sizes[:, 0], best], chances, sizes[:, 1]


@cache
def shipped_detector() -> Detector:
    """Give the model of 89 languages."""
    return Detector.of(model_file("languages"))


def tokens_of(texts: Strings) -> tuple[Strings, Array, Array]:
    """Give the distinct tokens, each token's place among them, and the texts' offsets."""
    scanned = scan(texts, style_automaton("unicode"))
    return fold(scanned.vocabulary.strings), scanned.ids, scanned.offsets


@helper
def spell(data: Array, start: int, end: int, characters: Array, letters: Array) -> tuple[int, int]:
    """Write a token's first characters between two spaces. Give their number and its script.

    The script is 0 unless it is a word: a URL, a number or a code is none.
    """
    script, size = signed(0), signed(0)
    while start < end:
        code, width = decode(data, start)
        entry = characters[unsigned(code)] if code < len(characters) else 0
        own = entry & 255
        if own == 0:
            return signed(0), signed(0)
        if script == 0 and own != ANY_SCRIPT:
            script = own
        if size < LONGEST_WORD:
            size += 1
            letters[size] = entry >> 8
        start += width
    letters[0] = letters[size + 1] = 32
    return size, script


@helper
def hash_runs(letters: Array, size: int, hashes: Array) -> int:
    """Hash each short run of a spelled word, and the whole word. Give their number.

    The lowest three bits are the run's length, or 0 for the word.
    """
    count, whole = signed(0), unsigned(1)
    for first in range(size + 2):
        whole = (whole ^ letters[first]) * _MULTIPLIER
        whole ^= whole >> unsigned(29)
        state = unsigned(0)
        for last in range(first, min(first + LONGEST_RUN, size + 2)):
            state = (state ^ state >> unsigned(29) ^ letters[last]) * _MULTIPLIER
            if last > first or 0 < first <= size:
                hashes[count] = state & ~unsigned(7) | unsigned(last - first + 1)
                count += 1
    hashes[count] = whole * _MULTIPLIER & ~unsigned(7)
    return count + 1


@kernel
def _score_words(
    data: Array,
    offsets: Array,
    characters: Array,
    weights: Array,
    allowances: Array,
    veto: int,
    letters: Array,
    hashes: Array,
    scores: Array,
    about: Array,
) -> None:
    """Write how far each token falls short of its best language in each lane, its script and size.

    A hash's highest bits are its row of `weights`, and the next eight its check byte.
    """
    for word in range(len(scores)):
        size, script = spell(data, offsets[word], offsets[word + 1], characters, letters)
        is_at = offsets[word + 1] - offsets[word] == 1 and data[offsets[word]] == ord("@")
        about[word, 0], about[word, 1] = _HANDLE if is_at else script, size
        if script == 0:
            continue
        count, own = hash_runs(letters, size, hashes), scores[word]
        for index in range(count):
            prefetch(weights, signed(hashes[index] >> unsigned(64 - BUCKET_BITS)) * LANES)
        for lane in range(LANES):
            own[lane] = allowances[script, lane] * count >> 8
        for index in range(count):
            row = weights[signed(hashes[index] >> unsigned(64 - BUCKET_BITS)) * LANES :]
            if row[LANES - 1] == hashes[index] >> unsigned(56 - BUCKET_BITS) & unsigned(255):
                for lane in range(LANES):
                    own[lane] += row[lane]
        own[LANES - 1], best = 0, 0
        for lane in range(LANES):
            best = max(best, own[lane])
        # A word with a capital may be a name, which says less.
        first = decode(data, offsets[word])[0]
        shift = 1 if first != signed(letters[1]) else 0
        for lane in range(LANES):
            own[lane] = max(own[lane] - best, -veto) >> shift


@kernel
def _add_words(
    ids: Array,
    offsets: Array,
    scores: Array,
    about: Array,
    widths: Array,
    letters: Array,
    sums: Array,
    sizes: Array,
) -> None:
    """Find each text's main script, and add up the scores of its words. `letters` is scratch."""
    for row in range(len(sums)):
        main, total = 0, sums[row]
        for script in range(len(letters)):
            letters[script] = 0
        for is_adding in range(2):
            before = 0
            for index in range(offsets[row], offsets[row + 1]):
                word = unsigned(ids[unsigned(index)])
                script = about[word, 0]
                if script > 0 and before != _HANDLE:
                    if not is_adding:
                        letters[script] += about[word, 1] * widths[script]
                        main = script if letters[script] > letters[main] else main
                    elif script == main:
                        sizes[row, 2] += 1
                        own = scores[word]
                        for lane in range(LANES):
                            total[lane] += own[lane]
                before = script
        sizes[row, 0], sizes[row, 1] = main, letters[main]
