"""Texts with their entities marked, and sentences with their arcs, as HTML for a notebook."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from lexloom.annotate.entities.mentions import TYPES
from lexloom.annotate.quoting import texts_and_spans
from lexloom.core.files.atomic import atomic_write
from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import InputTypeError
from lexloom.core.messages.options import whole_number
from lexloom.core.messages.wording import counted, visible
from lexloom.objects.corpus import Corpus
from lexloom.objects.tokens import Tokens
from lexloom.plot.sheet import COLOURS

MOST_CHARACTERS, MOST_WORDS = 5_000, 100
"""What is shown of one text, and of one sentence."""

_LETTER, _GAP, _LEVEL = 8.5, 22, 26  # In pixels.


@dataclass(frozen=True, repr=False)
class Markup:
    """HTML with no script and no link, which a notebook shows."""

    html: str
    _inputs: tuple[str, ...] = ()

    def save(self, path: PathLike) -> None:
        """Write it as a web page."""
        page = f'<!doctype html>\n<meta charset="utf-8">\n<title>lexloom</title>\n{self.html}\n'
        with atomic_write(path, self._inputs) as file:
            file.write(page.encode())

    def _repr_html_(self) -> str:
        return self.html

    def __repr__(self) -> str:
        return 'Markup for a notebook to show. Elsewhere, use save("page.html").'


def entities(
    data: str | Corpus | Tokens, *, extra: Mapping[str, Iterable[str]] | None = None, limit: int = 5
) -> Markup:
    """Mark the entities of a text, or of the first `limit` documents.

    >>> "person" in lx.plot.entities("We met Jane Smith.").html
    True
    """
    tokens = _first("entities", data, limit)
    table, stream, blocks = tokens.entities(extra=extra), tokens._located(), []
    types = list(dict.fromkeys([*TYPES, *table["type"]]))
    for name, text in zip(tokens.names, texts_and_spans(stream)[0].to_list(), strict=True):
        parts, done = [], 0
        for row in table[table["document"] == name].to_dict("records"):
            start = _start_of(row, text, done)
            if start >= MOST_CHARACTERS:
                break
            colour = COLOURS[types.index(row["type"]) % len(COLOURS)]
            parts += [
                _as_text(text[done:start]),
                f'<mark style="background:{colour}33;color:inherit;border-bottom:2px solid {colour};'
                f'padding:.1em .25em">{_as_text(row["text"])} '
                f'<small style="font-weight:bold;opacity:.75">{_as_text(row["type"])}</small></mark>',
            ]
            done = start + len(row["text"])
        end = max(done, MOST_CHARACTERS)
        rest = _note(len(text) - end, "character")
        body = "".join(parts) + _as_text(text[done:end])
        title = f"<b>{_as_text(str(name))}</b>" if len(tokens) > 1 else ""
        blocks.append(f'{title}<p style="white-space:pre-wrap;line-height:2">{body}</p>{rest}')
    return _markup(blocks, tokens, _note(_size(data) - len(tokens), "document"))


def arcs(data: str | Corpus | Tokens, *, limit: int = 3) -> Markup:
    """Draw the trees of the first `limit` sentences.

    >>> "nsubj" in lx.plot.arcs("She left.").html
    True
    """
    tokens = _first("arcs", data, limit)
    stream = tokens._parsed("arcs")
    whole = tokens._but(_stream=stream.but(forms=stream.originals, hidden=0 * stream.hidden))
    table = whole.to_pandas()
    sentences = table[table["token"].str.strip() != ""].groupby(
        ["document", "sentence"], sort=False
    )
    blocks = [_tree(words) for _, words in islice(sentences, limit)]
    is_cut = len(sentences) > limit or _size(data) > len(tokens)
    return _markup(blocks, tokens, "<p><i>For later sentences, raise the limit.</i></p>" * is_cut)


def _first(plot: str, data: object, limit: int) -> Tokens:
    if not isinstance(data, str | Corpus | Tokens):
        raise InputTypeError(
            f"plot.{plot} takes a text, a corpus or tokens, not {type(data).__name__}."
        )
    first = (Corpus([data]) if isinstance(data, str) else data).head(whole_number("limit", limit))
    return first.tokenize() if isinstance(first, Corpus) else first


def _size(data: str | Corpus | Tokens) -> int:
    return 1 if isinstance(data, str) else len(data)


def _start_of(row: dict[Any, Any], text: str, after: int) -> int:
    """Ready tokens have no offsets."""
    return (
        f" {text} ".find(f" {row['text']} ", after) if pd.isna(row["start"]) else int(row["start"])
    )


def _tree(words: pd.DataFrame) -> str:
    shown = words.head(MOST_WORDS)
    tokens = [it if len(it) <= 30 else f"{it[:29]}…" for it in shown["token"]]
    sizes = [max(len(it), 5) * _LETTER + _GAP for it in tokens]
    middles = [(left + right) / 2 for left, right in pairwise(np.cumsum([0, *sizes]))]
    links = [(head - 1, word) for word, head in enumerate(shown["head"]) if 0 < head <= len(shown)]
    heights, levels = np.zeros(len(shown), int), {}
    for head, word in sorted(links, key=lambda link: abs(link[0] - link[1])):
        between = slice(min(head, word), max(head, word))
        heights[between] = levels[word] = heights[between].max() + 1
    base = _LEVEL * (heights.max() + 1) + 10
    marks = []
    for word, (token, tag, head, relation) in enumerate(
        zip(tokens, shown["tag"], shown["head"], shown["relation"], strict=True)
    ):
        x = middles[word]
        marks.append(f'<text x="{x}" y="{base + 20}" font-size="14">{_as_text(token)}</text>')
        marks.append(f'<text x="{x}" y="{base + 37}" opacity=".7">{_as_text(tag)}</text>')
        if word in levels:
            top, origin = (
                base - _LEVEL * levels[word],
                middles[head - 1] + (7 if head <= word else -7),
            )
        elif head:
            continue
        else:
            top, origin = 16, x
        start = f"M{origin} {base}V{top}" if head else f"M{x} {top}"
        line = f"{start}H{x}V{base}m-4 -7l4 7l4 -7"
        marks.append(f'<path d="{line}" fill="none" stroke="{COLOURS[0]}" stroke-width="1.3"/>')
        marks.append(f'<text x="{(x + origin) / 2}" y="{top - 4}">{relation}</text>')
    return (
        f'<div style="overflow-x:auto"><svg role="img" width="{sum(sizes)}" height="{base + 50}" '
        'style="max-width:none" font-size="11" text-anchor="middle" fill="currentColor">'
        f"{''.join(marks)}</svg></div>{_note(len(words) - len(shown), 'token')}"
    )


def _as_text(text: str) -> str:
    return "\n".join(
        escape(visible(line.expandtabs())) for line in text.replace("\r\n", "\n").split("\n")
    )


def _note(left_out: int, what: str) -> str:
    return f"<p><i>Not shown: {counted(left_out, f'more {what}')}.</i></p>" if left_out > 0 else ""


def _markup(blocks: list[str], tokens: Tokens, ending: str) -> Markup:
    start = '<div class="tex2jax_ignore mathjax_ignore" style="font-family:sans-serif">'
    return Markup(f"{start}{''.join(blocks)}{ending}</div>", tokens._inputs())
