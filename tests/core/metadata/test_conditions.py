from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.metadata.conditions import DEEPEST, LONGEST, Column, Comparison, parse

CORPUS = lx.Corpus(["a", "b"], meta={"stars": [1, 5], "shop": ["x", "y"], "is new": [True, False]})


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("from", "from"),
        ("`unit price (€)`", "unit price (€)"),
        ("`a``b`", "a`b"),
        ("`and`", "and"),
        ("android", "android"),
        ("µ_1", "µ_1"),
        ("भाषा", "भाषा"),
        ("c1", "c1"),
    ],
)
def test_names(text, name):
    assert parse(f" {text}\n>=-1.5e-3") == Comparison(Column(name), ">=", -0.0015)


@given(st.text() | st.integers() | st.floats(allow_nan=False, allow_infinity=False))
def test_repr_writes_any_value(value):
    assert parse(f"x == {value!r}") == Comparison(Column("x"), "==", value)


def test_text_stays_text():
    assert parse(r"x == 'C:\Users\data `a` # = &'").right == r"C:\Users\data `a` # = &"
    assert parse("x == 'a\nb'").right == "a\nb"


@pytest.mark.parametrize(
    "text",
    [
        "open('ran', 'w') == stars",
        "__import__('pathlib').Path('ran').touch()",
        "stars.__class__ == 1",
        "shop[0] == 'x'",
        "[open('ran', 'w') for x in shop] == stars",
        "(lambda: open('ran', 'w'))() == stars",
        'shop == f\'{open("ran", "w")}\'',
        "stars == 9 ** 9 ** 9",
        "(x := 1) == stars",
        "stars == @x",
        "stars > 1 # or more",
        "stars > 1; stars < 2",
        "stars == 1j",
        "stars in [[1]]",
        "stars == '\\Uffffffff'",
        "stars == 1" + "0" * 5000,
    ],
)
def test_nothing_is_run(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(lx.LexloomError, match="Cannot read the condition"):
        CORPUS.filter(text)
    assert not Path("ran").exists()


@given(
    st.lists(
        st.sampled_from(
            [
                *[
                    "stars",
                    "shop",
                    "`",
                    "'",
                    "\\",
                    "(",
                    ")",
                    "[",
                    "]",
                    "{",
                    "}",
                    ",",
                    "-",
                    ".",
                    "1",
                    "e",
                    "==",
                    "<",
                    "in",
                    "is",
                    "not",
                    "or",
                    "None",
                    "\x00",
                    "�",
                ],
                " ",
            ]
        )
    ).map("".join)
)
def test_any_text_gives_a_corpus_or_an_error_of_our_own(text):
    try:
        assert set(CORPUS.filter(text)) <= {"a", "b"}
    except lx.LexloomError as error:
        assert str(error).endswith((".", "?"))  # noqa: PT017


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("stars = 4", "To compare, write =="),
        ("(stars > 1) & (shop == 'a=b')", "Write and, or, not"),
        ("stars > 1 AND stars < 3", "in lower case"),
        ("day > 2024-01-05", "Put a date in quotes"),
        ("day > 2024-10-15", "Put a date in quotes"),
        ("shop == ‘x’", "straight quotes"),
        ("stars.isna()", "COLUMN is None"),
        ("stars < None", "COLUMN is None"),
        ("unit price > 2", "backquotes"),
        ("'stars' > 2", "neither is a column"),
        ("shop in [x, y]", "Put x in quotes"),
        ("shop in 'xy'", "a list of values"),
        ("stars == [1, 5]", "a list of values"),
        ("strs > 2", 'no column "strs". Did you mean "stars"?'),
        ("is neu", 'no column "is neu". Did you mean "is new"?'),
        ("shop == x", "put it in quotes: 'x'"),
        ("stars", "True or False for each document"),
    ],
)
def test_errors_give_the_remedy(text, message):
    with pytest.raises(lx.LexloomError) as caught:
        CORPUS.filter(text)
    assert message in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "(" * (DEEPEST + 1) + "stars > 1" + ")" * (DEEPEST + 1),
        "(" * 4000,
        "not " * (DEEPEST + 1) + "stars > 1",
        "not " * 2400 + "stars > 1",
        "stars > " + "-" * 9000 + "1",
        "stars > 1" + " " * LONGEST,
    ],
    ids=range(6),
)
def test_limits(text):
    with pytest.raises(lx.LexloomError, match="limit"):
        CORPUS.filter(text)


def test_up_to_the_limits():
    assert len(CORPUS.filter("not (" * DEEPEST + "stars > 1" + ")" * DEEPEST)) == 1
    assert len(CORPUS.filter(" or ".join(f"stars=={n}" for n in range(2, 700)))) == 1
