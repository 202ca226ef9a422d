import pytest

import lexloom as lx


def test_each_group_is_listed_as_the_library_lists_it(run, shops):
    expected = lx.read(shops, "review").count().keyness("Shop", top=10)
    found = run("keyness", shops, "--label", "shop")
    assert found.column("term") == expected["term"].tolist()
    assert found.column("Shop") == expected["Shop"].tolist()
    assert list(map(float, found.column("g2"))) == pytest.approx(expected["g2"].tolist())


def test_a_target_gets_all_terms_with_the_underused_last(run, shops):
    rows = run("keyness", shops, "--label", "Shop", "--target", "south").rows
    assert rows[0]["term"] == "coffee"
    assert float(rows[-1]["g2"]) < 0


def test_a_target_of_two_columns_and_a_period(run, shops):
    flags = ["--label", "shop,day", "--period", "month", "--target", "north, 2024-01", "-k", 4]
    assert set(run("keyness", shops, *flags).column("term")) == {"from", "late", "parcel", "paris"}


def test_without_a_label_the_columns_are_named(run, shops):
    outcome = run("keyness", shops)
    assert outcome.status == 2
    assert "Shop, Day, Unit Price" in outcome.err
