import logging

import pytest

from lexloom.cli.messages import notes_shown, say, with_flags
from lexloom.core.messages.errors import warn


@pytest.mark.parametrize(
    ("python", "shell"),
    [
        ('Name one, as in text="review".', 'Name one, as in --text "review".'),
        ("Name the right one with encoding=.", "Name the right one with --encoding."),
        ("min_docs=5 left no terms.", "--min-docs 5 left no terms."),
        ("Pass across_gaps=True.", "Pass --across-gaps."),
        ("name_pattern matches no file.", "--name-pattern matches no file."),
        ("count(min_docs=4, max_terms=3) leaves no", "--min-docs 4, --max-terms 3 leaves no"),
        ("No terms: ngrams(low=2, high=2) left none.", "No terms: --ngrams 2 left none."),
        ("No terms: ngrams(low=2, high=21) left none.", "No terms: --ngrams 2-21 left none."),
        ("The text has no pattern.", "The text has no pattern."),
        ('There is no column "min_docs".', 'There is no column "min_docs".'),
        ("Cannot read data/text=1/min_docs.csv.", "Cannot read data/text=1/min_docs.csv."),
        ("Cannot read min_docs.csv now.", "Cannot read min_docs.csv now."),
    ],
)
def test_keywords_become_flags_and_users_words_stay(python, shell):
    assert with_flags(python) == shell


def test_warnings_and_log_notices_are_each_one_plain_line(capsys):
    with notes_shown():
        warn("Passed over README.")
        warn("Passed over README.")
        logging.getLogger("lexloom").warning("Compiling once.")
    assert capsys.readouterr() == ("", "Note: Passed over README.\nNote: Compiling once.\n")


def test_escape_codes_are_shown(capsys):
    say("a\x1b[2J\x9b\rb")
    assert capsys.readouterr().err == "a\\x1b[2J\\x9b\\rb\n"


def test_a_legacy_code_page_does_not_crash_messages_or_change_data(start, folder):
    (folder / "茶.txt").write_text("किताब किताब", encoding="utf-8")
    legacy = {"PYTHONIOENCODING": "cp1252"}
    summary = start("analyze", "茶.txt", env=legacy)
    assert b"\\u8336.txt: 1 document" in summary.communicate()[0]
    assert summary.returncode == 0
    assert "किताब" in start("freq", "茶.txt", env=legacy).communicate()[0].decode()
