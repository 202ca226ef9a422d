import pytest

import lexloom as lx
from lexloom.report.sections.topics import topics
from lexloom.report.views import Term


def test_a_card_names_the_group_and_a_document_of_its_topic(study):
    corpus = lx.sample()
    cards = topics(study(corpus, label="subject")).values["cards"]
    (baking,) = [card for card in cards if Term("dough") in card["terms"]]
    assert list(baking["leader"]) == ["baking"]
    assert corpus.meta["subject"][baking["source"]] == "baking"
    assert corpus[baking["source"]].split()[:5] == baking["opening"].split()[:5]
    assert sum(card["share"] for card in cards) == pytest.approx(1)


def test_a_topic_peaks_in_the_year_of_its_documents(study):
    subjects = lx.sample().meta["subject"]
    year = (2000 + subjects.factorize()[0] % 2).astype(int)
    year[(subjects == "baking").to_numpy()] = 2005
    cards = topics(study(lx.sample(), year=year)).values["cards"]
    assert [card["line"].peak_at for card in cards if Term("dough") in card["terms"]] == ["2005"]


def test_a_few_documents_have_no_topics(study):
    assert topics(study(lx.sample().to_list()[:19])) is None
