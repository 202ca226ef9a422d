from dataclasses import replace

import pytest

import lexloom as lx
from lexloom.objects import subjects
from lexloom.report.sections.themes import themes


def _row(table, word):
    (row,) = [row for row in table.rows if word in [term.title for term in row[2]]]
    return row


def test_a_theme_names_its_group_and_has_whole_documents_of_it(study):
    corpus = lx.sample()
    table = themes(study(corpus, label="subject", steps={"stem": True})).tables[0]
    examples, _, _, strongest, quote = _row(table, "dough")
    assert strongest.startswith("baking")
    assert all(corpus[it.source.split()[0]] == it.before for it in examples.quotes)
    assert quote in examples.quotes[0].before
    assert sum(table.column("Share")) == pytest.approx(1)


def test_the_method_is_that_of_the_corpus_unless_the_user_made_the_terms(study):
    found = study(lx.sample())
    assert found.subjects.themes.scores.equals(lx.sample().topics(6).scores)
    own = replace(found, has_own_terms=True)
    assert own.subjects.themes.scores.equals(found.counts.topics(6).scores)


def test_themes_need_no_pretrained_vectors(study, monkeypatch):
    def missing():
        raise subjects.MissingExtraError("no")

    monkeypatch.setattr(lx.Vectors, "pretrained", missing)
    assert _row(themes(study(lx.sample())).tables[0], "dough")


def test_a_theme_peaks_in_the_year_of_its_documents(study):
    subject = lx.sample().meta["subject"]
    year = (2000 + subject.factorize()[0] % 2).astype(int)
    year[(subject == "baking").to_numpy()] = 2005
    section = themes(study(lx.sample(), year=year))
    place = section.tables[0].rows.index(_row(section.tables[0], "dough"))
    assert section.values["lines"][place].peak_at == "2005"


def test_a_few_documents_have_no_themes(study):
    assert "need 20" in themes(study(lx.sample().to_list()[:19])).reason


def test_a_theme_that_never_leads_a_text_is_shown_too(study):
    leads = [
        "My invoice shows a double charge",
        "The parcel is stuck at customs",
        "The app crashes on my phone",
    ]
    texts = [f"{lead}. {lead} again. Please refund the money." for lead in leads] * 11
    (table,) = themes(study(texts)).tables
    assert sum(table.column("Share")) == pytest.approx(1)
    assert _row(table, "refund")[0].quotes[0].before in texts
