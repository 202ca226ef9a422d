"""Parsed tokens in CoNLL-U, the format of Universal Dependencies."""

from collections.abc import Sequence

import numpy as np

from lexloom.core.compute.arrays import Array, offsets_of, owners_of
from lexloom.core.text.annotations import HEAD, RELATION, SENTENCES
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.language.dependencies import RELATIONS, UNIVERSAL_TAGS, universal_tags
from lexloom.language.lemmas import lemmas_of


def as_conllu(stream: Stream, names: Sequence[object]) -> Strings:
    """Give each sentence's lines, with all its tokens as they were typed, the dropped ones too."""
    assert stream.originals is not None
    assert stream.tags is not None
    sentences, columns = stream.annotations.layers[SENTENCES], stream.annotations.columns
    filled = np.flatnonzero(sentences.ends > sentences.starts)
    offsets = offsets_of((sentences.ends - sentences.starts)[filled])
    owners = owners_of(offsets)
    places = np.arange(len(owners)) - offsets[owners]
    tokens = sentences.starts[filled][owners] + places
    ids, distances, relations = stream.ids[tokens], columns[HEAD][tokens], columns[RELATION][tokens]
    touches = np.zeros(len(stream.ids), bool)
    if stream.spans is not None:
        touches[:-1] = stream.spans[:-1, 1] == stream.spans[1:, 0]
        touches[stream.offsets[1:][stream.offsets[1:] > 0] - 1] = False
    touches = touches[tokens]

    forms = _as_fields(stream.originals)
    lemmas = _as_fields(lemmas_of(stream.originals, stream.tags, stream.tagset))
    numbers = _fixed(*map(str, range(places.max(initial=0) + 2)))
    blank = _fixed("_"), np.zeros(len(ids), np.int32)
    coarse = universal_tags(stream.tags[ids], relations)
    coarse[np.array([it == "not" for it in lemmas.to_list()], bool)[ids]] = UNIVERSAL_TAGS.index(
        "PART"
    )
    lines = _side_by_side(
        "\t",
        (numbers, places + 1),
        (forms, ids),
        (lemmas, ids),
        (_fixed(*UNIVERSAL_TAGS), coarse),
        (_fixed(*stream.tagset), stream.tags[ids]),
        blank,
        (numbers, np.where(distances, places + 1 + distances, 0)),
        (_fixed(*RELATIONS), relations),
        blank,
        (_fixed("_\n", "SpaceAfter=No\n"), touches),
    )
    is_tight = touches.copy()
    is_tight[offsets[1:] - 1] = True
    spaced = _side_by_side("", (forms, ids), (_fixed(" ", ""), is_tight))
    documents, rows = owners_of(sentences.offsets)[filled], np.arange(len(filled))
    ranks = (filled - sentences.offsets[documents]).tolist()
    titles = [" ".join(str(name).split()) for name in names]
    comments = [
        ("" if rank else f"# newdoc id = {titles[own]}\n")
        + f"# sent_id = {titles[own].replace(' ', '_')}-{rank}\n# text = "
        for own, rank in zip(documents.tolist(), ranks, strict=True)
    ]
    line_end = _fixed("\n"), np.zeros(len(rows), np.int32)
    text, body = (Strings(it.data, it.offsets[offsets]) for it in (spaced, lines))
    parts = (_fixed(*comments), rows), (text, rows), line_end, (body, rows), line_end
    return _side_by_side("", *parts)


def _fixed(*strings: str) -> Strings:
    return Strings.from_list(strings)


def _as_fields(words: Strings) -> Strings:
    """A field is never empty, and has no white space but single spaces."""
    return _fixed(*(" ".join(word.split()) or "_" for word in words.to_list()))


def _side_by_side(separator: str, *columns: tuple[Strings, Array]) -> Strings:
    """Join one string of each column for each row. A column is strings and each row's place in them."""
    starts = offsets_of(np.array([len(strings) for strings, _ in columns]))
    members = np.empty((len(columns[0][1]), len(columns)), np.int32)
    for column, (_, places) in enumerate(columns):
        members[:, column] = starts[column] + places
    groups = np.arange(len(members) + 1) * len(columns)
    return Strings.concat([it for it, _ in columns]).join(members.reshape(-1), groups, separator)
