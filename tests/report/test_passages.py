import numpy as np

from lexloom.report import passages


def test_short_documents_are_the_passages(study):
    found = study(["red fox", "hen"])
    assert found.passages.counts is found.counts
    assert (found.passages.noun, found.passages.owners.tolist()) == ("document", [0, 1])


def test_long_documents_are_cut_and_the_code_gives_the_same_sample(study, monkeypatch):
    monkeypatch.setattr(passages, "MOST_PASSAGES", 6)
    found = study(["Fox " * 1200, "Hen " * 1500], names=["z", "a"])
    cut, names = found.passages, {"np": np, "corpus": found.corpus}
    assert (cut.noun, cut.total, len(cut.counts)) == ("passage", 9, 6)
    assert [text[:3] for text in cut.corpus] == [("Fox", "Hen")[owner] for owner in cut.owners]
    exec(cut.code, names)
    assert names["passage_counts"].to_pandas().equals(cut.counts.to_pandas())


def test_a_sample_without_terms_gives_way_to_the_whole_corpus(study, monkeypatch):
    monkeypatch.setattr(passages, "MOST_PASSAGES", 2)
    found = study(["" if is_drawn else "fox" for is_drawn in passages.sample_mask(5, 2)[0]])
    assert found.passages.counts is found.counts
