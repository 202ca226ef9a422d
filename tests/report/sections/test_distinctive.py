import lexloom as lx
from lexloom.report.sections import distinctive
from lexloom.report.tables import Term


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
