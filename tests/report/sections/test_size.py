from lexloom.report.sections.size import corpus_size


def test_words_include_stop_words_and_terms_do_not(study):
    values = corpus_size(study(["The red fox.", "A red hen sat!", None])).values
    wanted = {"documents": 3, "words": 7, "counted_words": 5, "terms": 4, "median": 3, "empty": 1}
    assert wanted.items() <= values.items()
