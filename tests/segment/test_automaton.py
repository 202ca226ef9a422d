import re

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.language.folding import fold_word
from lexloom.segment.tokenizer import pattern_automaton

COMPILED = [
    r"\w+",
    r"(?u)\b\w\w+\b",
    r"\w+|[^\w\s]+",
    r"[^\W\d_]{2,4}",
    r"(?i)[a-z]+(?:'[a-z]+)?",
    r"(?a)\w+",
    r"(?<=#)\w+",
    r"\w+(-\w+)*",
    r"\S+(?=\s)",
    r'".*?"',
    r"(?s).{3}",
]
INTERPRETED = [r"(\w)\1", r"^\w+", r"\w*", r"\w++", r"\w+(?=ab)", r"(?x) \w +", r"[]a]+", r"\Ba"]

atoms = st.sampled_from(
    ["a", "b", "é", r"\w", r"\s", ".", "[^a]", r"\b", "(?=a)", "(?<!b)", r"(?!\w)"]
)
patterns = st.recursive(
    atoms,
    lambda inner: (
        st.builds("{}{}".format, inner, inner)
        | st.builds("(?:{}|{})".format, inner, inner)
        | st.builds(
            "({}){}".format,
            inner,
            st.sampled_from(["*", "+", "?", "+?", "*?", "{2}", "{1,3}", "{2,}?"]),
        )
    ),
    max_leaves=6,
)


def check(pattern, texts):
    found = [[match for match in re.finditer(pattern, text) if match.group()] for text in texts]
    tokens = lx.Corpus(texts).tokenize(pattern=pattern)
    assert tokens.to_lists() == [[fold_word(m.group()) for m in row] for row in found]
    table = tokens.to_pandas()
    assert list(zip(table.start, table.end, strict=True)) == [
        m.span() for row in found for m in row
    ]


@pytest.mark.filterwarnings("ignore:The pattern cuts")
@pytest.mark.parametrize("pattern", COMPILED + INTERPRETED)
@settings(max_examples=40)
@given(texts=st.lists(st.text("abA1_ \n#-'\"é茶İſ", max_size=70) | st.text(), max_size=4))
def test_patterns_mean_what_they_mean_to_re(tiny_blocks, pattern, texts):
    assert (pattern_automaton(pattern) is not None) == (pattern in COMPILED)
    check(pattern, texts)


@settings(max_examples=200)
@given(patterns, st.lists(st.text("abé \n", max_size=80), min_size=3, max_size=5))
def test_random_patterns(tiny_blocks, pattern, texts):
    assume(pattern_automaton(pattern))
    check(pattern, texts)


@pytest.mark.parametrize("pattern", [r"\w+@\w+", r"(?:\w\w\w)+@", r"a+b|\w{2}", r"\w.*?@ |é"])
@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("aabé茶@ "), st.integers(1, 90)), max_size=6))
def test_patterns_that_back_up_far(pattern, runs):
    check(pattern, ["".join(letter * count for letter, count in runs)] * 2)


@pytest.mark.parametrize("pattern", [r"\w+@\w+", r"(?:\w{7})+@\w+"])
@pytest.mark.parametrize("letter", "a茶")
def test_a_long_run_that_never_matches_is_not_scanned_from_each_letter(pattern, letter):
    tokens = lx.Corpus(letter * 2_000_000 + " example@home").tokenize(pattern=pattern)
    assert tokens.to_lists() == [["example@home"]]


def test_a_compiled_pattern_keeps_its_flags():
    assert lx.Corpus("Ab c").tokenize(pattern=re.compile("[a-b]+", re.I)).to_lists() == [["Ab"]]


def test_a_pattern_with_too_many_states_runs_in_python():
    pattern = "[ab]*a[ab]{20}"
    assert pattern_automaton(pattern) is None
    check(pattern, ["ab" * 30])


def test_a_bad_pattern_is_explained():
    with pytest.raises(ValueError, match="not a valid regular expression"):
        lx.Corpus("a").tokenize(pattern="(")


def test_a_pattern_that_cuts_marks_off_their_letters_is_pointed_out():
    with pytest.warns(lx.LexloomWarning, match="The pattern cuts"):
        lx.Corpus("किताब").tokenize(pattern=r"\w+")
