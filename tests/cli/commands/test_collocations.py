def test_pairs_of_stop_words_are_left_out_unless_asked_for(run, shops):
    assert set(run("collocations", shops).column("term")) == {"good coffee", "late parcel"}
    assert "from paris" in run("collocations", shops, "--keep-stopwords").column("term")


def test_each_group_is_scored_by_itself(run, shops):
    rows = run("collocations", shops, "--label", "shop", "--by", "pmi").rows
    assert [(row["Shop"], row["term"], row["count"]) for row in rows] == [
        ("north", "late parcel", "3"),
        ("south", "good coffee", "3"),
    ]
    assert rows[1]["pmi"] == run("collocations", shops, "--where", "shop=south").rows[0]["pmi"]


def test_no_pairs_is_said_and_ngrams_are_refused(run, shops):
    outcome = run("collocations", shops, "--min-count", 9, "--label", "shop")
    assert (outcome.rows, "9 times" in outcome.err) == ([], True)
    assert run("collocations", shops, "--ngrams", 2).status == 2
