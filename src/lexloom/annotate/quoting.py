"""Tables of runs of tokens, quoted from the texts as they are."""

from typing import Any

import numpy as np
import pandas as pd

from lexloom.annotate.syntax import relations
from lexloom.annotate.syntax.trees import NONE
from lexloom.core.compute.arrays import Array, offsets_of, owners_of
from lexloom.core.text.annotations import SENTENCES, Layer
from lexloom.core.text.characters import character_spans, count_characters
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.explore.concordance import as_text
from lexloom.explore.frequencies import term_column
from lexloom.language.case import lower_ascii
from lexloom.segment.tokenizer import as_token


def texts_and_spans(stream: Stream) -> tuple[Strings, Array]:
    """Give the texts of a located stream and its tokens' bytes. Ready tokens are joined by spaces."""
    if stream.source is None:
        texts, locate = as_text(stream)
        return texts, locate(np.arange(len(stream.ids)))
    assert stream.spans is not None
    return stream.source.texts, stream.spans


def span_table(stream: Stream, layer: Layer, own: Stream, names: pd.Index) -> pd.DataFrame:
    """List a layer's runs, with their places among the kept tokens of `own`, which may be unsplit."""
    (texts, spans), owners = texts_and_spans(stream), owners_of(layer.offsets)
    starts, ends = spans[layer.starts, 0], spans[layer.ends - 1, 1]
    assert layer.labels is not None
    table: dict[str, Any] = {
        "document": names[owners],
        "text": as_column(Strings.from_spans(texts.data, starts, ends)),
        "type": term_column(Strings.from_list(layer.names), layer.labels),
    }
    if stream.source is None:
        table["start"] = table["end"] = pd.Series(pd.NA, range(len(owners)), "Int64")
    else:
        table["start"], table["end"] = character_spans(
            texts, np.column_stack([starts, ends]), owners
        ).T
    edges = layer.starts, layer.ends
    if len(own.ids) != len(stream.ids):
        wholes = np.ascontiguousarray(texts_and_spans(own)[1][:, 0])
        edges = wholes.searchsorted(starts, "right") - 1, wholes.searchsorted(ends)
    dropped = np.flatnonzero((own.hidden != 0)[own.ids])
    first, last, origin = (it - dropped.searchsorted(it) for it in (*edges, own.offsets[owners]))
    table["token_start"], table["token_end"] = first - origin, last - origin
    return pd.DataFrame(table, copy=False)


def relation_table(stream: Stream, names: pd.Index) -> pd.DataFrame:
    """List the relations of a parsed and located stream."""
    (texts, spans), (runs, is_negated) = texts_and_spans(stream), relations.relations(stream)
    sentences, firsts = stream.annotations.layers[SENTENCES], runs[:, relations.SUBJECT, 0]
    owners = stream.offsets.searchsorted(firsts, "right") - 1

    def parts_of(own: Array) -> Strings:
        first, last = own[own[..., 0] != NONE].T
        return Strings.from_spans(texts.data, spans[first, 0], spans[last, 1])

    def quoted(own: Array, parts: Strings, otherwise: str = "") -> pd.Series:
        counts = (own[..., 0] != NONE).sum(axis=1)
        joined, empty = parts.join(np.arange(len(parts)), offsets_of(counts), " "), counts == 0
        fill = Strings.from_list([otherwise] * int(empty.sum()))
        return as_column(on_one_line(joined.replace(np.flatnonzero(empty), fill)))

    subjects, objects = runs[:, [relations.SUBJECT]], runs[:, [relations.OBJECT]]
    predicates = runs[:, relations.PREDICATE]
    parts = parts_of(predicates)
    # A preposition that began its sentence now follows the verb.
    is_fronted = (predicates[:, -1, 0] != NONE) & (predicates[:, -1, 0] < predicates[:, 1, 0])
    fronted = (predicates[..., 0] != NONE).sum(axis=1).cumsum()[is_fronted] - 1
    parts = parts.replace(fronted, lower_ascii(parts.take(fronted)))
    table = {
        "document": names[owners],
        "sentence": sentences.starts.searchsorted(firsts, "right") - 1 - sentences.offsets[owners],
        "subject": quoted(subjects, parts_of(subjects)),
        "predicate": quoted(predicates, parts, "is"),
        "object": quoted(objects, parts_of(objects)),
        "negated": is_negated,
    }
    return pd.DataFrame(table, copy=False)


def as_terms(stream: Stream, firsts: Array, lasts: Array, separator: str) -> tuple[Strings, Array]:
    """Spell runs with `separator` for their spaces. Give the distinct terms, and each run's."""
    texts, spans = texts_and_spans(stream)
    quotes, numbers = Vocabulary.of(
        Strings.from_spans(texts.data, spans[firsts, 0], spans[lasts, 1])
    )
    spell = as_token(stream.source)
    terms = [separator.join(map(spell, quote.split())) for quote in quotes.strings.to_list()]
    return Strings.from_list(terms), numbers


def on_one_line(quotes: Strings) -> Strings:
    """Put one space in the place of each line break or tab, with the spaces around it."""
    broken = np.flatnonzero(count_characters(quotes, r"[\s--[ ]]"))
    return quotes.map_at(broken, lambda quote: " ".join(quote.split()))


def as_column(strings: Strings) -> pd.Series:
    """Give strings as a column of a table."""
    return strings.to_arrow().to_pandas()  # type: ignore[no-any-return]
