import pytest

import lexloom as lx


def test_sample():
    corpus = lx.sample()
    assert len(set(corpus.names)) == len(corpus) >= 60
    assert corpus.meta["subject"].nunique() > 2


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".parquet", ".jsonl"])
def test_an_export_reads_back_and_is_then_protected(tmp_path, suffix):
    texts, path = ["- one", "=two", "", "'=four"], tmp_path / f"a{suffix}"
    lx.Corpus(texts).with_meta(n=[1, -2, 3, 4]).export(path)
    corpus = lx.read(path, text="text", language="tr")
    assert (corpus.to_list(), corpus.meta["n"].tolist()) == (texts, [1, -2, 3, 4])
    assert (corpus.files, corpus.language) == ((path,), "tr")
    with pytest.raises(lx.LexloomError, match="input file"):
        corpus.export(path)


def test_the_inaugural_addresses(data):
    with pytest.warns(lx.LexloomWarning) as caught:
        corpus = lx.read(data / "inaugural", name_pattern=r"(?P<year>\d+)-(?P<president>.+)")
    about, guess = (str(warning.message) for warning in caught)
    assert "SOURCE.txt" in about
    assert "2005-Bush.txt" in guess
    assert corpus.meta.iloc[0].tolist() == [1789, "Washington"]
    assert len(corpus) == 59
