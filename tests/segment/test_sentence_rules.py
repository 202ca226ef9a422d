import sys

import pytest

from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.segment import sentence_rules as rules
from lexloom.segment.sentences import split_sentences


def test_white_space_is_pythons():
    classes = rules.tables()[0]
    ours = ((classes == rules.SPACE) | (classes == rules.NEWLINE)).nonzero()[0].tolist()
    assert ours == [code for code in range(sys.maxunicode + 1) if chr(code).isspace()]


@pytest.mark.parametrize("given", [["Ätt"], ("ätt.",), {" ÄTT. "}, "a\u0308tt", ["Ing.-Ätt."]])
@pytest.mark.parametrize("word", ["Ätt", "ätt", "ÄTT", "A\u0308tt"])
def test_users_abbreviations_match_in_any_form(given, word):
    text = f"Ask the {word}. Berg about it."
    assert len(split_sentences(text)) == 2
    assert split_sentences(text, abbreviations=given) == [text]


def test_an_abbreviation_can_still_end_a_sentence():
    found = split_sentences("It is 5 kgs. The rest is less.", abbreviations=["kgs"])
    assert found == ["It is 5 kgs.", "The rest is less."]


@pytest.mark.parametrize("given", ["", "...", "x" * 40])
def test_what_cannot_be_an_abbreviation_is_refused(given):
    with pytest.raises(InputError, match="cannot be an abbreviation"):
        split_sentences("Hi.", abbreviations=[given])


def test_abbreviations_are_words():
    with pytest.raises(InputTypeError, match="only words"):
        split_sentences("Hi.", abbreviations=[3])
