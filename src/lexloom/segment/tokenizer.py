"""From texts to a stream of tokens."""

import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import chain, islice

import numpy as np
import regex

from lexloom.core.compute.arrays import Array, lengths_of, offsets_of
from lexloom.core.compute.threads import split_rows
from lexloom.core.messages.errors import InputError, InputTypeError, warn
from lexloom.core.text.characters import MAY_COMPOSE, map_having, python_ranges
from lexloom.core.text.inputs import is_missing
from lexloom.core.text.normalizing import normalized
from lexloom.core.text.stream import (
    AFFIX,
    BLANK_LINE,
    DROPPED,
    EMOTICON,
    JOINER,
    UNSPACED_RUN,
    WITH_FULL_STOP,
    Source,
    Stream,
)
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.folding import fold, fold_word
from lexloom.segment.automaton import Automaton, build, built_in
from lexloom.segment.pieces import pieces_of, split_tokens
from lexloom.segment.scanner import (
    BLOCK,
    Scanned,
    find_spans,
    find_spans_at,
    scan,
    short_scan,
    tokens_before,
)
from lexloom.segment.styles import STYLES, elision_pattern, style_pattern
from lexloom.segment.syntax import UnsupportedError, parse
from lexloom.segment.unspaced import scan_words

nfc = normalized

PLACE = "place"
"""Once tokens are joined, the column of where in its document each one's last part was."""

_SAMPLE_BYTES = 1 << 16
_KINDS = {
    "joiner": JOINER,
    "affix": AFFIX,
    "blank_line": BLANK_LINE,
    "emoticon": EMOTICON,
    "with_full_stop": WITH_FULL_STOP,
    "unspaced_run": UNSPACED_RUN,
}
_FLAG_LETTERS = {
    re.ASCII: "a",
    re.IGNORECASE: "i",
    re.MULTILINE: "m",
    re.DOTALL: "s",
    re.VERBOSE: "x",
}


def checked_pattern(pattern: object) -> str:
    """Give a user's regular expression as a string that carries its flags."""
    if isinstance(pattern, re.Pattern) and isinstance(pattern.pattern, str):
        letters = "".join(letter for flag, letter in _FLAG_LETTERS.items() if pattern.flags & flag)
        pattern = f"(?{letters}){pattern.pattern}" if letters else pattern.pattern
    if not isinstance(pattern, str):
        raise InputTypeError(f"pattern must be a regular expression, not {type(pattern).__name__}.")
    try:
        re.compile(pattern)
    except (re.error, RecursionError, OverflowError) as error:
        raise InputError(
            f"The pattern {pattern} is not a valid regular expression: {error}."
        ) from None
    return pattern


def warn_if_marks_are_cut(texts: Strings, pattern: str) -> None:
    """Python's `\\w` matches no vowel sign or combining accent, which few users expect."""
    sample = texts.data[:_SAMPLE_BYTES].tobytes().decode(errors="ignore")
    for word in islice(regex.finditer(r"\p{L}\p{M}(?<![\ufe00-\ufe0f])[\p{L}\p{M}]*", sample), 20):
        if r"\w" in pattern and not re.fullmatch(pattern, word[0]):
            warn(
                f'The pattern cuts marks off their letters, as in "{word[0]}": Python\'s \\w does not '
                "match them. tokenize() without a pattern keeps such words whole."
            )
            return


@cache
def style_automaton(style: str, language: str = "en", is_literal: bool = False) -> Automaton:
    """Give the automaton of a built-in style."""
    return _compiled(STYLES[style] if is_literal else style_pattern(style, language))


@cache
def _compiled(pattern: str) -> Automaton:
    return built_in(pattern, _KINDS)


def as_token(source: Source | None) -> Callable[[str], str]:
    """Give the function that spells a user's word as the tokens of a source are spelled."""
    return nfc if source is None or source.is_literal else fold_word


def cut_elisions(word: str, stream: Stream) -> list[str]:
    """Spell a user's word as the stream's tokens are: `d'abord` is `d'` and `abord`."""
    source, pieces, word = stream.source, [], as_token(stream.source)(word)
    if source and not source.is_literal and source.pattern is None:
        pattern = elision_pattern(source.style, stream.language)
        while pattern and (match := regex.match(f"(?V1)(?:{pattern})(?=.)", word)):
            pieces.append(match[0])
            word = word[match.end() :]
    return [*pieces, word]


@lru_cache(32)
def pattern_automaton(pattern: str) -> Automaton | None:
    """Give the automaton of a Python pattern, or `None` if only `re` can run it."""
    # The styles' syntax reads these otherwise.
    if re.search(r"\[(?:\\.|[^\]\\])*\[|\[\^?\]", pattern):
        return None
    try:
        return build(parse(pattern), partial(python_ranges, flags=re.compile(pattern).flags), {})
    except UnsupportedError:
        return None


def tokenize(source: Source, language: str, with_spans: bool = False) -> Stream:
    """Cut texts by their pattern if there is one, or else by their style."""
    automaton, edges = _automaton(source, language), None
    if source.segmenter:
        runs = _compiled(style_pattern(source.style, language, keeps_runs=True))
        scanned, edges = scan_words(source.texts, runs, language)
    elif automaton:
        scanned = scan(source.texts, automaton)
    else:
        scanned = number_lists(_matches(source.texts, re.compile(str(source.pattern))))
    stream = as_stream(scanned, language, source.is_literal).but(source=source)
    if with_spans:
        stream = stream.annotated(spans=_spans(source, language) if edges is None else edges)
    if source.style == "treebank":
        stream = split_tokens(stream, stream.offsets[:0])[0]
        return stream.but(forms=stream.originals)
    return stream


def located(stream: Stream) -> Stream:
    """Give single tokens their spans. The texts are cut again for that, and no model runs."""
    if stream.spans is not None or stream.source is None:
        return stream
    cut = tokenize(stream.source, stream.language, with_spans=True)
    if stream.wholes is not None and cut.wholes is None:
        cut = split_tokens(cut, cut.offsets[:0])[0]
    if (places := stream.annotations.columns.get(PLACE)) is not None:
        is_joined = np.ones(len(cut.ids) + 1, bool)
        is_joined[0] = is_joined[
            places + cut.offsets[:-1].repeat(lengths_of(stream.offsets)) + 1
        ] = False
        return stream.annotated(
            spans=cut.annotations.reindexed(cut.offsets, is_joined=is_joined[:-1]).spans
        )
    return stream.annotated(spans=cut.spans)


def treebank_words(text: str, language: str) -> list[str]:
    """Cut one text in the treebank style. For a sentence, a stream would cost more than it saves."""
    tokens, kinds = short_scan(text, style_automaton("treebank", language))
    pairs = zip(tokens, kinds.tolist(), strict=True)
    return [piece for token, kind in pairs for piece in _treebank_pieces(token, kind, language)]


def plain_tokens(text: str, language: str, is_literal: bool) -> tuple[list[str], list[int]]:
    """Cut one text in the unicode style, likewise. Give the kinds too, and the blank lines."""
    encoded, kinds = short_scan(text, style_automaton("unicode", language, is_literal))
    tokens = list(map(bytes.decode, encoded))
    if not text.isascii():
        tokens = list(map(nfc if is_literal else fold_word, tokens))
    return tokens, kinds.tolist()


@lru_cache(1 << 14)
def _treebank_pieces(token: bytes, kind: int, language: str) -> tuple[str, ...]:
    return () if kind == BLANK_LINE else pieces_of(fold_word(token.decode()), kind, language)


def token_positions(source: Source, language: str, places: Array) -> Array:
    """Count the tokens of `tokenize` that start before each of some rising places in the bytes."""
    automaton = _automaton(source, language)
    if automaton and source.style != "treebank":
        return tokens_before(source.texts, automaton, places)
    spans = tokenize(source, language, with_spans=True).spans
    assert spans is not None
    return spans[:, 0].searchsorted(places)


def spans_at(source: Source, language: str, offsets: Array, positions: Array) -> Array | None:
    """Give the spans of some tokens that were never split, or `None` if the pattern is not compiled."""
    automaton = _automaton(source, language)
    return find_spans_at(source.texts, automaton, offsets, positions) if automaton else None


def _automaton(source: Source, language: str) -> Automaton | None:
    """Give the automaton that alone finds the tokens, if there is one."""
    if source.segmenter:
        return None
    return (
        style_automaton(source.style, language, source.is_literal)
        if source.pattern is None
        else pattern_automaton(source.pattern)
    )


def _spans(source: Source, language: str) -> Array:
    automaton = _automaton(source, language)
    if automaton:
        return find_spans(source.texts, automaton)[0].reshape(-1, 2)
    return _match_spans(source.texts, re.compile(str(source.pattern)))


def as_stream(scanned: Scanned, language: str, is_literal: bool = True) -> Stream:
    """Start a stream, with every token in its composed form, and folded unless it `is_literal`."""
    typed = scanned.vocabulary.strings
    originals = map_having(typed, MAY_COMPOSE, nfc) if is_literal else fold(typed)
    kinds = scanned.vocabulary.kinds
    hidden = (kinds == BLANK_LINE) * np.uint8(DROPPED)
    return Stream(scanned.ids, scanned.offsets, originals, originals, kinds, hidden, language)


def number_lists(lists: Iterable[Iterable[str]]) -> Scanned:
    """Number ready tokens, one list a document."""
    vocabulary, pieces, lengths = Vocabulary(), [], []
    batch: list[str] = []
    for tokens in lists:
        before = len(batch)
        batch.extend(tokens)
        lengths.append(len(batch) - before)
        if len(batch) > 1 << 13:
            pieces.append(_number(batch, vocabulary))
            batch.clear()
    pieces.append(_number(batch, vocabulary))
    return Scanned(vocabulary, np.concatenate(pieces), offsets_of(np.array(lengths, np.int64)))


def _number(tokens: list[str], vocabulary: Vocabulary) -> Array:
    """Encoding tokens as one text and finding the cuts again is far quicker than one by one."""
    data = Strings.from_list(["\0".join(tokens)]).data
    bounds = np.concatenate([[-1], np.flatnonzero(data == 0), [len(data)]])
    if len(bounds) != len(tokens) + 1:
        return vocabulary.add(Strings.from_list(tokens))
    edges, ids = bounds.repeat(2)[1:-1], np.empty(len(tokens), np.int32)
    edges[::2] += 1
    vocabulary.number_spans(data, edges, np.zeros(len(tokens), np.uint8), ids)
    return ids


def from_lists(lists: object, language: str) -> Stream:
    """Take a user's lists of tokens."""
    if isinstance(lists, str) or not isinstance(lists, Iterable) or hasattr(lists, "columns"):
        raise InputTypeError(f"Expected lists of tokens, but got {type(lists).__name__}.")
    try:
        return as_stream(number_lists(map(_as_tokens, lists)), language)
    except InputTypeError:
        raise
    except TypeError as error:
        raise InputTypeError("Each token must be a str. Convert the others with str().") from error


def _as_tokens(tokens: object) -> Iterable[str]:
    if type(tokens) is list or (
        isinstance(tokens, Iterable) and not isinstance(tokens, str | bytes)
    ):
        return tokens
    if is_missing(tokens):
        return ()
    raise InputTypeError(
        f"Expected a list of tokens for each document, but got {tokens!r:.60}. "
        "Wrap one document's tokens in a list, or cut raw text with lx.Corpus(texts).tokenize()."
    )


def _each_text(texts: Strings) -> Iterable[str]:
    blocks = split_rows(texts.offsets, 0, len(texts), len(texts.data) // BLOCK)
    return chain.from_iterable(texts.take(np.arange(*rows)).to_list() for rows in blocks)


def _matches(texts: Strings, matcher: re.Pattern[str]) -> Iterable[Iterable[str]]:
    for text in _each_text(texts):
        found = (
            map(re.Match.group, matcher.finditer(text)) if matcher.groups else matcher.findall(text)
        )
        yield filter(None, found)


def _match_spans(texts: Strings, matcher: re.Pattern[str]) -> Array:
    spans, before = [], 0
    for text in _each_text(texts):
        found = np.array(
            [match.span() for match in matcher.finditer(text) if match.group()], np.int64
        )
        spans.append(found.reshape(-1, 2) + before)
        before += len(text)
    edges = np.concatenate([np.empty((0, 2), np.int64), *spans])
    if texts.is_ascii():
        return edges
    return np.append(np.flatnonzero(texts.data & 0xC0 != 0x80), len(texts.data))[edges]  # type: ignore[no-any-return]
