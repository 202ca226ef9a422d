"""Reading the treebanks, the sets of entities, unlabelled text, MASC and WordNet."""

import csv
import gzip
import os
import tarfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pandas as pd

DATA = Path(os.environ.get("LEXLOOM_DATA", Path(__file__).parents[2] / "shared" / "data"))
PARTS_OF_SPEECH = ("noun", "verb", "adj", "adv")
_OPINIONS = "cebab clothing_reviews finance_tweets goemotions newsmtsc sentfin tweets_figure_eight"
_TOKENIZED = ["few_nerd/all", "few_nerd_partial/train_partial", "btc/train", "wnut17/train"]


class Token(NamedTuple):
    word: str
    tag: str
    lemma: str = ""
    head: int = -1
    relation: str = ""


def treebank(name, split, every_genre=False):
    """Give the sentences of "ewt" or "gum". Genres closed to commercial use are for testing only."""
    folder, closed = DATA / f"ud_english_{name}", set()
    if name == "gum" and not every_genre:
        genres = csv.DictReader((folder / "genres.tsv").read_text().splitlines(), delimiter="\t")
        closed = {row["genre"] for row in genres if row["commercial_use"] != "yes"}
    text = gzip.decompress((folder / f"en_{name}-ud-{split}.conllu.gz").read_bytes()).decode()
    sentences = []
    for block in text.strip().split("\n\n"):
        if not any(f"# sent_id = GUM_{genre}_" in block for genre in closed):
            rows = (line.split("\t") for line in block.split("\n"))
            words = (row for row in rows if row[0].isdigit())
            sentences.append([Token(r[1], r[4], r[2], int(r[6]) - 1, r[7]) for r in words])
    return sentences


def entity_set(name):
    """Give the sentences of a file such as "uner_ewt/dev", with IOB2 labels as their tags."""
    text = gzip.decompress((DATA / "entities" / f"{name}.conll.gz").read_bytes()).decode()
    blocks = (block.split("\n") for block in text.strip("\n").split("\n\n"))
    return [[Token(*line.rsplit("\t", 1)) for line in block] for block in blocks]


def unlabelled():
    """Give openly licensed texts of many kinds, none of them from a test split."""
    texts, opinions = [], (f"sentiment/{name}/train" for name in _OPINIONS.split())
    for path in ("wikipedia_en/articles", "banking77/train", *opinions):
        texts += pd.read_parquet(DATA / f"{path}.parquet")["text"].dropna().tolist()
    for path in sorted((DATA / "gutenberg").glob("[a-z]*.txt")):
        texts += path.read_text("utf-8-sig").split("\n\n")
    sentences = masc() + treebank("ewt", "train") + treebank("gum", "train")
    for name in _TOKENIZED:
        sentences += entity_set(name)
    return texts + [" ".join(token.word for token in sentence) for sentence in sentences]


@cache
def _corpus_files():
    with tarfile.open(DATA / "nltk" / "nltk_data.tar.xz") as archive:
        return {
            member.name.split("/corpora/")[1]: archive.extractfile(member).read().decode()
            for member in archive
            if member.isfile() and ("/masc_tagged/" in member.name or "/wordnet/" in member.name)
        }


def masc():
    """Give MASC's sentences. Its tags are noisy, and follow older conventions than the treebanks'."""
    texts = [text for name, text in sorted(_corpus_files().items()) if name.count("/") == 2]
    lines = (line.split() for text in texts for line in text.splitlines())
    return [[Token(*item.rsplit("_", 1)) for item in line if "_" in item] for line in lines if line]


def wordnet_lines(name):
    lines = _corpus_files()[f"wordnet/{name}"].splitlines()
    return [line.split() for line in lines if not line.startswith(" ")]


@cache
def wordnet_words(part):
    """Give the one-word lemmas of a part of speech, with their capitals."""
    words = set()
    for fields in wordnet_lines(f"data.{part}"):
        words.update(word.split("(")[0] for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2])
    return sorted(word for word in words if "_" not in word)


@cache
def wordnet_exceptions(part):
    """Give the lemmas of each irregular form."""
    lemmas = defaultdict(list)
    for form, *found in wordnet_lines(f"{part}.exc"):
        if "_" not in form:
            lemmas[form] += [lemma for lemma in found if "_" not in lemma]
    return {form: found for form, found in lemmas.items() if found}


@cache
def wordnet_counts():
    """Give how often each (lemma, part of speech) occurs in WordNet's sense-tagged texts."""
    counts = Counter()
    for sense, _, count in wordnet_lines("cntlist.rev"):
        lemma, code = sense.split("%")
        counts[lemma, (*PARTS_OF_SPEECH, "adj")[int(code[0]) - 1]] += int(count)
    return counts
