"""Options turned into verbs, for the command line and `TextVectorizer`. A scan has the same verbs.

The command line loads this for `--help`, so it imports nothing heavy.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from lexloom.core.messages.options import flag, one_of, word_list

if TYPE_CHECKING:
    from lexloom.objects.corpus import Corpus
    from lexloom.objects.matrix import TermMatrix
    from lexloom.objects.tokens import Tokens

Lengths = int | tuple[int, int]

CLEANING = (
    "html",
    "urls",
    "emails",
    "digits",
    "punctuation",
    "accents",
    "gutenberg",
    "mail",
    "mojibake",
)
_WEIGHTING = ("tf", "idf", "norm")


def text_stages(
    corpus: "Corpus",
    *,
    clean: Iterable[str] | None = None,
    spaces: bool = True,
    sentences: bool = False,
) -> Iterator["Corpus"]:
    """Yield the corpus as it is, and after each verb that cleans or cuts it."""
    yield corpus
    if names := word_list("clean", clean or ()):
        options = {one_of("clean", name, CLEANING): True for name in names}
        yield (corpus := corpus.clean(**options, spaces=spaces))
    if sentences:
        yield corpus.sentences()


def token_stages(
    corpus: "Corpus",
    *,
    style: str = "unicode",
    pattern: str | None = None,
    parse: bool = False,
    join_entities: bool = False,
    lemmatize: bool = False,
    stem: bool | str | None = False,
    words: bool = True,
    lower: bool = True,
    stopwords: bool | str | Iterable[str] | None = False,
    tag: Iterable[str] | None = None,
    drop: Iterable[str] | None = None,
    min_length: int | None = None,
    ngrams: Lengths = 1,
    across_gaps: bool | str = False,
    char_ngrams: Lengths | None = None,
) -> Iterator["Tokens"]:
    """Yield the tokens after each verb: those that make words, then drop some, then join them."""
    yield (tokens := corpus.tokenize(style, pattern=pattern))
    if parse:
        yield (tokens := tokens.parse())
    if flag("join_entities", join_entities):
        yield (tokens := tokens.join_entities())
    if flag("lemmatize", lemmatize):
        yield (tokens := tokens.lemmatize())
    elif tag is not None:
        yield (tokens := tokens.tag())
    if stem:
        yield (tokens := tokens.stem(stem if isinstance(stem, str) else "snowball"))
    if flag("words", words):
        yield (tokens := tokens.words())
    if flag("lower", lower):
        yield (tokens := tokens.lower())
    if stopwords is not None and stopwords is not False:
        yield (tokens := tokens.drop_stopwords(None if stopwords is True else stopwords))
    if tag is not None:
        yield (tokens := tokens.keep(tag=tag))
    if drop is not None:
        yield (tokens := tokens.drop_stopwords(drop))
    if min_length:
        yield (tokens := tokens.keep(min_length=min_length))
    if _pair(ngrams) != (1, 1):
        yield (tokens := tokens.ngrams(*_pair(ngrams), across_gaps=across_gaps))
    if char_ngrams is not None:
        yield tokens.char_ngrams(*_pair(char_ngrams))


def last[Stage](stages: Iterable[Stage]) -> Stage:
    """Run all stages, and hold none but the latest."""
    return deque(stages, maxlen=1).pop()


def term_matrix(tokens: "Tokens", *, weighting: str = "tfidf", **options: Any) -> "TermMatrix":
    """Count, then weigh unless `weighting` is "count". `options` are those of both verbs."""
    weights = {name: options.pop(name) for name in _WEIGHTING if name in options}
    counts = tokens.count(**options)
    is_weighted = one_of("weighting", weighting, ("tfidf", "count")) == "tfidf"
    return counts.tfidf(**weights) if is_weighted else counts


def _pair(lengths: Any) -> tuple[int, int]:
    is_pair = isinstance(lengths, tuple | list) and len(lengths) == 2
    return (lengths[0], lengths[1]) if is_pair else (lengths, lengths)
