"""The people, organizations and places that are named."""

import numpy as np
import pandas as pd

from lexloom.core.messages.wording import counted
from lexloom.explore.entity_counts import folded, summed, tallied
from lexloom.explore.sampling import evenly_spaced
from lexloom.report.passages import Passages
from lexloom.report.quotes import LINES, in_context
from lexloom.report.study import Study
from lexloom.report.views import Absent, Chart, Excerpts, Finding, Section, Table, listed

MOST_WORDS = 200_000
SHOWN = 15
TITLES = {"person": "People", "organization": "Organizations", "place": "Places"}
_FEWEST = 2
_WORTH_TELLING = 0.01
"""The share of the texts that must have a name for it to be a finding."""
_MANY = 0.1
"""Without such a name, this share must have any, or else most are the model's mistakes."""


def names(study: Study) -> Section | Absent:
    if reason := study.lacks_english:
        return Absent("Names", reason)
    passages = study.passages.sample_words(MOST_WORDS)
    mentions = passages.corpus.entities()
    mentions = mentions[mentions["type"].isin(TITLES)].assign(key=lambda it: folded(it["text"]))
    # A name that is mostly taken for a person is one, also where it was taken for a place.
    usual = mentions.value_counts(["key", "type"]).reset_index().drop_duplicates("key")
    mentions["type"] = mentions["key"].map(usual.set_index("key")["type"]).astype(str)
    found = summed(tallied(mentions, passages.corpus._documents.index, None), None, None)
    found = found[found["documents"] >= min(_FEWEST, len(passages))]
    found = (
        found.sort_values("documents", ascending=False, kind="stable").groupby("type").head(SHOWN)
    )
    is_common = found["documents"] >= max(_WORTH_TELLING * len(passages), 3)
    if found.empty or not (
        is_common.any() or mentions["document"].nunique() >= _MANY * len(passages)
    ):
        return Absent("Names", "These texts name few people, organizations or places.")
    of_name, nouns = mentions.groupby("key"), f"{passages.noun}s".title()
    links = [
        _evidence(study, passages, text, of_name.get_group(key))
        for text, key in zip(found["text"], folded(found["text"]), strict=True)
    ]
    found["link"] = np.array(links, object)
    tables = [
        Table.of(
            title.lower(),
            ("Name", "link", rows["link"]),
            (nouns, "bar", rows["documents"]),
            ("Mentions", "count", rows["count"]),
            title=title,
            chart=Chart("bar", [nouns]),
        )
        for kind, title in TITLES.items()
        if len(rows := found[found["type"] == kind])
    ]
    told = found[is_common].head(5)
    findings = [Finding("Most named", listed(told["link"]))] if len(told) else []
    notes = ["A model finds the names, and puts a few under the wrong heading.", passages.note]
    code = f"names = {passages.code}.entities()"
    return Section("Names", notes, tables, findings, code, "columns.html")


def _evidence(study: Study, passages: Passages, name: str, mentions: pd.DataFrame) -> Excerpts:
    some, quotes = mentions.iloc[evenly_spaced(len(mentions), 4 * LINES)], {}
    for document, start, end in zip(some["document"], some["start"], some["end"], strict=True):
        row = passages.corpus._documents.position(document)
        text, source = passages.corpus._texts[row], study.source(passages.owners[row])
        quote = in_context(source, text[:start], text[start:end], text[end:])
        quotes["".join(filter(str.isalpha, quote.before + quote.after)).lower()] = quote
    distinct = list(quotes.values())
    shown = tuple(distinct[place] for place in evenly_spaced(len(distinct), LINES))
    return Excerpts(name, f"{counted(len(mentions), 'mention')}.", shown)
