import pytest


@pytest.fixture(autouse=True)
def reviews(folder):
    rows = [
        "007,2024-01-05,The <b>food</b> was great. The service was sick.",
        "008,2024-02-01,The food was awful.",
        "009,2024-02-03,",
    ]
    (folder / "reviews.csv").write_text("\n".join(["id,day,review", *rows]) + "\n")


@pytest.mark.parametrize("flags", [[], ["--clean", "html"], ["--batch-bytes", 40]])
def test_the_rows_come_back_with_two_more_columns(run, flags):
    outcome = run("sentiment", "reviews.csv", "--text", "review", "--word", "sick=1", *flags)
    assert list(outcome.rows[0]) == ["id", "day", "review", "sentiment", "sentiment_score"]
    assert outcome.column("sentiment") == ["positive", "negative", "neutral"]
    assert outcome.column("id")[0] == "007"
    assert "<b>" in outcome.column("review")[0]


def test_sentences(run):
    assert run("sentiment", "reviews.csv", "--sentences").column("sentiment") == [
        "positive",
        "negative",
        "negative",
    ]


def test_aspects(run):
    first = run("aspects", "reviews.csv", "--clean", "html").rows[0]
    assert (first["aspect"], first["negative_quotes"]) == ("food", "The food was awful.")
    flags = ["--aspect", "meal=foo*,soup", "--label", "day", "--period", "month"]
    assert run("aspects", "reviews.csv", *flags).column("day") == ["2024-01", "2024-02"]


def test_keyphrases(run):
    assert set(run("keyphrases", "note.txt").column("phrase")) == {"red fox", "red hen"}
    assert set(run("keyphrases", "pets.csv", "--label", "kind").column("document")) == {
        "cat",
        "dog",
    }


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("sentiment --word sick", "sick=1"),
        ("sentiment --word sick=5", "-1 to 1"),
        ("sentiment --language de", "German"),
        ("aspects --period month", "--label"),
        ("aspects --period month --label id", "--period needs dates"),
    ],
)
def test_mistakes(run, flags, message):
    outcome = run(*flags.split(), "reviews.csv")
    assert outcome.status
    assert message in outcome.err
