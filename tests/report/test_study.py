from lexloom.report.study import MOST_GROUPS, NO_LABEL


def test_groups_keep_the_labels_order_and_missing_labels_count(study):
    found = study(["a", "b", "c", "d"], label="year", year=[10, None, 9, 10])
    assert list(found.groups.categories) == ["9", "10", NO_LABEL]
    assert found.groups.tolist() == ["10", NO_LABEL, "9", "10"]


def test_folders_group_only_where_they_gather_documents(study):
    texts = ["fox", "hen", "owl"]
    assert study(texts, folder=["x", "x", "y"]).label == "folder"
    assert study(texts, folder=["x", "x", "x"]).label is None
    assert study(texts, folder=["x", "y", "z"]).label is None


def test_a_selection_skips_empty_documents_and_runs_group_by_group(study):
    found = study(["fox", "", "hen", "the", "owl", "elk"], label="kind", kind=list("baaaba"))
    assert found.selection(9).tolist() == [2, 5, 0, 4]
    assert found.selection(2).tolist() == [2, 4]
    assert "2 of the 6 documents" in found.describe_selection(2)
    assert "left out: 2" in found.describe_selection(4)


def test_only_the_largest_groups_are_compared(study):
    kinds = [f"k{number:03}" for number in range(600)] + ["k599"]
    found = study([f"fox {kind}" for kind in kinds], label="kind", kind=kinds)
    assert (len(found.group_sizes), found.group_sizes["k599"]) == (MOST_GROUPS, 2)
    assert found.describe_groups() == "Shown: the 500 largest of 600 groups."


def test_fillers_stay_where_there_is_nothing_else(study):
    assert study(["really great"]).about_subjects().kept[0] == ["really", "great"]
