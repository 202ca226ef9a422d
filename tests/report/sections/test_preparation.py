from lexloom.report.sections.preparation import preparation


def test_each_step_says_what_it_removed(study):
    table = preparation(study(["The fox, the hen and owls."])).values["table"]
    assert table.column("Removed") == ["", "2 (25.0%)", "", "3 (50.0%)"]
    assert table.column("Most removed")[-1] == "the and"
