from lexloom.report.sections.duplicates import near_duplicates


def test_sets_of_copies(study):
    assert near_duplicates(study(["red fox", "owl"])) is None
    values = near_duplicates(study(["owl", "Red fox.", "", "", "red fox"])).values
    assert values["table"].rows == [("Red fox.", 2, "#1, #4")]
