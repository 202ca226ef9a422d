"""The language of each text, and that of a corpus."""

from collections import Counter
from dataclasses import dataclass
from functools import cache

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import warn
from lexloom.core.messages.spelling import Message
from lexloom.core.text.strings import Strings
from lexloom.language.codes import language_name
from lexloom.language.stoplists import stopwords

SAMPLE = 400
"""The texts that a corpus is judged by."""

_FEWEST_LETTERS, _LEAST_CONFIDENCE = 4, 0.25
_PASSAGE = 400  # Bytes.
_LETTERS_TO_VOTE, _SURE = 12, 0.8
_LETTERS_TO_CHOOSE, _LETTERS_TO_REFUSE = 25, 150
_WORTH_NAMING, _FEWEST_TO_NAME = 0.05, 3
_ALIKE = ({"bs", "hr"}, {"id", "ms"}, {"nb", "nn"}, {"xh", "zu"})
# Most English texts have two of these, and a signature has not. That spares many corpora the model.
_ENGLISH = frozenset(
    b"the and with this that you from which what they would were been there very it "
    b"your our has had but not how when about just can".split()
)


def is_auto(language: object) -> bool:
    """Tell whether a user asks for the language to be detected."""
    return isinstance(language, str) and language.strip().lower() == "auto"


def identified(texts: Strings) -> tuple[Array, Array]:
    """Give each text's code and its probability: `None` and NaN where there is too little to go on."""
    codes, chances, letters = _judged(texts)
    is_told = (letters >= _FEWEST_LETTERS) & (chances >= _LEAST_CONFIDENCE) & (codes != "")
    return np.where(is_told, codes, np.array(None)), np.where(is_told, chances.round(4), np.nan)


def main_language(texts: Strings) -> str | None:
    """Give the commonest language of a sample, if that tells one, and warn of a mix."""
    passages = _passages(texts, SAMPLE)
    worded = [it for it in passages if it.count(b" ") > 6 or not it.isascii()]
    if worded and sum(_is_english(it) or _has_stop_words(it) for it in worded) > (
        1 - _WORTH_NAMING
    ) * len(worded):
        return "en"
    mix = _Mix.of(passages)
    if not mix.tells(_LETTERS_TO_CHOOSE):
        return None
    (main, _), *others = mix.votes.most_common()
    total = mix.votes.total()
    if sum(count for _, count in others) >= max(_WORTH_NAMING * total, _FEWEST_TO_NAME):
        shares = [
            f"{language_name(it)} {count / total:.0%}"
            for it, count in mix.votes.most_common(6)
            if 100 * count >= total
        ]
        shares += ["and more"] * (len(others) >= len(shares))
        warn(
            f"The texts are in several languages: {', '.join(shares)}. "
            f"All are taken for {language_name(main)}. To keep only those, use "
            + Message(
                f'measure("language").filter("language == {main!r}")',
                f"lexloom languages PATH --keep {main} -o {main}.csv",
            )
            + "."
        )
    return main


def other_language(texts: Strings) -> str | None:
    """Give the language that texts are clearly in, if that is not English."""
    if len(texts.data) < _LETTERS_TO_REFUSE:
        return None
    few = _passages(texts, 20)
    if 4 * sum(map(_is_english, few)) > len(few):
        return None
    mix = _Mix.of(_passages(texts, SAMPLE))
    if not mix.tells(_LETTERS_TO_REFUSE) or 5 * mix.votes["en"] > mix.votes.total():
        return None
    main = mix.votes.most_common(1)[0][0]
    return None if main == "en" else main


@dataclass(frozen=True)
class _Mix:
    """What a sample shows."""

    votes: Counter[str]
    """The passages that are surely in each language. Near twins count as the commoner."""
    letters: int
    """In those passages."""
    others: int
    """The passages with letters that are not sure to be in any."""

    @classmethod
    def of(cls, passages: list[bytes]) -> _Mix:
        passages = [
            b" ".join(dict.fromkeys(it.split())) for it in passages
        ]  # A repeat proves nothing.
        codes, chances, letters = _judged(
            Strings.from_list([it.decode(errors="ignore") for it in passages])
        )
        is_twin = np.isin(codes, list(set().union(*_ALIKE)))
        is_sure = (letters >= _LETTERS_TO_VOTE) & (chances >= _SURE / (1 + is_twin)) & (codes != "")
        votes = Counter[str](codes[is_sure].tolist())
        for twins in _ALIKE:
            rarer, commoner = sorted(sorted(twins), key=votes.__getitem__)
            votes[commoner] += votes.pop(rarer, 0)
        return cls(+votes, int(letters[is_sure].sum()), int((~is_sure & (letters > 0)).sum()))

    def tells(self, letters: int) -> bool:
        """Whether enough of it is in some language. Lists of names, codes or single words are in none."""
        return self.letters >= letters and self.votes.total() > self.others


def _judged(texts: Strings) -> tuple[Array, Array, Array]:
    from lexloom.annotate.detector import shipped_detector

    places, chances, letters = (model := shipped_detector()).judge(texts)
    return np.array([*model.codes, ""], object)[places], chances, letters


def _is_english(passage: bytes) -> bool:
    words, foreign = passage.lower().split(), len(passage) - len(passage.decode("ascii", "ignore"))
    return 10 * foreign < len(passage) and len(_ENGLISH.intersection(words)) >= 2 + len(words) // 25


def _has_stop_words(passage: bytes) -> bool:
    """Tell whether a passage is English by the whole stop list, though it has few of the surest words."""
    words = passage.lower().split()
    is_sure = passage.isascii() and not _ENGLISH.isdisjoint(words)
    return is_sure and 3 * sum(map(_stop_words().__contains__, words)) >= len(words)


@cache
def _stop_words() -> frozenset[bytes]:
    return frozenset(map(str.encode, stopwords("en")))


def _passages(texts: Strings, most: int) -> list[bytes]:
    """Give the middle of some texts, since a header or a licence may be in English."""
    # Evenly spaced rows could fall in step with languages that take turns.
    rows = np.random.default_rng(0).choice(len(texts), min(most, len(texts)), replace=False)
    starts, ends = texts.offsets[:-1][rows], texts.offsets[1:][rows]
    starts = np.maximum(starts, (starts + ends - _PASSAGE) // 2)
    spans = zip(starts.tolist(), np.minimum(ends, starts + _PASSAGE).tolist(), strict=True)
    return [texts.data[start:end].tobytes() for start, end in spans if end > start]
