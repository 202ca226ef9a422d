import lexloom as lx
from lexloom.report.sections import distinctive


def test_each_row_has_its_own_documents_terms_group_and_opening(study):
    texts = ["red red red fox", "red hen\n\n" + "hen " * 100]
    found = study(texts, names=[1, 0], label="kind", kind=["z", "a"])
    hen, fox = distinctive.document_terms(found).values["rows"]
    assert (fox["name"], fox["group"], fox["terms"][0], fox["opening"]) == (1, "z", "fox", texts[0])
    assert (hen["name"], hen["group"], hen["terms"][0]) == (0, "a", "hen")
    assert hen["opening"].startswith("red hen hen")
    assert hen["opening"].endswith("…")


def test_the_samples_groups(study):
    rows = distinctive.group_terms(study(lx.sample(), label="subject")).values["rows"]
    terms = {row["name"]: row["terms"] for row in rows}
    assert "dough" in terms["baking"]
    assert "telescope" in terms["stargazing"]
    assert [row["documents"] for row in rows] == [12] * 6
