"""The table of names that the entity model consults: see `lexloom.annotate.entities.name_lists`."""

import re
from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd

import lexloom as lx
from lexloom.annotate import network
from lexloom.annotate.entities.name_lists import GOES_ON
from lexloom.annotate.tag_features import mix
from training import lexicon, sources
from training.learning import compiled

LEAST_PEOPLE = 5_000
_LEGAL_FORM = (
    r"(?i)(,? (inc|corp|corporation|co|ltd|plc|llc|lp|group|holdings?|s\.?a|n\.?v|ag)\.?)+ ?(/.*)?$"
)
_LISTED_PLACE, _LISTED_COMPANY = 1, 2
"""The kinds of longer names."""


@cache
def listed():
    """Give the tables of places, of people's names and of companies."""
    folder, options = (
        sources.DATA / "entities" / "name_lists",
        {"keep_default_na": False, "low_memory": False},
    )
    places, people = (
        pd.read_csv(folder / f"{name}.tsv.gz", sep="\t", quoting=3, **options)
        for name in ("places", "person_names_census")
    )
    size = pd.to_numeric(places["population"], errors="coerce").fillna(0)
    places["size"] = np.where(places["kind"] == "city", 1 + (size >= 100_000), 3)
    companies = pd.read_csv(folder / "companies_sec.txt.gz", sep="\t", header=None, **options)[0]
    return places[(size >= LEAST_PEOPLE) | (places["size"] == 3)], people, companies.tolist()


def short_name(company):
    return re.sub(_LEGAL_FORM, "", company)


def _hashed(names):
    """Give the hashes of each name's words."""
    stream = lx.Corpus(list(names)).tokenize().tag()._stream
    return map(tuple, stream.lists_of(network.describe(stream.originals).hashes.tolist()))


@compiled
def _then(key, word):
    return mix(mix(key, 0), word)


def _entries():
    """Give the value of each run of hashes. A word's has its size as a place, and so on, in bits."""
    (places, people, companies), entries = listed(), defaultdict(int)
    for name, size in zip(_hashed(places["name"]), places["size"], strict=True):
        entries[name] = max(entries[name], size) if len(name) == 1 else _LISTED_PLACE
    for name in _hashed(companies + list(map(short_name, companies))):
        entries[name] = entries[name] | 4 if len(name) == 1 else entries[name] or _LISTED_COMPANY
    for name, kind, rank in zip(
        _hashed(people["name"]), people["list"], people["rank"], strict=True
    ):
        if len(name) == 1:
            entries[name] |= (
                (8 if rank > 5_000 else 16) if kind == "all.last" else 32 << (rank < 500)
            )
    return entries


def table():
    """Lay the entries out under their keys."""
    values = defaultdict(int)
    for name, value in _entries().items():
        key = name[0] if name else 0
        for word in name[1:]:
            values[key] |= GOES_ON
            key = _then(key, word)
        values[key] |= value
    return lexicon.hash_table(values.keys(), values.values(), 0.8)
