from lexloom.report.sections.frequent import frequent_terms
from lexloom.report.views import Term


def test_phrases_cross_no_stop_word_or_sentence_end(study):
    values = frequent_terms(study(["Cats and dogs. Dry food, dry food."])).values
    assert values["phrases"].column("Phrase") == [Term("dry food")]
    assert values["words"].rows[0] == (Term("dry"), 2)
