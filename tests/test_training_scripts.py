"""The shipped data against the scripts that build it, and against the treebanks' dev splits."""

import importlib
from pathlib import Path

import pytest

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
