from lexloom.report.sections.frequent import frequent_terms


def test_pairs_cross_no_stop_word_or_sentence_end(study):
    values = frequent_terms(study(["Cats and dogs. Dry food, dry food."])).values
    assert [(row["term"], row["count"]) for row in values["pairs"]] == [("dry food", 2)]
    assert values["words"][0]["term"] == "dry"
