from lexloom.report.sections.aspects import aspects


def test_praise_and_blame_with_the_source_of_each_quote(reviews):
    section = aspects(reviews)
    assert [(it.label, it.parts[0].title) for it in section.findings] == [
        ("Praised", "breakfast"),
        ("Blamed", "pool"),
    ]
    pool, bed = section.tables[1].rows
    assert (pool[1:3], bed[1:3]) == ((60, 0), (40, 0))
    assert bed[0].quotes == (("Blamed · #0 · south · 2018", "The ", "bed", " was terrible."),)
