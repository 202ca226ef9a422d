"""The shipped data against the scripts that build it, and against the treebanks' dev splits."""

import importlib
import operator
from pathlib import Path
from random import Random

import pytest

import lexloom as lx
from lexloom.annotate.entities.recognizer import TYPES
from lexloom.annotate.tagger import shipped_model
from lexloom.language.lemmas import FOLDER


@pytest.fixture
def script(data, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[1])
    return lambda name: importlib.import_module(f"training.{name}")


def test_only_genres_open_to_commercial_use_are_read(script):
    assert sum(map(len, script("sources").treebank("gum", "dev"))) == 18_432


@pytest.mark.parametrize(("name", "least"), [("ewt", 95.3), ("gum", 97.0)])
def test_accuracy(script, name, least):
    sentences, variants = script("sources").treebank(name, "dev"), script("variants")
    assert script("tagger").accuracy(sentences, shipped_model()) > least
    for form in (
        variants.lower_case,
        variants.upper_case,
        variants.cut_finely,
        variants.join_hyphens,
    ):
        assert script("tagger").accuracy(list(map(form, sentences)), shipped_model()) > least - 1.2
    assert script("lemmas").accuracy(sentences) > 99


def test_the_table_of_inflections_fits_the_rules(script):
    treebank = script("sources").treebank
    rows = script("lemmas").inflections(treebank("ewt", "train") + treebank("gum", "train"))
    shipped = (FOLDER / "inflections.tsv").read_text(encoding="utf-8").splitlines()
    assert not set(map("\t".join, rows)) ^ set(shipped)


def test_the_parser_on_the_dev_split(script):
    sentences = script("sources").treebank("ewt", "dev")
    table = lx.Tokens.from_lists([[it.word for it in own] for own in sentences]).parse().to_pandas()
    gold = [(it.head + 1, it.relation) for own in sentences for it in own]
    found = zip(table["head"], table["relation"], strict=True)
    assert sum(map(operator.eq, found, gold, strict=True)) > 0.85 * len(gold)


def test_entities_on_the_dev_split(script):
    examples = script("entity_sets").examples("uner_ewt/dev")
    table = lx.Tokens.from_lists([it.words for it in examples]).entities()
    names = table.loc[table["type"].isin(TYPES), ["document", "token_start", "token_end", "type"]]
    found = set(names.itertuples(index=False, name=None))
    gold = {
        (n, *span[:2], TYPES[span.types[0]]) for n, it in enumerate(examples) for span in it.spans
    }
    assert 2 * len(found & gold) > 0.78 * (len(found) + len(gold))


def test_recut_and_grafted_sentences_are_trees(script):
    sentences, grafting = script("sources").treebank("ewt", "dev"), script("grafting")
    grafts = grafting.grafts(sentences, grafting.simple_clauses(sentences), 300, Random(0))
    recut = (script("recutting").cut_tree, script("recutting").join_tree)
    for sentence in [it for _, it in grafts] + [cut(it) for it in sentences[:500] for cut in recut]:
        heads = [it.head for it in sentence]
        assert heads.count(-1) == 1
        for _ in range(8):
            heads = [-1 if it < 0 else heads[it] for it in heads]
        assert set(heads) == {-1}
