"""Steps that no verb would make, but that a changed file can hold."""

import zipfile

import pytest

import lexloom as lx
from lexloom.recipe import file_format
from lexloom.recipe.block_steps import Edge


def test_a_test_of_tags_with_no_tagging(tmp_path):
    lx.Corpus("red fox").tokenize().drop(["hen"]).count().save(tmp_path / "sound")
    with zipfile.ZipFile(tmp_path / "sound") as old, zipfile.ZipFile(tmp_path / "bad", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'"tag": null', b'"tag": ["NN"]'))
    with pytest.raises(lx.LexloomError, match="damaged"):
        lx.load(tmp_path / "bad").transform("red hen")


def test_an_edge_past_64_bits(tmp_path):
    file_format.write(Edge(2**70), tmp_path / "bad")
    with pytest.raises(lx.LexloomError, match="an edge is too long"):
        lx.load(tmp_path / "bad")
