import lexloom as lx
from lexloom.report import subjects


def test_short_documents_are_the_passages(study):
    found = study(["red fox", "hen"])
    assert found.subjects.counts is found.counts
    assert (found.passages.noun, found.passages.owners.tolist(), found.passages.note) == (
        "text",
        [0, 1],
        "",
    )


def test_long_documents_are_cut_and_the_code_gives_the_same_sample(study):
    found = study(["Fox " * 1200, "Hen " * 1500], names=["z", "a"])
    some = found.passages.sample(6)
    assert some.note == "This comes from a random 6 of the 9 passages of 300 words."
    assert [text[:3] for text in some.corpus] == [("Fox", "Hen")[owner] for owner in some.owners]
    assert eval(some.code, {"corpus": found.corpus}).names == some.corpus.names


def test_a_sample_without_terms_gives_way_to_the_whole_corpus(study, monkeypatch):
    monkeypatch.setattr(subjects, "MOST_PASSAGES", 2)
    drawn = lx.Corpus(["a"] * 5).sample(2).names
    found = study(["" if row in drawn else "fox" for row in range(5)])
    assert found.subjects.counts is found.counts
