import numpy as np

import lexloom as lx
from lexloom.report.sections.distinctive import document_terms, group_terms
from lexloom.report.views import Term


def test_each_row_has_its_own_documents_terms_group_and_opening(study):
    texts = ["red red red fox", "red hen\n\n" + "hen " * 100]
    hen, fox = (
        document_terms(study(texts, names=[1, 0], label="kind", kind=["z", "a"])).tables[0].rows
    )
    assert fox == ("#1", "z", 4, [Term("fox", "fox", document=0)], texts[0])
    assert hen[:4] == ("#0", "a", 102, [Term("hen", "hen", document=1)])


def test_the_samples_groups(study):
    (table,) = group_terms(study(lx.sample(), label="subject", steps={"stem": True})).tables
    terms = {row[0]: row[-1] for row in table.rows}
    assert Term("telescop", "telescope", "stargazing") in terms["stargazing"]
    assert table.column("Documents") == [12] * 6


def test_random_groups_have_no_key_terms(study):
    section = group_terms(
        study(lx.sample(), label="kind", kind=np.random.default_rng(0).integers(0, 3, 72))
    )
    assert section.tables[0].column("Key terms") == [[], [], []]
    assert "no key terms" in section.note


def test_every_intent_of_a_bank_has_its_terms(study, data):
    (table,) = group_terms(
        study(lx.read(data / "banking77" / "test.parquet", text="text"), label="label")
    ).tables
    terms = {row[0]: [term.title for term in row[-1]] for row in table.rows}
    assert len(terms) == 77
    assert terms["contactless_not_working"][0] == "contactless"


def test_key_terms_are_shared_and_a_group_of_one_document_is_named(study):
    texts = ["slow " + "salsa " * 90, *["slow staff"] * 20, "good food " * 50, ""]
    section = group_terms(study(texts, label="kind", kind=["bad"] * 21 + ["fine"] * 2))
    assert {term.title for term in section.tables[0].rows[0][-1]} == {"slow", "staff"}
    assert "only that document’s: fine." in section.note
