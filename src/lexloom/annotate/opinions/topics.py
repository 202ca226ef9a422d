"""The nouns that name what people talk about, with their inflections and spellings merged."""

import re
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

from lexloom.core.compute.arrays import Array
from lexloom.core.text.annotations import HEAD, RELATION
from lexloom.core.text.stream import JOINER, Stream
from lexloom.language.case import lower
from lexloom.language.dependencies import RELATIONS, among
from lexloom.language.lemmas import lemma_of

_COMPOUND_SHARE = 0.4
"""Two nouns are one aspect if the second follows the first this often, as "list" does "wine"."""
_NO_MENTION = "compound flat fixed nmod:unmarked obl:unmarked discourse vocative goeswith"
_BRITISH = re.compile(r"(?<=..[^aeiou])our|(?<=[^aeiou])re$")


@cache
def _lists() -> tuple[frozenset[str], dict[str, str]]:
    """Give the empty nouns, and each variant's usual word."""
    text = (files("lexloom.annotate") / "data" / "aspects.txt").read_text("utf-8")
    words = [word for line in text.splitlines() if line[:1] != "#" for word in line.split()]
    pairs = (word.split("=") for word in words if "=" in word)
    return frozenset(word for word in words if "=" not in word), dict(pairs)


def _usual(word: str) -> str:
    lemma = lemma_of(word, "NNS") if word.endswith(("s", "men")) else word
    return _BRITISH.sub(lambda it: "or" if it[0] == "our" else "er", _lists()[1].get(lemma, lemma))


def found_topics(stream: Stream, is_opinion: Array) -> tuple[Array, Array, list[str]]:
    """Give the tokens that are mentions, each one's aspect, and the aspects' commonest spellings.

    `is_opinion` marks the entries that are a verdict themselves, as "disappointment" is.
    """
    assert stream.originals is not None
    assert stream.tags is not None
    columns, ids = stream.annotations.columns, stream.ids
    words = np.array(lower(stream.originals, "en").to_list(), object)
    is_common, is_name = (among(stream.tagset, it)[stream.tags] for it in ("NN NNS", "NNP NNPS"))
    # "Food" may be taken for a name, and "iPhone" is one, but "Jo" is no aspect.
    is_noun = is_common | (is_name & pd.Series(words).isin(words[is_common]).to_numpy())
    is_noun &= np.array([len(it) > 2 and it.replace("-", "").isalpha() for it in words], bool)
    usual = np.full(len(words), "", object)
    usual[is_noun] = list(map(_usual, words[is_noun]))
    is_empty = is_opinion | pd.Series(usual).isin(_lists()[0]).to_numpy()

    mentions = np.flatnonzero(is_noun[ids] & ~among(RELATIONS, _NO_MENTION)[columns[RELATION]])
    gaps = 1 + (stream.kinds[ids[mentions - 1]] == JOINER)
    before = np.maximum(mentions - gaps, 0)
    is_pair = (columns[HEAD][before] == gaps) & is_noun[ids[before]] & ~is_opinion[ids[before]]
    is_pair &= columns[RELATION][before] == RELATIONS.index("compound")
    table = pd.DataFrame({"first": np.where(is_pair, ids[before], -1), "last": ids[mentions]})
    kinds = table.groupby(["first", "last"]).size().reset_index(name="count")
    places = table.groupby(["first", "last"]).ngroup().to_numpy()
    first, last = kinds["first"].to_numpy(), kinds["last"].to_numpy()
    kinds = kinds.assign(
        head=usual[last], whole=np.where(first < 0, "", usual[first]) + usual[last]
    )
    of_whole, of_head = (kinds.groupby(it)["count"].transform("sum") for it in ("whole", "head"))
    stays_pair = (first >= 0) & ~is_empty[first]
    stays_pair &= is_empty[last] | (of_whole >= _COMPOUND_SHARE * of_head).to_numpy()
    kinds["key"] = kinds["whole"].where(stays_pair, kinds["head"]).replace(_lists()[1])
    kinds["name"] = np.where(stays_pair, words[first] + " " + words[last], words[last])
    kinds["aspect"] = pd.factorize(kinds["key"])[0]
    spellings = (
        kinds.groupby(["aspect", "name"])["count"].sum().sort_values(ascending=False, kind="stable")
    )
    names = spellings.reset_index().drop_duplicates("aspect").sort_values("aspect")["name"]
    is_kept = (stays_pair | ~is_empty[last])[places]
    return mentions[is_kept], kinds["aspect"].to_numpy()[places][is_kept], names.tolist()
