import pytest

import lexloom as lx

GERMAN = [
    f"Das Essen war nicht gut, und wir mussten {n} Minuten auf den Kellner warten."
    for n in range(8)
]


@pytest.fixture(autouse=True)
def _files(folder):
    lx.Corpus(GERMAN, meta={"stars": [1, 2] * 4}).export("de.csv")
    lx.Corpus([*GERMAN, *lx.sample().head(23), "👍"]).export("mix.csv")


@pytest.mark.parametrize("more", [[], ["--batch-bytes", "200"]])
def test_the_language_is_detected_used_and_named(run, more):
    outcome = run("freq", "de.csv", "--drop-stopwords", *more)
    assert "Took the texts for German (de)" in outcome.err
    assert "und" not in outcome.column("term")
    said = run("freq", "de.csv", "--drop-stopwords", "--language", "en", *more)
    assert "und" in said.column("term")
    assert "German" not in said.err


def test_a_mix_is_told_and_the_way_to_keep_one_works(run):
    assert "English 74%, German 26%" in (note := run("freq", "mix.csv").err)
    assert "lexloom languages PATH --keep en -o en.csv" in note
    assert (
        run("languages", "mix.csv", "--keep", "German", "--batch-bytes", "500").column("text")
        == GERMAN
    )
    assert run("languages", "mix.csv", "--summary").column("documents") == ["23", "8", "1"]
    run("languages", "mix.csv", "-o", "told.csv")
    for more in ([], ["--batch-bytes", "500"]):
        kept = run("freq", "told.csv", "--where", "language == 'de'", *more)
        assert ("German (de)" in kept.err, "several" in kept.err) == (True, False)


def test_a_saved_model_keeps_its_own(run):
    run("train", "de.csv", "--label", "stars", "-o", "m.lexloom")
    assert "English" not in run("predict", "m.lexloom", "mix.csv").err
    assert lx.load("m.lexloom")._blocks.start[-1].language == "de"


def test_a_report_is_led_by_subjects(run):
    outcome = run("analyze", "de.csv")
    assert "kellner" in outcome.out
    assert "nicht" not in outcome.out
    lx.Corpus(["这家酒店的服务很好，房间也很干净。", "酒店的早餐不好，服务太慢了。"] * 5).export(
        "zh.csv"
    )
    assert "Top words:  服务, 酒店" in run("analyze", "zh.csv").out
