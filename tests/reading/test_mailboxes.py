import mailbox
from email.message import EmailMessage

import pandas as pd
import pytest

from lexloom import LexloomError

BODY = "Le café est fermé.\n\nFrom now on, tea."
SEPARATOR = b"From a@example.org Mon Jan  1 10:00:00 2024\n"


def message(body=BODY, **options):
    made = EmailMessage()
    made["From"], made["To"], made["Subject"] = "Café <a@example.org>", "b@example.org", "Fermé"
    made["Date"] = "Mon, 01 Jan 2024 23:30:00 -0800"
    made.set_content(body, **options)
    return made


def with_more():
    made = message()
    made.add_alternative("<p>Another wording</p>", subtype="html")
    made.add_attachment("Not the body", filename="a.txt")
    return made


@pytest.mark.parametrize("ending", [b"\n", b"\r\n"])
@pytest.mark.parametrize(
    "made",
    [
        message(),
        message(cte="base64"),
        message(charset="iso-8859-1", cte="quoted-printable"),
        message(charset="cp850", cte="8bit"),
        message("<p>Le caf&eacute; est fermé.</p><p>From now on, tea.</p>", subtype="html"),
        with_more(),
    ],
)
def test_a_message(save, read, made, ending):
    found = read(save("a.eml", bytes(made).replace(b"\n", ending)))
    assert (found.texts, found.names) == ([BODY], ["a.eml"])
    assert found.meta == {
        "from": ["Café <a@example.org>"],
        "to": ["b@example.org"],
        "subject": ["Fermé"],
        "date": [pd.Timestamp("2024-01-01 23:30")],
    }
    assert ("Attachments were not read" in found.said) == made.is_multipart()


@pytest.mark.parametrize("escape", [b">", b""])
def test_a_mailbox(save, read, escape):
    first = bytes(message()).replace(b"\nFrom now", b"\n%bFrom now" % escape)
    second = "From: <<@\nDate: soon\nSubject: Thé\n\nThé vert\n".encode()
    path = save("a.mbox", SEPARATOR + first + b"\n" + SEPARATOR + second)
    found = read(path)
    assert (found.texts, found.meta["date"][1]) == ([BODY, "Thé vert"], None)
    assert read(path, text="Subject").texts == ["Fermé", "Thé"]


def test_a_folder_keeps_each_declared_encoding(tmp_path, save, read):
    for name in ("a.eml", "b.eml"):
        save(name, bytes(message(charset="iso-8859-1", cte="base64")))
    found = read(tmp_path)
    assert (found.texts, found.names, found.said) == ([BODY] * 2, ["a.eml", "b.eml"], "")


def test_a_wrong_declaration_is_named_and_can_be_overruled(save, read):
    path = save("a.eml", b"Content-Type: text/plain; charset=utf-8\n\ncaf\xe9")
    assert "declared encoding" in read(path).said
    assert read(path, encoding="cp1252").texts == ["café"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.eml", "Just some words.", "no e-mail headers"),
        ("a.mbox", "Just some words.", "not an mbox"),
    ],
)
def test_errors(save, read, name, content, message):
    with pytest.raises(LexloomError, match=message):
        read(save(name, content))


def test_an_old_mailbox(save, read):
    content = (SEPARATOR + b"Subject: Caf\xe9 \n au lait \n\nHi\n\n") * 2
    found = read(save("a.mbox", content.replace(b"\n", b"\r")), encoding="cp1252")
    assert (found.texts, found.meta["subject"]) == (["Hi"] * 2, ["Café  au lait"] * 2)


@pytest.mark.parametrize("separator", [b"From \n", b"From -\n", b"From ann\n", SEPARATOR])
def test_cut_as_the_standard_library_does(save, read, separator):
    path = save("a.mbox", b"".join(separator + b"Subject: a\n\nHi %d\n" % n for n in range(3)))
    box = mailbox.mbox(path)
    assert read(path).texts == [it.get_payload().strip() for it in box] == ["Hi 0", "Hi 1", "Hi 2"]
    box.close()


def test_deleted_messages(save, read):
    marks = [b": 0001", b": 0009", b"2: 00200000", b"2: 10000000", b": ?"]
    content = (SEPARATOR + b"X-Mozilla-Status%b\n\n%d\n" % (it, n) for n, it in enumerate(marks))
    found = read(save("a.mbox", b"".join(content)))
    assert found.texts == ["0", "3", "4"]
    assert "marked as deleted" in found.said


@pytest.mark.parametrize(
    ("label", "text", "codec"),
    [
        ("ISO-8859-1", "“café”", "cp1252"),
        ("us-ascii", "“café”", "cp1252"),
        ("gb2312", "朱镕基😀", "gb18030"),
        ("ks_c_5601-1987", "똠방각하", "cp949"),
        ("x-sjis", "①日本", "cp932"),
        ("iso-8859-8-i", "שלום", "iso8859-8"),
        ("iso-2022-kr", "한국", "iso2022-kr"),
        ("x-unknown", "“café” fermé", "utf-8"),
        ("hex", "tea", "ascii"),
    ],
)
def test_labels(save, read, label, text, codec):
    word = "".join(f"={byte:02X}" for byte in text.encode(codec))
    head = f"Subject: =?{label}?Q?{word}?=\nContent-Type: text/plain; charset={label}\n\n"
    found = read(save("a.eml", head.encode() + text.encode(codec)))
    assert (found.texts, found.meta["subject"], found.said) == ([text], [text], "")


def test_one_message_cannot_stop_the_rest(save, read):
    part = b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n"
    deep = b"".join(part % (n, n) for n in range(1200))
    messages = [b"Subject: a\n\nOne\n", deep, b"No headers\n"]
    found = read(save("a.mbox", b"".join(SEPARATOR + it for it in messages)))
    assert found.texts == ["One", "No headers"]
    assert "Left out message 2 of" in found.said
