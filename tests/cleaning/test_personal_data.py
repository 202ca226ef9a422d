import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx

FOUND = {
    "email": """ann@example.org | o'neil+news@mail.example.co.uk | a.b.c.d.e.f.g.h@example.org
        | josé@correo.example.es | _x_@example.org""",
    "phone": """(212) 555-0100 | 212.555.0100 | 1-800-555-0199 | +1 (212) 555-0100 | +442079460958
        | +49 (0)30 901820 | 020 7946 0958 | 07700900123 | 06 12 34 56 78 | 06.12.34.56.78
        | 030/9018200 | (02) 5550 1234 | 0044 20 7946 0958 | 138-0013-8000 | 212\u2011555\u20110100
        | ０９０－１２３４－５６７８ | +33\xa01\xa023\xa045\xa067\xa089 | +٩٧١٥٠١٢٣٤٥٦٧""",
    "card": "4111 1111 1111 1111 | 5555-5555-5555-4444 | 378282246310005 | 3782 822463 10005",
    "iban": """GB82 WEST 1234 5698 7654 32 | DE89370400440532013000 | nl91 abna 0417 1643 00
        | FR14 2004 1010 0505 0001 3M02 606 | BE68-5390-0754-7034""",
    "ip": "192.168.0.1 | 10.0.0.1 | 2001:db8::8a2e:370:7334 | fe80::1 | 2001:db8:0:0:0:0:0:1",
}
CASES = [(kind, it.strip()) for kind, values in FOUND.items() for it in values.split("|")]


@pytest.mark.parametrize(("kind", "value"), CASES)
@pytest.mark.parametrize(
    "around", ["{}", "Écris à {}.", "<{}>, ok", "是{}了", "On 2024-01-05 {} came"]
)
def test_it_is_masked_whole_and_listed(kind, value, around):
    corpus = lx.Corpus(["First.", text := around.format(value)], names=["a", "b"])
    assert corpus.redact()["b"] == around.format(f"[{kind.upper()}]")
    ((document, found, type, start, end),) = corpus.redactions().itertuples(index=False)
    assert (document, found, type, text[start:end]) == ("b", value, kind, value)


@pytest.mark.parametrize(
    "text",
    [
        "On 2024-01-05 12:30:45, 05.01.2024 10 of us, 1/5/24, 20240105, 1990–1995 or 1990-1995",
        "It cost $1,234,567.89, 1 200 000 000 €, €0123456789 or 1234567.89, up +12345678.90",
        "v1.2.3.4, version 10.2.3.44, Chrome/120.0.0.0, 2.4.1.10, 10.0.19041.1, section 31.1.2.4",
        "Order 4111111111111111, order #212-555-0100, invoice no. 0123456789, 112-1234567-1234567",
        "ISBN 0-306-40615-2, 978-0-306-40615-7, doi:10.1000/0123456789, ZIP 02134-1234, 1704067200",
        "4111 1111 1111 1112 and GB82 WEST 1234 5698 7654 33 have wrong check digits",
        "I called on 20240105. Refund of +1 250 000.00; phone price 1 299 000, call re: RMA 88231234",
        "meet 0900-1700 05 01 2024 at icon@2x.png, pi is 3.1415926535897932 or 0,0123456789",
        "the Ford GT40 and the first win at Daytona February 1965",
        "std::vector, face::add, x[1::2], 00:1a:2b:3c:4d:5e, @handle, a@b, pkg@1.2.3, 300.1.1.1",
        "100 200 300 4000 5000; 0010 0111 1101; a cell contains 3000–4000 pores; 48.8583701, 2.2944813",
    ],
)
def test_other_numbers_stay(text):
    assert lx.Corpus([text]).redact()[0] == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("Call me at 555-0100 or 12", "Call me at [PHONE] or 12"),
        ("Phone number: 2125550100", "Phone number: [PHONE]"),
        ("212-555-0100 212-555-0199", "[PHONE] [PHONE]"),
        ("020 7946 0958 020 7946 0959", "[PHONE] [PHONE]"),
        ("card no. 4111111111111111 12/25", "card no. [CARD] 12/25"),
        ("for my order 4111 1111 1111 1111", "for my order [CARD]"),
        ("DNS 8.8.4.4, http://203.0.113.7:8080/a", "DNS [IP], http://[IP]:8080/a"),
        ("https://example.org/?to=ann@example.org&x=1", "https://example.org/?to=[EMAIL]&x=1"),
        ("Ann,34,4111111111111111,212-555-0100,12", "Ann,34,[CARD],[PHONE],12"),
        ("10.0.0.1,10.0.0.2 tcp/192.168.1.5", "[IP],[IP] tcp/[IP]"),
        ("Since the update 203.0.113.7 fails", "Since the update [IP] fails"),
        ("Cancel my order\n\n212-555-0100", "Cancel my order\n\n[PHONE]"),
        ("On my order. 212-555-0100 is mine", "On my order. [PHONE] is mine"),
        ("Caller ID: 212-555-0100; order (212) 555-0100", "Caller ID: [PHONE]; order [PHONE]"),
        ("the card for my order is 4111111111111111", "the card for my order is [CARD]"),
        ("my account\n4111111111111111", "my account\n[CARD]"),
        ('Phone:\n2125550100 {"mobile": "2125550101"}', 'Phone:\n[PHONE] {"mobile": "[PHONE]"}'),
        ("Apt 4 212 555 0100 2 times", "Apt 4 [PHONE] 2 times"),
        ("call 020 7946 0958 9am-5pm", "call [PHONE] 9am-5pm"),
        ("212-555-0100@sms.example.org", "[EMAIL]"),
        ("ES91 2100 0418 4502 0005 1332 BIC", "[IBAN] BIC"),
    ],
)
def test_the_context_decides(text, masked):
    assert lx.Corpus([text]).redact()[0] == masked


def test_people_are_masked_on_request_and_kinds_can_be_left():
    corpus = lx.Corpus("Jane Smith's number in Paris is +33 1 23 45 67 89, or jane@example.org.")
    assert corpus.redact(people=True, phones=False)[0] == (
        "[PERSON]'s number in Paris is +33 1 23 45 67 89, or [EMAIL]."
    )
    with pytest.raises(ValueError, match="not on German"):
        lx.Corpus("Hallo", language="de").redact(people=True)


@given(
    st.lists(st.lists(st.sampled_from([*"0159 -+(.:@aé５\n", "DE89", "::", "call "])).map("".join))
)
def test_the_table_is_just_what_goes(texts):
    corpus, expected = lx.Corpus(texts), list(texts)
    for row in corpus.redactions()[::-1].itertuples():
        text = expected[row.document]
        assert text[row.start : row.end] == row.text
        expected[row.document] = f"{text[: row.start]}[{row.type.upper()}]{text[row.end :]}"
    assert corpus.redact().to_list() == expected


@pytest.mark.parametrize("piece", ["1 ", "1.", "1:", "a.", "a@", "AB12 ", "+1 212 555 0100 "])
def test_a_long_run_takes_linear_time(piece):
    assert len(lx.Corpus([piece * 50_000]).redact()) == 1


def test_no_file_holds_what_was_masked(tmp_path):
    (tmp_path / "in.csv").write_text("subject,body,stars\nann@example.org,call 212-555-0100,5\n")
    masked = lx.read(tmp_path / "in.csv", text=["subject", "body"]).redact()
    masked.save(tmp_path / "out.lexloom")
    masked.export(tmp_path / "out.csv")
    lx.scan(tmp_path / "in.csv", ["subject", "body"]).redact().export(tmp_path / "scan.csv")
    for name in ("out.lexloom", "out.csv", "scan.csv"):
        assert not re.search(rb"ann@|555-0100", (tmp_path / name).read_bytes())


def test_replace_is_replayed_on_new_texts():
    counts = lx.Corpus(["case 12 open"]).replace(re.compile(r"CASE \d+", re.I), "ticket").count()
    assert counts.transform("Case 7").to_pandas().to_dict("list") == {"open": [0], "ticket": [1]}


@pytest.mark.parametrize(
    ("pattern", "replacement", "problem"),
    [("(", "", "not a valid"), ("a", r"\2", "not valid"), ("a", str.upper, "must be a str")],
)
def test_a_bad_replacement(pattern, replacement, problem):
    with pytest.raises(lx.LexloomError, match=problem):
        lx.Corpus("a").replace(pattern, replacement)


def test_texts_that_have_lost_their_punctuation_are_refused():
    with pytest.raises(ValueError, match="Redact first"):
        lx.Corpus("ann@example.org").clean(punctuation=True).redact()
