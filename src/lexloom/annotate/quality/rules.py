"""The quality and repetition rules of the Gopher paper (Rae and others, 2021), for any language."""

from collections.abc import Mapping

import numpy as np

from lexloom.annotate.languages import identified
from lexloom.annotate.quality.counts import (
    REPEATED_ORDERS,
    TOP_ORDERS,
    line_counts,
    word_counts,
)
from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputTypeError, listing, suggestion
from lexloom.core.messages.options import flag, number
from lexloom.core.text.stream import Source
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.case import lower
from lexloom.language.codes import language_code
from lexloom.language.stoplists import has_stopwords, stopwords
from lexloom.segment.tokenizer import tokenize
from lexloom.segment.unspaced import segmenter_for

LIMITS: dict[str, float] = {
    "min_words": 50,
    "max_words": 100_000,
    "min_word_length": 3,
    "max_word_length": 10,
    "max_hashes": 0.1,
    "max_ellipses": 0.1,
    "max_bullet_lines": 0.9,
    "max_ellipsis_lines": 0.3,
    "min_alphabetic_words": 0.8,
    "min_stop_words": 2,
    "max_repeated_paragraphs": 0.3,
    "max_repeated_paragraph_characters": 0.2,
    "max_repeated_lines": 0.3,
    "max_repeated_line_characters": 0.2,
    **{f"max_top_{order}grams": (24 - 2 * order) / 100 for order in TOP_ORDERS},
    **{f"max_repeated_{order}grams": (20 - order) / 100 for order in REPEATED_ORDERS},
}
"""The rules in the order in which they are tried. After `min_` or `max_` comes the signal."""

FOR_POSTS: dict[str, float | None] = {
    "min_words": 3,
    "min_word_length": 2,
    "max_word_length": 20,
    **dict.fromkeys(("max_hashes", "max_ellipses", "max_bullet_lines", "max_ellipsis_lines")),
    "min_alphabetic_words": 0.5,
    "min_stop_words": None,
    **{rule: 0.6 for rule in LIMITS if rule.endswith("grams")},
}
"""In a line or two, a tag, a price or a word said twice is a large share of the whole."""

_ENGLISH = ["the", "be", "to", "of", "and", "that", "have", "with"]
_PLAINLY_ENGLISH = 0.08
"""A text with this share of those words, and three different ones, is spared the detector."""
_WORD_LENGTHS = {
    "zh": 1.7, "ja": 1.8, "my": 2.9, "ko": 3.1, "vi": 3.5, "ps": 3.6, "ur": 3.6, "mi": 3.8,
    "th": 3.9, "yo": 3.9, "am": 4.0, "hi": 4.0, "lo": 4.0, "pa": 4.0, "en": 4.9, "de": 5.9,
    "id": 5.9, "mn": 5.9, "mr": 5.9, "ms": 6.0, "pl": 6.0, "ru": 6.0, "lv": 6.1, "hu": 6.2,
    "hy": 6.2, "az": 6.3, "lt": 6.4, "et": 6.5, "eu": 6.5, "kk": 6.6, "lg": 6.6, "te": 6.6,
    "tr": 6.6, "ka": 7.0, "uz": 7.0, "kn": 7.3, "sn": 7.3, "xh": 7.3, "fi": 7.5, "zu": 7.6,
    "ta": 8.0, "ml": 8.6,
}  # fmt: skip
"""The mean length of a word in FLORES and NTREX, where that is far from English's."""


def checked_limits(limits: Mapping[str, object]) -> dict[str, float | None]:
    """Refuse a rule that there is not. `None` switches one off, and `posts` changes the defaults."""
    limits = dict(limits)
    if flag("posts", limits.pop("posts", False)):
        limits = {**FOR_POSTS, **limits}
    for name in limits.keys() - LIMITS.keys():
        hint = suggestion(name, LIMITS) or f" The rules: {listing(LIMITS, len(LIMITS))}."
        raise InputTypeError(f"There is no quality rule {name}.{hint}")
    return {name: None if it is None else number(name, it) for name, it in limits.items()}


def quality_columns(
    texts: Strings, language: str, limits: Mapping[str, float | None]
) -> dict[str, Array]:
    """Give `quality` and each signal. A text whose language cannot be told is in `language`."""
    counts = _word_counts(texts, "en")
    is_english = counts["stop_tokens"] >= _PLAINLY_ENGLISH * counts["words"]
    doubtful = np.flatnonzero(~is_english | (counts["stop_words"] < 3))
    codes: Array = identified(texts.take(doubtful))[0] if len(doubtful) else doubtful
    codes, scale = np.where(codes.astype(bool), codes, language), np.ones(len(texts))
    for code in set(codes.tolist()) - {"en"}:
        rows = doubtful[codes == code]
        scale[rows] = _WORD_LENGTHS.get(code, _WORD_LENGTHS["en"]) / _WORD_LENGTHS["en"]
        for name, values in _word_counts(texts.take(rows), language_code(code)).items():
            counts[name][rows] = values
    signals = _signals(counts | line_counts(texts))
    verdicts = np.full(len(texts), len(LIMITS))
    for place, (rule, limit) in reversed(list(enumerate((LIMITS | dict(limits)).items()))):
        if limit is not None:
            values = signals[rule[4:]] / (scale if rule.endswith("word_length") else 1)
            verdicts[values < limit if rule.startswith("min") else values > limit] = place
    return {"quality": np.array([*LIMITS, "ok"], object)[verdicts], **signals}


def _word_counts(texts: Strings, language: str) -> dict[str, Array]:
    stream = tokenize(Source(texts, "unicode", None, segmenter=segmenter_for(language)), language)
    assert stream.originals is not None
    is_listed = has_stopwords(language)
    listed = _ENGLISH if language == "en" or not is_listed else stopwords(language)
    numbers = Vocabulary.of(Strings.from_list(listed))[0].find(lower(stream.originals, language))
    counts = word_counts(stream, numbers)
    return counts | {"stop_words": counts["stop_words"] * (1.0 if is_listed else np.nan)}


def _signals(counts: dict[str, Array]) -> dict[str, Array]:
    # A run of symbols between spaces is a word without a letter. Attached punctuation is no word.
    wholes = {
        "word_length": counts["words"],
        **dict.fromkeys(
            ("hashes", "ellipses", "alphabetic_words"), counts["words"] + counts["symbol_runs"]
        ),
        **dict.fromkeys(("bullet_lines", "ellipsis_lines", "repeated_lines"), counts["lines"]),
        "repeated_paragraphs": counts["paragraphs"],
    }
    parts, signals = counts | {"word_length": counts["letters"]}, {}
    for name in dict.fromkeys(rule[4:] for rule in LIMITS):
        whole = np.maximum(wholes.get(name, counts["characters"]), 1)
        signals[name] = parts[name] if name in ("words", "stop_words") else parts[name] / whole
    return signals
