"""The flags that say how texts become terms, and the one place that turns them into verbs."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

import lexloom as lx
from lexloom.core.errors import InputError, MissingFileError, warn
from lexloom.core.files import as_path

if TYPE_CHECKING:
    from lexloom.corpus import Corpus
    from lexloom.tokens import Tokens


@dataclass(frozen=True)
class Steps:
    """Three stages: `split` makes words, `select` drops some of them, `join` makes n-grams."""

    pattern: Annotated[
        str | None,
        Option(metavar="REGEX", help="Take each match as a token, in place of Unicode's words."),
    ] = None
    words: Annotated[
        bool, Option("--words/--keep-punctuation", help="Drop punctuation and symbols.")
    ] = True
    lower: Annotated[bool, Option("--lower/--keep-case", help="Turn tokens to lower case.")] = True
    drop_stopwords: Annotated[
        bool, Option("--drop-stopwords/--keep-stopwords", help="Drop the language's stop words.")
    ] = False
    stopwords: Annotated[
        str | None,
        Option(metavar="LIST", help="Drop this list instead: a file of words, or sklearn."),
    ] = None
    drop: Annotated[
        list[str] | None,
        Option(metavar="WORD,WORD", help="Drop these words too, in any case. May be repeated."),
    ] = None
    min_length: Annotated[
        int | None, Option(metavar="N", min=1, help="Drop tokens of fewer characters.")
    ] = None
    ngrams: Annotated[
        str, Option(metavar="N|LOW-HIGH", help="Words in a term: 2 for pairs, 1-2 for both.")
    ] = "1"
    across_gaps: Annotated[
        bool, Option("--across-gaps", help="Let n-grams span dropped tokens and blank lines.")
    ] = False

    def __post_init__(self) -> None:
        self._orders()  # A mistyped flag fails before any file is read.

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that the flags name. They are inputs too."""
        if self.stopwords is None:
            return ()
        path = as_path(self.stopwords)
        return () if self.stopwords.isalpha() and not path.is_file() else (path,)

    def apply(self, corpus: "Corpus") -> "Tokens":
        """Run all three stages."""
        return self.join(self.select(self.split(corpus)))

    def split(self, corpus: "Corpus") -> "Tokens":
        tokens = corpus.tokenize(pattern=self.pattern)
        if self.words:
            tokens = tokens.words()
        return tokens.lower() if self.lower else tokens

    def select(self, tokens: "Tokens") -> "Tokens":
        if self.stopwords or self.drop_stopwords:
            tokens = tokens.drop_stopwords(self._stop_list())
        if self.drop:
            tokens = tokens.drop_stopwords(_split_words(",".join(self.drop)))
        return tokens.keep(min_length=self.min_length) if self.min_length else tokens

    def join(self, tokens: "Tokens") -> "Tokens":
        low, high = self._orders()
        return tokens.ngrams(low, high, across_gaps=self.across_gaps) if high > 1 else tokens

    def _stop_list(self) -> list[str] | str | None:
        if self.files:
            return read_words(self.files[0], "--stopwords")
        if self.stopwords:
            try:
                lx.stopwords(self.stopwords)
            except InputError:
                message = f"There is no file or stop list {self.stopwords!r}. Give a file of words."
                raise BadParameter(message, param_hint="--stopwords") from None
        return self.stopwords

    def _orders(self) -> tuple[int, int]:
        if match := re.fullmatch(r" *([0-9]{1,6})(?: *[-,:] *([0-9]{1,6}))? *", self.ngrams):
            low, high = int(match[1]), int(match[2] or match[1])
            if 1 <= low <= high:
                return low, high
        message = f"Give a number such as 2, or a range such as 1-2, not {self.ngrams!r}."
        raise BadParameter(message, param_hint="--ngrams")


def read_words(path: Path, flag: str) -> list[str]:
    """Read a text file of words or phrases, one a line or separated by commas."""
    from lexloom.reading.decoding import Decoder, load

    if not path.exists():
        raise MissingFileError(f"There is no file {path}. Check the path given to {flag}.")
    decoder = Decoder()
    words = _split_words(decoder.text(load(str(path)), str(path)))
    if decoder.guesses:
        warn(f"Not UTF-8, so read {decoder.guesses[0]}. If that is wrong, save it as UTF-8.")
    return words


def _split_words(text: str) -> list[str]:
    return [word for piece in re.split(r"[,\r\n]", text) if (word := piece.strip())]
