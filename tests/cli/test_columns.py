"""Flags that name columns: in any case, several at once, and by period."""

import pytest


@pytest.mark.parametrize("more", [[], ["--batch-bytes", 60]])
@pytest.mark.parametrize("command", ["freq", "entities"])
def test_groups_of_two_columns_and_a_period(run, shops, command, more):
    flags = ["--label", " SHOP", "--label", "day", "--period", "month", "-k", 1, *more]
    rows = run(command, shops, *flags).rows
    assert [tuple(row.values())[:2] for row in rows[:: len(rows) - 1]] == [
        ("north", "2024-01"),
        ("south", "2024-02"),
    ]
    assert (*list(rows[0])[:2], rows[0]["documents"]) == ("Shop", "Day", "2")


def test_keyphrases_of_periods(run, shops):
    found = run("keyphrases", shops, "--label", "day", "--period", "month", "-k", 1)
    assert found.column("document") == ["2024-01", "2024-02"]


@pytest.mark.parametrize("command", ["freq", "entities", "keyphrases", "keyness", "collocations"])
def test_a_period_needs_a_label(run, shops, command):
    assert "column of dates with --label" in run(command, shops, "--period", "month").err


def test_rows_get_each_label(run, shops):
    row = run("kwic", shops, "bread", "--label", "shop, unit  price").rows[0]
    assert list(row.items())[:3] == [("document", "2"), ("Shop", "south"), ("Unit Price", "3")]


def test_topics_name_both_columns_and_add_none_to_the_rows(run, shops):
    flags = ["--nmf", "-k", 2, "--label", "shop,day", "--period", "month"]
    assert "Shop=south, Day=2024-02" in run("topics", shops, *flags).rows[0]
    assert "shop,day" not in run("topics", shops, *flags, "--rows").rows[0]


@pytest.mark.parametrize("more", [[], ["--batch-bytes", 60]])
def test_where_finds_columns_in_any_case(run, shops, more):
    where = ["--where", "SHOP=north", "--where", "shop=south", "--where", "1 < `unit price` < 4"]
    assert set(run("tokenize", shops, *where, *more).column("document")) == {"1", "2"}


def test_an_exact_name_wins_and_a_doubtful_one_is_refused(run, folder):
    (folder / "two.csv").write_text('kind,Kind,"a, b",text\nx,y,z,one word\n')
    assert list(run("freq", "two.csv", "--label", "Kind,A, B").rows[0])[:2] == ["Kind", "a, b"]
    assert 'columns "kind", "Kind"' in run("freq", "two.csv", "--label", "KIND").err


@pytest.mark.parametrize("held_out", [["--group", " WRITER", "--folds", 2], ["--time", "day"]])
def test_training_and_predicting_find_columns_in_any_case(run, folder, held_out):
    kinds = ["1,0,glad and happy", "0,1,mad and angry", "1,1,happy yet angry"]
    rows = [f"w{at % 4},2024-01-{at + 1:02},{kinds[at % 3]} n{at}" for at in range(30)]
    (folder / "moods.csv").write_text("\n".join(["Writer,Day,Joy,Anger,text", *rows]))
    flags = ["moods.csv", "--label", "joy", "--label", "ANGER"]
    trained = run("train", *flags, "--no-vectors", "--model", "nb", *held_out, "-o", "m.lexloom")
    assert trained.status == 0, trained.err
    assert run("predict", "m.lexloom", *flags).column("prediction")[:2] == ["Joy", "Anger"]
    assert run("predict", "m.lexloom", *flags, "--batch-bytes", 99).status == 2
