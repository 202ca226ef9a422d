from lexloom.report.sections.duplicates import near_duplicates


def test_sets_of_copies(study):
    assert near_duplicates(study(["red fox", "owl"])) is None
    section = near_duplicates(study(["owl", "Red fox.", "", "", "red fox"]))
    assert section.tables[0].rows == [("Red fox.", 2, "#1, #4")]
