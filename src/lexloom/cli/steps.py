"""The flags that say how texts become terms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast

from click import BadParameter

import lexloom as lx
from lexloom.cli.parameters import Option
from lexloom.core.files.paths import as_path
from lexloom.core.messages.errors import InputError, MissingFileError, warn
from lexloom.objects.preparation import CLEANING, last, text_stages, token_stages

if TYPE_CHECKING:
    from lexloom.objects.corpus import Corpus
    from lexloom.objects.tokens import Tokens
    from lexloom.scale.scans import Scan


@dataclass(frozen=True)
class TextSteps:
    """The flags that clean and cut the texts."""

    clean: Annotated[
        list[str] | None,
        Option(metavar="WHAT,WHAT", help=f"Remove these first: {', '.join(CLEANING)}."),
    ] = None
    keep_spaces: Annotated[
        bool,
        Option("--keep-spaces", help="With --clean, leave spaces and indentation as they are."),
    ] = False
    sentences: Annotated[bool, Option("--sentences", help="Take each sentence as a document.")] = (
        False
    )

    def __post_init__(self) -> None:
        self._cleaning()  # A mistyped flag fails before any file is read.

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that the flags name. They are inputs too."""
        return ()

    def prepare[Texts: (Corpus, Scan)](self, corpus: Texts) -> Texts:
        """Clean and cut the texts."""
        return last(self.text_stages(corpus))  # type: ignore[arg-type,return-value]

    def text_stages(self, corpus: "Corpus") -> Iterator["Corpus"]:
        return text_stages(
            corpus, clean=self._cleaning(), spaces=not self.keep_spaces, sentences=self.sentences
        )

    def _cleaning(self) -> list[str]:
        names = _split_words(",".join(self.clean or ()), ",")
        for name in names:
            if name not in CLEANING:
                message = f"There is no {name!r} to remove. Choose among {', '.join(CLEANING)}."
                raise BadParameter(message, param_hint="--clean")
        return names


@dataclass(frozen=True)
class Steps(TextSteps):
    """`prepare` cleans and cuts the texts, and `apply` makes terms of them."""

    style: Annotated[
        str, Option(metavar="NAME", help="unicode, treebank, wordpunct, tweet or whitespace.")
    ] = "unicode"
    pattern: Annotated[
        str | None,
        Option(metavar="REGEX", help="Take each match as a token, in place of Unicode's words."),
    ] = None
    words: Annotated[
        bool, Option("--words/--keep-punctuation", help="Drop punctuation and symbols.")
    ] = True
    lower: Annotated[bool, Option("--lower/--keep-case", help="Turn tokens to lower case.")] = True
    lemmatize: Annotated[
        bool, Option("--lemmatize", help="Put each word's dictionary form in its place.")
    ] = False
    join_entities: Annotated[
        bool, Option("--join-entities", help="Make one term of each name, as in new_york.")
    ] = False
    stem: Annotated[bool, Option("--stem/--no-stem", help="Put each word's stem in its place.")] = (
        False
    )
    stemmer: Annotated[
        str | None, Option(metavar="NAME", help="Stem by snowball (the default) or porter.")
    ] = None
    tag: Annotated[
        list[str] | None,
        Option("--keep-tag", metavar="TAG,TAG", help="Keep only these classes or tags: noun,VBG."),
    ] = None
    drop_stopwords: Annotated[
        bool, Option("--drop-stopwords/--keep-stopwords", help="Drop the language's stop words.")
    ] = False
    stopwords: Annotated[
        str | None,
        Option(metavar="LIST", help="Drop this list instead: a file of words, nltk or sklearn."),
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
        self._orders()
        super().__post_init__()

    @property
    def files(self) -> tuple[Path, ...]:
        if self.stopwords is None:
            return ()
        path = as_path(self.stopwords)
        return () if self.stopwords.isalpha() and not path.is_file() else (path,)

    @property
    def has_ngrams(self) -> bool:
        """Whether a term may be several words."""
        return self._orders() != (1, 1)

    @property
    def is_plain(self) -> bool:
        """Whether no flag changes how the prepared texts become terms."""
        return self.is_like(Steps())

    def is_like(self, other: "Steps") -> bool:
        """Tell whether prepared texts become terms as they do by `other`, which prepares none."""
        return replace(self, clean=None, keep_spaces=False, sentences=False) == other

    def within(self, language: str) -> "Steps":
        """Leave out, with a note, the default steps that a language lacks. The rest is still of use."""
        from lexloom.language.stems import has_stemmer
        from lexloom.language.stoplists import has_stopwords

        steps = self
        if self.drop_stopwords and not self.stopwords and not has_stopwords(language):
            warn(f'There is no stop list for "{language}". To drop your own, add --stopwords FILE.')
            steps = replace(steps, drop_stopwords=False)
        if self.stem and not self.stemmer and not has_stemmer(language):
            warn(f'There is no stemmer for "{language}", so words stay whole.')
            steps = replace(steps, stem=False)
        return steps

    def apply(self, corpus: "Corpus | Scan", parse: bool = False) -> "Tokens":
        """Make terms of prepared texts. A scan gives a `TokenScan`, which has the same verbs."""
        return last(self.token_stages(cast("Corpus", corpus), parse))

    def token_stages(self, corpus: "Corpus", parse: bool = False) -> Iterator["Tokens"]:
        return token_stages(
            corpus,
            style=self.style,
            pattern=self.pattern,
            parse=parse,
            join_entities=self.join_entities,
            lemmatize=self.lemmatize,
            stem=self.stemmer or self.stem,
            words=self.words,
            lower=self.lower,
            stopwords=self.stop_list(),
            tag=listed_words(self.tag),
            drop=listed_words(self.drop),
            min_length=self.min_length,
            ngrams=self._orders(),
            across_gaps=self.across_gaps,
        )

    def stop_list(self) -> list[str] | str | bool:
        """Give the words to drop, or a list's name, or whether to drop the language's."""
        if not (name := self.stopwords):
            return self.drop_stopwords
        if self.files:
            return read_words(self.files[0], "--stopwords", r"[,\s]")
        try:
            lx.stopwords(name)
        except InputError:
            message = f"There is no file or stop list {name!r}. Give a file of words."
            raise BadParameter(message, param_hint="--stopwords") from None
        return name

    def _orders(self) -> tuple[int, int]:
        if match := re.fullmatch(r" *([0-9]{1,6})(?: *[-,:] *([0-9]{1,6}))? *", self.ngrams):
            low, high = int(match[1]), int(match[2] or match[1])
            if 1 <= low <= high:
                return low, high
        message = f"Give a number such as 2, or a range such as 1-2, not {self.ngrams!r}."
        raise BadParameter(message, param_hint="--ngrams")


def read_words(path: Path, flag: str, between: str = r"[\r\n]") -> list[str]:
    """Read a text file of terms, by default one a line."""
    from lexloom.reading.decoding import Decoder, load

    if not path.exists():
        raise MissingFileError(f"There is no file {path}. Check the path given to {flag}.")
    decoder = Decoder()
    words = _split_words(decoder.text(load(str(path)), str(path)), between)
    if decoder.guesses:
        warn(f"Not UTF-8, so read {decoder.guesses[0]}. If that is wrong, save it as UTF-8.")
    return words


def listed_words(given: list[str] | None) -> list[str] | None:
    """Split the values of a flag that may be repeated."""
    return _split_words(",".join(given), r"[,\s]") if given else None


def _split_words(text: str, between: str) -> list[str]:
    return [word for piece in re.split(between, text) if (word := piece.strip())]


AS_TYPED = Steps(words=False, lower=False)
CONTENT_WORDS = Steps(drop_stopwords=True)
