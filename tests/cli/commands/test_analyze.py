import pytest


def test_the_sample_needs_no_arguments_and_can_be_run_again(run, folder):
    assert run("analyze").status == 0
    outcome = run("analyze")
    assert "72 documents" in outcome.out
    assert "6 groups by subject" in outcome.out
    assert "sourdough-starter" in (folder / "report.html").read_text(encoding="utf-8")


def test_the_summary(run):
    assert run("analyze", "note.txt", "-o", "r.html").out.splitlines() == [
        "note.txt: 1 document, 7 words",
        "Top words:  red, fox, hen",
        "Top pairs:  red fox, red hen",
        "Report:     r.html",
    ]


def test_the_users_own_report_html_is_replaced_only_when_named(run, folder):
    (folder / "report.html").write_text("my thesis")
    assert run("analyze", "note.txt").status == 1
    assert (folder / "report.html").read_text() == "my thesis"
    assert run("analyze", "note.txt", "-o", "report.html").status == 0


def test_the_report_must_be_named_as_a_page(run):
    assert run("analyze", "note.txt", "-o", "pets.csv").status == 2


@pytest.mark.parametrize(
    ("text", "words"), [("", "empty"), ("?!", "--keep-punctuation"), ("the of", "--keep-stopwords")]
)
def test_nothing_to_count_is_one_message(run, folder, text, words):
    (folder / "note.txt").write_text(text)
    outcome = run("analyze", "note.txt")
    assert outcome.status == 1
    assert outcome.err.count("Error:") == 1
    assert words in outcome.err
    assert not (folder / "report.html").exists()


def test_a_language_with_no_stop_list_still_gets_a_report(run, folder):
    (folder / "note.txt").write_text("Bu çay çok güzel.", encoding="utf-8")
    outcome = run("analyze", "note.txt", "--language", "tr")
    assert outcome.status == 0
    assert "çay" in outcome.out


def test_real_addresses(run, data):
    outcome = run("analyze", data / "inaugural")
    assert "inaugural: 59 documents" in outcome.out
    assert "united states" in outcome.out
