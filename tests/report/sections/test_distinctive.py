import lexloom as lx
from lexloom.report.page import render
from lexloom.report.sections import distinctive
from lexloom.report.views import Term


def test_each_row_has_its_own_documents_terms_group_and_opening(study):
    texts = ["red red red fox", "red hen\n\n" + "hen " * 100]
    found = study(texts, names=[1, 0], label="kind", kind=["z", "a"])
    hen, fox = distinctive.document_terms(found).values["table"].rows
    assert fox == ("#1", "z", 4, [Term("fox", document=0)], texts[0])
    assert hen[:4] == ("#0", "a", 102, [Term("hen", document=1)])


def test_the_samples_groups(study):
    table = distinctive.group_terms(study(lx.sample(), label="subject")).values["table"]
    terms = {row[0]: row[-1] for row in table.rows}
    assert Term("dough", "baking") in terms["baking"]
    assert Term("telescope", "stargazing") in terms["stargazing"]
    assert table.column("Documents") == [12] * 6


def test_key_terms_are_shared_and_a_group_of_one_document_is_named(study):
    texts = ["slow " + "salsa " * 10, "slow staff", "good food", ""]
    found = study(texts, label="kind", kind=["bad", "bad", "<fine>", "<fine>"])
    terms = distinctive.group_terms(found).values["table"].column("Key terms")
    assert terms[1] == [Term("slow", "bad")]
    assert "only that document’s: &lt;fine&gt;." in render(found)
