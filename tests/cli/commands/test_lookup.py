import pytest


@pytest.fixture
def lookup(run, shops, folder):
    (folder / "own.csv").write_text("category,word\npost,parcel*\nfood,bread\nfood,good coffee\n")
    return lambda *flags, **options: run("lookup", shops, "-d", "own.csv", *flags, **options)


def test_each_document_has_its_words_and_counts(lookup):
    assert lookup().out.split() == [
        '"document","words","post","food"',
        *("0,8,2,0", "1,6,1,0", "2,5,0,2", "3,4,0,1", "4,3,0,1"),
    ]


def test_shares_of_groups(lookup):
    rows = lookup("--label", "shop,day", "--period", "month", "--share").rows
    assert [(it["Shop"], it["Day"], it["documents"], float(it["food"])) for it in rows] == [
        ("north", "2024-01", "2", 0),
        ("south", "2024-01", "1", 2 / 5),
        ("south", "2024-02", "2", pytest.approx(2 / 7)),
    ]


@pytest.mark.parametrize(
    "flags",
    [[], ["--rows"], ["--long"], ["--label", "shop,day", "--period", "month", "--share", "--long"]],
)
def test_streaming_changes_nothing(lookup, flags):
    assert lookup(*flags, "--batch-bytes", 60).rows == lookup(*flags).rows != []


def test_files_and_flags_add_up_and_names_may_clash(lookup, folder):
    (folder / "words.txt").write_text("paris\nlondon\n")
    rows = lookup("-d", "words.txt", "--category", "post=late", "--label", "shop").rows
    assert [(it["_words"], it["words"], it["post"]) for it in rows] == [
        ("14", "2", "6"),
        ("12", "1", "0"),
    ]


def test_rows_come_back_uncleaned(lookup):
    row = lookup("--rows", "--clean", "punctuation").rows[0]
    assert list(row) == ["Shop", "Day", "Unit Price", "review", "words", "post", "food"]
    assert (row["review"], row["post"]) == ("Late parcel from Paris. A late parcel again.", "2")


def test_a_terminal_gets_many_categories_as_rows(lookup):
    many = [flag for number in range(9) for flag in ("--category", f"c{number}=x")]
    shown = lookup(*many, terminal=True).out
    assert "category" in shown
    assert "c8" not in shown


def test_the_dictionary_is_never_replaced(lookup, folder):
    before = (folder / "own.csv").read_text()
    assert "is an input file" in lookup("-o", "own.csv").err
    assert (folder / "own.csv").read_text() == before


def test_a_dictionary_is_needed(run, shops):
    assert "--dictionary" in run("lookup", shops).err
    assert "no dictionary file gone.dic" in run("lookup", shops, "-d", "gone.dic").err
