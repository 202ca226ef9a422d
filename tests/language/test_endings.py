import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexloom.language.endings import RULES


@pytest.mark.parametrize(
    ("tag", "pairs"),
    [
        ("NNS", "apps:app inboxes:inbox selfies:selfie functionalities:functionality cd's:cd"),
        ("NNS", "stuntwomen:stuntwoman stepchildren:stepchild status:status"),
        (
            "VBD",
            "vlogged:vlog googled:google gamified:gamify tokenized:tokenize texted:text red:red",
        ),
        ("VBG", "vaping:vape tweeting:tweet chillin':chill curating:curate thing:thing"),
        ("JJR", "geekier:geeky lamer:lame"),
        ("JJS", "hippest:hip"),
    ],
)
def test_rules(tag, pairs):
    forms, lemmas = zip(*(pair.split(":") for pair in pairs.split()), strict=True)
    assert tuple(map(RULES[tag], forms)) == lemmas


@given(st.text("aeings'dtr-", min_size=1, max_size=7), st.sampled_from(sorted(RULES)))
def test_no_rule_empties_or_lengthens_a_word(word, tag):
    assert 0 < len(RULES[tag](word)) <= len(word)
