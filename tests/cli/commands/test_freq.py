def test_words_are_counted_in_lower_case(run):
    rows = run("freq", "note.txt").rows
    counts = {row["term"]: int(row["count"]) for row in rows}
    assert list(counts.items()) == [("red", 2), ("the", 2), ("and", 1), ("fox", 1), ("hen", 1)]


def test_top_terms_of_each_group(run):
    rows = run("freq", "pets.csv", "--label", "kind", "--drop-stopwords", "--top", "1").rows
    assert [(row["kind"], row["term"]) for row in rows] == [("cat", "cat"), ("dog", "dog")]
