"""What people praise and blame: each aspect's documents, opinion words and quotes."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from lexloom.annotate.opinions import sentiment
from lexloom.annotate.opinions.reading import ROLE_BITS
from lexloom.annotate.opinions.scopes import verdicts
from lexloom.annotate.opinions.topics import found_topics
from lexloom.annotate.quoting import on_one_line
from lexloom.annotate.syntax.trees import NONE, VERBS
from lexloom.core.compute.arrays import Array
from lexloom.core.text.annotations import SENTENCES
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.explore.patterns import Patterns
from lexloom.language.case import lower
from lexloom.language.dependencies import among
from lexloom.language.lemmas import lemmas_of
from lexloom.language.stoplists import stopwords

WORDS, QUOTES = 5, 3
"""How many are given for each side."""

_VERDICT = 0.65  # What a mention's words must weigh to be praise or blame.
_OPINION_WORD, _STRONG_WORD = 0.5, 1.25
"""What an adjective must weigh to be an opinion word, and any other word."""
_OPINION_NOUN = 1.8  # A noun that weighs this much is a verdict, not an aspect.
_SILENT = "n't n’t not no never unfortunately sadly however wanted hoping worn gone online sorry thanks thank"
_QUOTE_TOKENS, _LONGEST_QUOTE = 14, 400


def aspect_table(
    stream: Stream,
    groups: Array,
    originals: Array,
    own: Mapping[str, Sequence[str]] | None,
    top: int,
    model: sentiment.Model,
) -> tuple[pd.DataFrame, Array]:
    """List each group's most mentioned aspects in a parsed and located stream, and give their groups.

    Documents with the same one of `originals` are copies, and count once for each thing that they say.
    """
    assert stream.originals is not None
    assert stream.tags is not None
    values, is_negated = _token_values(stream, model)
    words = lower(stream.originals, "en").to_list()
    weights = model.weights[[2 * (model.code(word) >> ROLE_BITS) for word in words]]
    is_strong = abs(weights) >= _STRONG_WORD
    if own is None:
        tokens, aspects, names = found_topics(stream, abs(weights) >= _OPINION_NOUN)
    else:
        tokens, aspects, names = _listed_topics(stream, own)
    silent = {*stopwords("en"), *_SILENT.split()}
    may_speak = np.array([word not in silent for word in words], bool)
    is_adjective, is_verb = (
        among(stream.tagset, it)[stream.tags] for it in ("JJ JJR JJS VBN", VERBS)
    )
    can_speak = (is_strong | is_adjective)[stream.ids] | (is_verb[stream.ids] & is_negated)
    can_speak &= may_speak[stream.ids] & (abs(values) >= _OPINION_WORD)
    totals, speakers = verdicts(stream, tokens, values, can_speak)
    documents = stream.offsets.searchsorted(tokens, "right") - 1
    mentions = pd.DataFrame(
        {"group": groups[documents], "aspect": aspects, "document": documents, "token": tokens}
    ).assign(total=totals, speaker=speakers)

    keys = ["group", "aspect"]
    said = mentions["total"].where((abs(totals) >= _VERDICT) & (speakers != NONE), 0)
    mentions["overall"] = said.groupby([mentions[it] for it in (*keys, "document")]).transform(
        "sum"
    )
    sides = mentions[[*keys, "document"]].assign(
        original=originals[documents],
        documents=1,
        negative=mentions["overall"] <= -_VERDICT / 2,
        positive=mentions["overall"] >= _VERDICT / 2,
    )
    alike = sides.groupby([*keys, "original", "negative", "positive"])["document"]
    is_original = alike.transform("first") == sides["document"]
    sides = sides[alike.cumcount() == 0]
    table = sides.groupby(keys)[["documents", "negative", "positive"]].sum().reset_index()
    table["opinions"] = table["negative"] + table["positive"]
    table = table.sort_values(
        ["group", "documents", "opinions"], ascending=[True, False, False], kind="stable"
    )
    table = table.groupby("group").head(top if own is None else len(names)).set_index(keys)
    table["score"] = (table["positive"] - table["negative"]) / table["documents"]

    mentions = mentions[
        is_original & (said != 0) & pd.MultiIndex.from_frame(mentions[keys]).isin(table.index)
    ]
    mentions["word"] = _opinion_words(stream, words, mentions["speaker"].to_numpy(), is_negated)
    mentions = _with_sentences(stream, mentions, values)
    evidence: dict[str, Sequence[object]] = {}
    for side, sign in (("negative", -1), ("positive", 1)):
        agrees = (mentions["total"] * sign > 0) & (mentions["overall"] * sign >= _VERDICT / 2)
        evidence[f"{side}_words"], evidence[f"{side}_quotes"] = _evidence(
            stream, mentions[agrees], table.index
        )
    result = pd.DataFrame(
        {
            "aspect": pd.Series(
                [names[it] for it in table.index.get_level_values("aspect")], dtype=str
            ),
            **{it: table[it].to_numpy() for it in ("documents", "negative", "positive", "score")},
            **{name: evidence[name] for name in sorted(evidence, key=lambda it: "quotes" in it)},
        }
    )
    return result, table.index.get_level_values("group").to_numpy()


def _token_values(stream: Stream, model: sentiment.Model) -> tuple[Array, Array]:
    """Give each token the weight of the model's tokens that start in it, and whether it is negated."""
    assert stream.source
    assert stream.spans is not None
    reading, spans, _ = sentiment.located(stream.source.texts, model)
    weighed = np.flatnonzero(reading.values)
    places = np.ascontiguousarray(stream.spans[:, 0]).searchsorted(spans[weighed, 0], "right") - 1
    is_negated = np.zeros(len(stream.ids), bool)
    is_negated[places] = reading.slots[weighed] % 2
    return np.bincount(places, reading.values[weighed], len(stream.ids)), is_negated


def _listed_topics(
    stream: Stream, own: Mapping[str, Sequence[str]]
) -> tuple[Array, Array, list[str]]:
    """Match a user's patterns, as typed or by lemma."""
    assert stream.originals is not None
    assert stream.tags is not None
    lemmas = lemmas_of(stream.originals, stream.tags, stream.tagset)
    stream = stream.but(forms=lemmas, lemmas=lemmas)
    aspects = np.arange(len(own)).repeat(list(map(len, own.values())))
    matches = Patterns([it for patterns in own.values() for it in patterns], stream).find(
        stream, aspects
    )
    return matches.lasts, aspects[matches.patterns], list(map(str, own))


def _opinion_words(stream: Stream, words: list[str], speakers: Array, is_negated: Array) -> Array:
    spelled = np.array(words, object)
    is_excess = spelled[stream.ids[speakers - 1]] == "too"
    leads = np.where(is_negated[speakers], "not ", "").astype(object) + np.where(
        is_excess, "too ", ""
    )
    return np.asarray(leads + spelled[stream.ids[speakers]])


def _with_sentences(stream: Stream, mentions: pd.DataFrame, values: Array) -> pd.DataFrame:
    """Add each mention's sentence, and how fit it is to be quoted: short, clear and of one mind."""
    layer, sums = stream.annotations.layers[SENTENCES], np.append(0, values.cumsum())
    sentences = layer.starts.searchsorted(mentions["token"], "right") - 1
    starts, ends, totals = (
        layer.starts[sentences],
        layer.ends[sentences],
        mentions["total"].to_numpy(),
    )
    agreement = np.minimum(
        np.sign(totals) * (sums[ends] - sums[starts]), np.minimum(abs(totals), 3)
    )
    distance = abs(mentions["speaker"] - mentions["token"]).clip(upper=12)
    fitness = agreement - abs(np.log((ends - starts) / _QUOTE_TOKENS)) - distance / 4
    return mentions.assign(start=starts, end=ends, fitness=fitness)


def _evidence(
    stream: Stream, mentions: pd.DataFrame, rows: pd.Index
) -> tuple[list[str], list[list[str]]]:
    """Give each row's commonest opinion words, and quotes from as many documents, one for each word first."""
    assert stream.source
    assert stream.spans is not None
    keys = ["group", "aspect"]
    mentions = mentions.sort_values("fitness", ascending=False, kind="stable")
    mentions = mentions.drop_duplicates([*keys, "document", "word"])
    by_word = mentions.groupby([*keys, "word"])
    mentions = mentions.assign(
        uses=by_word["document"].transform("size"),
        turn=by_word.cumcount(),
    )
    mentions = mentions.sort_values(["turn", "uses"], ascending=[True, False], kind="stable")
    leading = mentions[mentions["turn"] == 0].groupby(keys).head(WORDS)
    words = leading.groupby(keys)["word"].agg(", ".join).to_dict()
    chosen = mentions.drop_duplicates([*keys, "document"]).groupby(keys).head(4 * QUOTES)
    starts, ends = stream.spans[chosen["start"], 0], stream.spans[chosen["end"] - 1, 1]
    quotes = on_one_line(Strings.from_spans(stream.source.texts.data, starts, ends)).to_list()
    chosen = chosen.assign(
        quote=quotes, folded=["".join(filter(str.isalnum, it.lower())) for it in quotes]
    )
    chosen = chosen[ends - starts <= _LONGEST_QUOTE].drop_duplicates([*keys, "folded"])
    quoted = chosen.groupby(keys).head(QUOTES).groupby(keys)["quote"].agg(list).to_dict()
    return [words.get(row, "") for row in rows], [quoted.get(row, []) for row in rows]
