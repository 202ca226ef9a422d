from binascii import b2a_uu

import pyarrow.parquet as pq
import pytest

from lexloom.cleaning.pipeline import clean
from lexloom.core.text.strings import Strings

HEADERS = "From: ann@example.org\nSubject: Re: a long\n subject\nX-Mailer: Post\n\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (HEADERS, ""),
        (HEADERS + "Note: yes.\n-- \nAnn\nParis", "Note: yes."),
        ("From ann@example.org Sat Jan  2 10:00:00 2021\n" + HEADERS + "Yes.", "Yes."),
        (HEADERS + "Bob writes:\n\n> Tea?\n>> Or?\nYes.\n|> Cake?\n  bo> Eh?\nNo.", "Yes.\n\nNo."),
        (HEADERS + "In article <1@example.org>,\nbob@example.org said:\n: Tea?\nYes.", "Yes."),
        (HEADERS + "In article <1@example.org> Bob writes:\n} Tea\n} or not?\nYes.", "Yes."),
        ("Yes.\n\nOn 2 Jan 2021 at 10:00, Bob <bob@example.org>\nwrote:\n> Tea?", "Yes."),
        (
            HEADERS + "In article <1@example.org> Bob writes:\nPaul writes:\nYes.",
            "Paul writes:\nYes.",
        ),
        ("In article <1@example.org> Bob writes:\n|> Tea\n|> or not?\nYes.", "Yes."),
        ("In article <1@example.org> Bob writes:\n> Tea?\n#1 is mine.", "#1 is mine."),
        ("Ja.\nAm 2.1.2021 schrieb Bob:\n> Tee?", "Ja."),
        ("Yes.\n\nSent from my iPhone\n\n-----Original Message-----\nTea?", "Yes."),
        ("Yes.\n\nFrom: Bob\nSent: Monday\nTo: Ann\n\nTea?", "Yes."),
        (HEADERS + "Paul writes:\nLove is patient.", "Paul writes:\nLove is patient."),
    ],
)
def test_messages(cleaned, text, expected, line_end):
    assert cleaned(text.replace("\n", line_end), mail=True) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Warning: hot\nNote: very\n\nTake care.",
        "From: London\nTo: Paris\nDate: Monday\n\nA fine trip.",
        "HAMLET: Who?\nHORATIO: Me.",
        "# Notes\n\n> A quotation\n\nMore\n--\nThe end",
        "Subject: history\n\nIt is long.",
    ],
)
def test_other_text_is_left_alone(cleaned, text):
    assert cleaned(text, mail=True) == text


def test_real_posts(data):
    posts = Strings.from_arrow(pq.read_table(data / "20newsgroups" / "train.parquet")["text"])
    bodies = clean(posts, mail=True).to_list()
    assert sum("\nLines: " in body for body in bodies) < 0.01 * len(bodies)
    assert sum("\n>" in body for body in bodies) < 0.001 * len(bodies)
    assert sum(not body for body in bodies) < 0.01 * len(bodies)


@pytest.mark.parametrize("banner", ["", "[External]\n", "MEMO\n\n"])
def test_outlook_headers_at_the_top_are_the_messages_own(cleaned, banner):
    text = f"{banner}From: Ann\nSent: Monday\nTo: Bob\n\nx>5 is the rule."
    assert cleaned(text, mail=True) == "x>5 is the rule."


def test_a_timetable_is_left_alone(cleaned):
    text = "From: Leeds\nDate: Monday\nTo: York\n\nChange once."
    assert cleaned(text, mail=True) == text


def test_a_uuencoded_file_goes_and_a_line_in_capitals_stays(cleaned):
    file = b"".join(b2a_uu(bytes(range(start, start + 45))) for start in (0, 45, 90)).decode()
    shout = "MY PICTURE IS ABOVE, AND I HOPE THAT ALL OF YOU WILL LIKE IT."
    assert len(shout) == file.index("\n")
    assert cleaned(f"{HEADERS}Look:\n{file}end\n{shout}", mail=True) == f"Look:\n\nend\n{shout}"
