"""Finding what would crowd a corpus's own words out of its report."""

from collections import Counter

import pandas as pd
import pyarrow.compute as pc

from lexloom.core.text.phrases import spelled
from lexloom.objects.corpus import Corpus
from lexloom.objects.tokens import Tokens

_HEADER_LINES = r"(?:(?:[a-z][\w.-]*:|[ \t]).*\n)*"
_MAIL_FIELD = r"(?:from|subject|message-id|newsgroups|received|return-path):.*\n"
_SIGNS = {
    "html": r"</[a-z][a-z0-9]*>|<(br|p|hr|html|body) ?/?>|<(a|img|p|div|span) [a-z]+="
    r"|&(amp|lt|gt|quot|nbsp|#x?[0-9a-f]+|[a-z]+(acute|grave|uml|quo|dash));",
    "gutenberg": r"(start|end) of (the |this )?project gutenberg"
    r"|project gutenberg.{0,3} e(book|text) of|\*end\*the small print",
    "urls": r"https?://\w",
    "mail": rf"^\s*(?:from .*\n)?(?:{_HEADER_LINES}{_MAIL_FIELD}){{2}}",
}
CLEANINGS = {
    "html": "HTML markup",
    "gutenberg": "Project Gutenberg’s header and licence",
    "urls": "links",
    "mail": "mail headers, quoted replies and signatures",
}
"""The options of `Corpus.clean` that a report may switch on unasked, and what they remove."""

FIGURES_AND_LETTERS = r"[0-9][0-9.,]*|[A-Za-z]"

_COMMON = {"mail": 0.5, "urls": 0.02}
_FEW_DOCUMENTS = 0.02
_LEAST_BURST = 20
_PART_OF_A_DOCUMENT = 0.25
_MOSTLY, _MANY, _FEWEST_USES = 0.8, 0.05, 10


def needs_cleaning(corpus: Corpus, option: str) -> bool:
    """Tell whether a corpus shows signs of what one of the `CLEANINGS` removes.

    One text is enough, but not for mail or links, which take away what a reader may want to see.
    """
    found = pc.match_substring_regex(corpus._texts.to_arrow(), f"(?i){_SIGNS[option]}")
    return bool((pc.sum(found).as_py() or 0) > len(corpus) * _COMMON.get(option, 0))


def bursty_terms(frequencies: pd.DataFrame, lengths: pd.Series) -> list[str]:
    """Pick the terms that are frequent only because a few documents repeat them at length.

    `frequencies` lists the commonest terms, and `lengths` has each document's number of tokens.
    """
    filled, documents = lengths[lengths > 0], frequencies["documents"]
    burst = max(_LEAST_BURST, _PART_OF_A_DOCUMENT * filled.median())
    is_rare = documents <= _FEW_DOCUMENTS * len(filled)
    is_bursty = is_rare & (frequencies["count"] > burst * documents)
    return [] if is_bursty.all() else frequencies["term"][is_bursty].tolist()


def handles(frequencies: pd.DataFrame, kept: Tokens) -> list[str]:
    """Pick the common terms that only say to whom many texts are addressed, as in @support."""
    stream = kept._stream
    assert stream.originals is not None
    is_sign = pc.equal(stream.originals.to_arrow(), "@").to_numpy(zero_copy_only=False)
    following = spelled(stream.forms.take(stream.ids[1:][is_sign[stream.ids[:-1]]])).to_list()
    uses = frequencies["term"].map(Counter(following)).astype(int)
    is_handle = (uses >= _MOSTLY * frequencies["count"]) & (
        uses >= max(_MANY * len(kept), _FEWEST_USES)
    )
    return [] if is_handle.all() else frequencies["term"][is_handle].tolist()
