import pandas as pd
import pytest

import lexloom as lx


def test_names_and_lookup(shop):
    assert (len(shop), shop.names, shop["d"]) == (4, list("abcd"), "Café was shut")
    assert lx.Corpus(["x", "y"]).names == [0, 1]
    with pytest.raises(KeyError, match="No document is named 'e'"):
        shop["e"]


def test_nothing_that_is_handed_out_or_in_changes_the_corpus():
    meta = pd.DataFrame({"stars": [1]})
    corpus = lx.Corpus(["a"], meta=meta)
    for table in (meta, corpus.meta, corpus.to_pandas()):
        table.loc[0, "stars"] = 9
        table.index.name = "changed"
    assert (corpus.meta["stars"].tolist(), corpus.meta.index.name) == ([1], None)
    with pytest.raises(TypeError, match="read-only"):
        corpus.names.append("b")
    with pytest.raises(AttributeError, match="cannot be changed"):
        corpus.names = ["b"]


def test_filter_keeps_names_and_metadata_at_every_stage(shop):
    mask = shop.meta["stars"] == 1
    for whole in (shop, shop.tokenize(), shop.count(), shop.count().tfidf()):
        part = whole.filter(mask)
        assert (part.names, part.meta["town"].tolist()) == (["a", "d"], ["x", "y"])
        assert len(whole.filter([False] * 4)) == 0
    assert shop.tokenize().filter(mask).count().terms == shop.filter(mask).tokenize().count().terms


@pytest.mark.parametrize("mask", [[0, 1, 0, 1], "stars", [True], True, lambda row: True])
def test_a_mask_is_one_boolean_a_document(shop, mask):
    with pytest.raises(lx.LexloomError, match="mask"):
        shop.filter(mask)


def test_with_meta_matches_by_position(shop):
    meta = shop.with_meta(rank=pd.Series([1, 2, 3, 4], index=list("dcba")), kind="abcd").meta
    assert (meta["rank"].tolist(), meta["kind"].tolist()) == ([1, 2, 3, 4], ["abcd"] * 4)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"names": ["x", "x"]}, "repeat: x"),
        ({"names": ["x"]}, "names has 1 values"),
        ({"names": "xy"}, "names has 1 values"),
        ({"names": ["x", None]}, "Document 1 has no name"),
        ({"meta": {"n": [1, 2, 3]}}, '"n" has 3 values'),
        ({"language": "Englisch"}, "not a language"),
    ],
)
def test_bad_descriptions(options, message):
    with pytest.raises(ValueError, match=message):
        lx.Corpus(["a", "b"], **options)


def test_concat(shop):
    both = lx.concat([shop, lx.Corpus(["new"], names=["e"], meta={"id": [2**60 + 1]})])
    assert (both.names, both["e"], both.meta.loc["e", "id"]) == (list("abcde"), "new", 2**60 + 1)
    assert lx.concat([shop, shop]).names[::4] == ["1/a", "2/a"]
    with pytest.raises(ValueError, match="different languages"):
        lx.concat([shop, lx.Corpus("x", language="de")])
    with pytest.raises(TypeError, match="list of corpora"):
        lx.concat(shop)


@pytest.mark.parametrize("suffix", ["csv", "parquet", "jsonl"])
def test_export_reads_back(shop, tmp_path, suffix):
    path = tmp_path / f"shop.{suffix}"
    shop.export(path)
    again = lx.read(path, text="text")
    assert again.to_list() == shop.to_list()
    assert again.meta.to_dict("list") == {"name": shop.names, **shop.meta.to_dict("list")}
    for write in (again.export, again.save, again.count().save):
        with pytest.raises(ValueError, match="is an input file"):
            write(path)


def test_summaries_show_users_text_as_text():
    corpus = lx.Corpus(["<b>x</b> \x1b[31m"], names=["<i>\x1b"])
    for result in (corpus, corpus.tokenize("unicode"), corpus.tokenize(pattern=r"<b>|\S+").count()):
        assert "1 document" in repr(result)
        assert "\x1b" not in repr(result)
        assert "<b>" not in result._repr_html_()
        assert "<i>" not in result._repr_html_()
        assert "0 documents" in repr(result.filter([False]))


def test_a_path_in_place_of_texts_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes").mkdir()
    (tmp_path / "a.csv").touch()
    for make, path in ((lx.Corpus, "a.csv"), (lx.Index, "notes")):
        with pytest.warns(lx.LexloomWarning, match=r"also a path.*lx\.read"):
            assert len(make(path)) == 1
    for texts in (["notes"], ".", "b.csv", "a\0", "a\ud800", "茶" * 200):
        assert len(lx.Corpus(texts)) == 1
    assert lx.Index(["notes"]).search("notes").document.tolist() == [0]
