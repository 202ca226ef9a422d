import conllu
import pandas as pd
import pytest

import lexloom as lx


def read(tokens, path):
    tokens.export(path)
    return conllu.parse(path.read_text("utf-8"))


def test_a_public_reader_gets_words_trees_and_texts(tmp_path):
    corpus = lx.Corpus(["The dogs didn't\nbark. Why?", "", "Ann left."], names=["a b", "c", "d\ne"])
    first, second, third = read(corpus.tokenize().words().lower(), tmp_path / "out.conllu")
    assert first.metadata == {
        "newdoc id": "a b",
        "sent_id": "a_b-0",
        "text": "The dogs didn't bark.",
    }
    assert (second.metadata["sent_id"], third.metadata["newdoc id"]) == ("a_b-1", "d e")
    assert [word["lemma"] for word in first] == ["the", "dog", "do", "not", "bark", "."]
    assert [word["upos"] for word in first] == ["DET", "NOUN", "AUX", "PART", "VERB", "PUNCT"]
    assert [word["id"] for word in first if word["misc"] == {"SpaceAfter": "No"}] == [3, 5]
    assert first.to_tree().token["form"] == "bark"


def test_ready_tokens_cannot_break_the_columns(tmp_path):
    tokens = lx.Tokens.from_lists([["# a", "b\tc", "", "d  \n e"], []])
    (sentence,) = read(tokens, tmp_path / "out.conllu")
    assert [word["form"] for word in sentence] == ["# a", "b c", "_", "d e"]


def test_another_suffix_gives_the_table(tmp_path):
    tokens = lx.Corpus("Dogs bark.").tokenize().parse()
    tokens.export(tmp_path / "out.parquet")
    assert pd.read_parquet(tmp_path / "out.parquet").equals(tokens.to_pandas())


def test_an_input_is_not_replaced(tmp_path):
    (path := tmp_path / "in.conllu").write_text("Dogs bark.")
    with pytest.raises(lx.LexloomError, match="input"):
        lx.read(path, format="txt").tokenize().export(path)
    assert path.read_text() == "Dogs bark."
