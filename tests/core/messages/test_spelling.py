import copy
import pickle

import pytest

import lexloom as lx
from lexloom.core.messages.errors import InputError, LineError, MissingFileError, warn
from lexloom.core.messages.options import number, one_of
from lexloom.core.messages.spelling import Message, instead, joined, keyword, option

ADVICE = "Name it with " + option("text") + "."


@pytest.mark.parametrize(
    ("message", "python", "shell", "flags"),
    [
        (keyword("min_docs"), "min_docs", "--min-docs", ("--min-docs",)),
        (option("text"), "text=", "--text", ("--text",)),
        (option("text", '"{a} b="'), 'text="{a} b="', '--text "{a} b="', ("--text",)),
        (option("min_docs", 1), "min_docs=1", "--min-docs 1", ("--min-docs",)),
        (option("regression", True), "regression=True", "--regression", ("--regression",)),
        (instead("by=", keyword("group")), "by=", "--group", ("--group",)),
        ("" + Message("r", "") + "x", "rx", "x", ()),
        (
            joined([keyword("tf"), "a", keyword("idf")]),
            "tf, a, idf",
            "--tf, a, --idf",
            ("--tf", "--idf"),
        ),
    ],
)
def test_both_spellings(message, python, shell, flags):
    for one in (message, copy.deepcopy(message), pickle.loads(pickle.dumps(message))):
        assert (one, one.shell, one.flags) == (python, shell, flags)


@pytest.mark.parametrize(
    "error",
    [
        InputError(ADVICE),
        MissingFileError(ADVICE),
        LineError("a:", 1, ". " + ADVICE).further_down(2),
    ],
)
def test_an_error_is_plain_python_and_pickles_with_its_flags(error):
    again = pickle.loads(pickle.dumps(error))
    assert (type(again), type(str(again)), str(again)) == (type(error), str, str(error))
    assert str(again).endswith("Name it with text=.")
    assert again.args[0].shell.endswith("Name it with --text.")


def test_a_warning_keeps_its_flags():
    with pytest.warns(lx.LexloomWarning, match=r"Name it with text=\.") as caught:
        warn(ADVICE)
    assert caught[0].message.args[0].shell == "Name it with --text."


def test_checks_keep_the_flags_of_names_and_hints():
    with pytest.raises(InputError) as caught:
        number(keyword("min_share"), 2, 0, 1, ADVICE)
    assert caught.value.args[0].flags == ("--min-share", "--text")
    with pytest.raises(InputError) as caught:
        one_of(keyword("tf"), "z", ["log"])
    assert caught.value.args[0].shell == "--tf cannot be 'z'. Choose 'log'."
