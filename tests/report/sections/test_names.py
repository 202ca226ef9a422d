from lexloom.report.sections.names import names


def test_the_spellings_of_a_name_are_one_and_copies_are_quoted_once(study):
    texts = ["Angela Merkel flew to the U.S. last week."] * 3 + [
        "They live in the US now.",
        "It rains.",
    ]
    section = names(study(texts))
    assert str(section.findings[0]) == "U.S., Angela Merkel"
    ((country, documents, _),) = section.tables[1].rows
    assert (documents, [quote.match for quote in country.quotes]) == (4, ["U.S.", "US"])


def test_texts_without_names_say_so(study):
    assert "name few" in names(study(["It rains."] * 3)).reason
