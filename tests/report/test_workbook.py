import io
import zipfile

import pytest
from python_calamine import load_workbook

import lexloom as lx
from lexloom.report import subjects
from lexloom.report.contents import Contents
from lexloom.report.workbook import ROWS, write_report


def written(study):
    """Give each sheet's rows, and each part of the file as text."""
    write_report(Contents.of(study), file := io.BytesIO())
    book, archive = load_workbook(io.BytesIO(file.getvalue())), zipfile.ZipFile(file)
    sheets = {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }
    return sheets, {name: archive.read(name).decode() for name in archive.namelist()}


def test_it_has_the_findings_a_sheet_for_each_section_and_charts_of_their_cells(reviews):
    sheets, parts = written(reviews)
    contents, summary = Contents.of(reviews), {row[0]: row[1:] for row in sheets["Summary"]}
    for finding, section in contents.findings:
        assert summary[finding.label] == [f"{finding}.", section.heading]
    assert {it.heading for it in contents.sections} - set(sheets) == {"Map"}
    (bed,) = [row for row in sheets["Praise and blame"] if row[0] == "bed"]
    assert bed == ["bed", 40, 0, "terrible", "The bed was terrible."]
    (paris,) = [row for row in sheets["Names"] if row[0] == "Paris"]
    assert "We left Paris" in paris[3]
    rows = [row[0] for row in sheets["Sentiment by group"]]
    cells = f"'Sentiment by group'!$C${rows.index('north') + 1}:$C${rows.index('south') + 1}"
    assert any(cells in text for name, text in parts.items() if "charts/" in name)


@pytest.mark.parametrize("sampled", [5000, 60])
def test_every_row_has_its_theme_and_sentiment(study, monkeypatch, sampled):
    monkeypatch.setattr(subjects, "MOST_PASSAGES", sampled)
    corpus = lx.sample().with_meta(theme="mine")
    header, *rows = written(study(corpus))[0][ROWS]
    assert header == [
        "document",
        "text",
        "subject",
        "theme",
        "_theme",
        "sentiment",
        "sentiment_score",
    ]
    assert [row[1] for row in rows] == corpus.to_list()
    assert [row[5] for row in rows] == corpus.sentiment()["sentiment"].tolist()
    assert sum("flour" in row[4] for row in rows if row[2] == "baking") >= 10


def test_users_text_is_no_formula_or_link_and_a_long_one_is_cut(study):
    texts = ["=1+1 fox", "http://example.org", "<r><t>fox</t></r>", "😀" * 20_000, None]
    kinds = ["=A1", "=A1", "@b", "@b", "@b"]
    sheets, parts = written(
        study(texts, title="=2+2", label="=x", steps={"pattern": r"\S+"}, **{"=x": kinds})
    )
    cells = "".join(text for name, text in parts.items() if "worksheets/" in name)
    assert "<f>" not in cells
    assert 'TargetMode="External"' not in cells
    assert [row[1] for row in sheets[ROWS][1:]] == [*texts[:3], "😀" * 16_383 + "…", ""]
    assert "1 cell too long for Excel" in str(sheets["Summary"])


@pytest.mark.parametrize(("most_words", "sizes"), [(10**6, [144]), (1, [100, 144])])
def test_rows_are_scored_again_only_after_a_sample(study, monkeypatch, most_words, sizes):
    corpus, scored, score = lx.concat([lx.sample()] * 2), [], lx.Corpus.sentiment
    made = study(corpus)
    assert not made.holds_opinions  # This scores some sentences.
    monkeypatch.setattr("lexloom.report.study.MOST_SCORED_WORDS", most_words)
    monkeypatch.setattr(lx.Corpus, "sentiment", lambda it: scored.append(len(it)) or score(it))
    header, *rows = written(made)[0][ROWS]
    assert scored == sizes
    assert [row[header.index("sentiment")] for row in rows] == score(corpus)["sentiment"].tolist()
