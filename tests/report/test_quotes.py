from lexloom.report.quotes import quotes
from lexloom.report.views import Term


def test_a_term_is_quoted_as_typed_from_its_own_group_or_document(study):
    found = study(["A red\nFox, asleep.", "One fox."], label="kind", kind=["a", "b"])
    terms = [Term("red fox"), Term("fox", group="b"), Term("fox", document=0), Term("fox")]
    phrase, in_group, in_document, anywhere = quotes(found, terms)
    assert phrase == ("", 1, [["#0", "A ", "red Fox", ", asleep."]])
    assert in_group == ("b", 1, [["#1", "One ", "fox", "."]])
    assert in_document[2] == [["#0", "A red ", "Fox", ", asleep."]]
    assert anywhere[1] == 2
