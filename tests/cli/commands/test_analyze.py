import html
import re

import pytest
from python_calamine import load_workbook

import lexloom as lx


def run_script(page):
    script = re.search("<pre.*?<code>(.*)</code></pre>", page, re.DOTALL)[1]
    exec(html.unescape(script), found := {})
    return found


def test_the_sample_needs_no_arguments_and_can_be_run_again(run, folder):
    assert run("analyze").status == 0
    outcome = run("analyze")
    assert "72 documents" in outcome.out
    assert "6 groups by subject" in outcome.out
    assert "sourdough-starter" in (folder / "report.html").read_text(encoding="utf-8")


def test_the_summary(run):
    assert run("analyze", "note.txt", "-o", "r.html").out.splitlines() == [
        "note.txt: 1 document, 7 words",
        "  Most used: red, fox, hen",
        "Top words:  red, fox, hen",
        "Phrases:    (none)",
        "Report:     r.html",
    ]


def test_the_users_own_report_html_is_replaced_only_when_named(run, folder):
    (folder / "report.html").write_text("my thesis")
    assert run("analyze", "note.txt").status == 1
    assert (folder / "report.html").read_text() == "my thesis"
    assert run("analyze", "note.txt", "-o", "report.html").status == 0


def test_the_report_must_be_named_as_a_page_or_a_workbook(run):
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


def test_markup_is_removed_unless_it_is_wanted(run, folder):
    (folder / "note.txt").write_text(
        "Licence.\n*** START OF THE PROJECT GUTENBERG EBOOK FOX ***\n<em>fox</em> &amp; hen\n"
    )
    assert "Top words:  fox, hen\n" in run("analyze", "note.txt").out
    assert "--keep-markup" in (folder / "report.html").read_text("utf-8")
    assert "em, " in run("analyze", "note.txt", "--keep-markup").out


@pytest.mark.parametrize("flags", [[], ["--no-stem", "--ngrams", "1-2", "--drop", "not,no"]])
def test_the_python_at_the_end_gives_the_reports_figures(run, folder, data, monkeypatch, flags):
    pattern = r"(?P<year>\d+)-(?P<who>\w+)"
    run("analyze", data / "inaugural", "--name-pattern", pattern, "--label", "who", *flags)
    page = (folder / "report.html").read_text("utf-8")
    assert str(data) not in page
    monkeypatch.chdir(data)
    with pytest.warns(UserWarning, match="Passed over|Not UTF-8|is one document"):
        found = run_script(page)
    for count in found["top_words"]["count"]:
        assert f'data-value="{count}"' in page
    shares = re.findall(r"</button> <span>(\d+)%", page)
    assert shares == [f"{100 * share:.0f}" for share in sorted(found["theme_shares"], reverse=True)]
    for rate in found["trends"].max():
        assert f'data-value="{round(rate, 4)}"' in page
    groups = re.search('id="groups".*?</section>', page, re.DOTALL)[0]
    assert len(found["key_terms"]) == groups.count("data-link") > 0
    assert len(found["spots"]) == page.count("data-theme=")


@pytest.mark.parametrize(("label", "size"), [("SUBJECT", 6), ("subject, Shop", 12)])
def test_the_python_has_the_groups_however_label_spells_them(run, folder, label, size):
    twice = lx.concat([lx.sample(), lx.sample()])
    twice.with_meta(shop=["north", None] * 72).export(folder / "a.csv")
    assert f"{size} groups by subject" in run("analyze", "a.csv", "--label", label).out
    page = (folder / "report.html").read_text("utf-8")
    found = run_script(page)
    groups = re.search('id="groups".*?</section>', page, re.DOTALL)[0]
    assert len(found["key_terms"]) == groups.count("data-link") > 0
    assert len(found["similar_groups"]) == size
    assert all(html.escape(name) in groups for name in found["similar_groups"].index)


def test_mail_headers_and_bursts_are_removed_unless_they_are_wanted(run, folder):
    (folder / "mail").mkdir()
    for number, body in enumerate(["fox"] * 59 + ["ax " * 100]):
        (folder / "mail" / f"{number}.txt").write_text(
            f"From: a@example.org\nSubject: Tea\n\n{body}"
        )
    assert "Top words:  fox\n" in run("analyze", "mail").out
    assert "Top words:  ax, " in run("analyze", "mail", "--keep-markup").out


def test_the_python_reads_the_same_documents(run, folder):
    (folder / "lines.txt").write_text("red fox\nred hen\n")
    run("analyze", "lines.txt", "--unit", "line")
    assert "unit='line')" in html.unescape((folder / "report.html").read_text("utf-8"))


def test_the_column_of_dates_and_the_period_can_be_chosen(run, folder):
    rows = "born,day,text\n1950,2020-01-05,red fox\n1953,2020-03-09,red hen\n"
    (folder / "a.csv").write_text(rows)
    assert "2020-01-05 to 2020-03-09" in run("analyze", "a.csv", "--period", "month").out
    assert "By month" in (folder / "report.html").read_text("utf-8")
    assert "1950 to 1953" in run("analyze", "a.csv", "--date", "born").out
    assert "--period needs dates" in run("analyze", "note.txt", "--period", "day").err


def test_a_workbook_has_the_rows_as_they_were_typed(run, folder):
    (folder / "a.csv").write_text("id,text\n007,I <b>love</b> this fox!\n008,An awful hen.\n")
    assert run("analyze", "a.csv", "--text", "text", "--label", "ID", "-o", "r.xlsx").status == 0
    rows = (
        load_workbook(folder / "r.xlsx")
        .get_sheet_by_name("Your rows", load_merged_cells=False)
        .to_python()
    )
    assert [row[:3] for row in rows[1:]] == [
        ["007", "I <b>love</b> this fox!", "positive"],
        ["008", "An awful hen.", "negative"],
    ]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ([], "years, paris"),
        (["--no-stem"], "years, paris, year"),
        (["--keep-case"], "years, Paris, year"),
        (["--lemmatize"], "year, paris"),
    ],
)
def test_forms_count_as_one_unless_a_flag_says_otherwise(run, folder, flags, words):
    (folder / "note.txt").write_text("Not years, not a year, but years in Paris.")
    assert f"Top words:  {words}\n" in run("analyze", "note.txt", *flags).out
