import pickle

import numpy as np
import pandas as pd
import pytest

import lexloom as lx
from lexloom.recipe import file_format
from lexloom.recipe.base import Cut

CORPUS = lx.sample().with_meta(
    number=range(72), new=[True, False] * 36, day=pd.date_range("2024-01-01", periods=72)
)
FIRST_CALLS = [
    "filter('new')",
    "drop_duplicates()",
    "drop_duplicates(1)",
    "drop_duplicates(0.9)",
    "group('subject')",
    "group('day', period='month')",
    "sentences()",
    """sentences(abbreviations=["o'c", 'approx'])""",
    "chunks(1000)",
]
NEW_CALLS = [
    """filter("number < 9 and subject == 'baking'")""",
    "head(0)",
    "sample(3)",
    "sample(3, seed=4)",
    "measure('statistics')",
]


@pytest.mark.parametrize("call", FIRST_CALLS + NEW_CALLS)
def test_a_step_prints_as_its_call_and_is_saved(call, tmp_path):
    made = eval(f"CORPUS.{call}")
    made.save(tmp_path / "a.lexloom")
    for copy in (made, lx.load(tmp_path / "a.lexloom"), pickle.loads(pickle.dumps(made))):
        assert (str(copy.recipe), copy.recipe, copy.recipe.replayed) == (call, made.recipe, [])


@pytest.mark.parametrize(
    ("call", "made"),
    [
        *((call, call) for call in FIRST_CALLS),
        ("filter(...)", "filter({'new': True})"),
        ("split(...)[0]", "split()[0]"),
        ("split(...)[1]", "split()[1]"),
        ("group(...)", "group(['subject', 'new'])"),
        ("group(..., period='week')", "group(['subject', 'day'], period='week')"),
    ],
)
def test_the_text_of_format_1_becomes_the_same_step(call, made):
    step = file_format.assembled({"type": "Regroup", "call": call}, 1, "")
    assert (step, str(step)) == (eval(f"CORPUS.{made}").recipe[0], call)
    assert isinstance(step, Cut) == call.startswith(("sentences", "chunks"))
    pickled = f"clexloom.recipe.base\nRegroup\n)\x81}}Vcall\nV{call}\nsb."
    assert pickle.loads(pickled.encode("latin-1")) == step


@pytest.mark.parametrize(
    "condition",
    [
        "who != 'zebrax'",
        "who not in ['zebrax']",
        "not (n > 5 or who == 'zebrax')",
        "'zebrax' not in who",
    ],
)
def test_a_value_that_was_ruled_out_is_not_saved(condition, tmp_path):
    kept = lx.Corpus(["a", "b"], meta={"who": ["ann", "zebrax"], "n": [1, 2]}).filter(condition)
    kept.save(tmp_path / "a.lexloom")
    assert b"zebrax" not in (tmp_path / "a.lexloom").read_bytes()
    assert (kept.to_list(), str(lx.load(tmp_path / "a.lexloom").recipe)) == (["a"], "filter(...)")


def vectors():
    return lx.Vectors(["the", "a", "and"], np.eye(3)).embed(CORPUS)


@pytest.mark.filterwarnings("ignore::lexloom.LexloomWarning")
@pytest.mark.parametrize(
    "make",
    [
        lambda: CORPUS,
        CORPUS.tokenize,
        CORPUS.count,
        vectors,
        lambda: lx.Index(CORPUS),
        lambda: CORPUS.count().topics(2),
    ],
)
def test_all_that_holds_documents_picks_alike(make):
    made = make()
    assert made.filter("3 <= number < 7 and new").names == CORPUS.names[4:7:2]
    assert made.head().names == CORPUS.names[:5]
    assert made.sample(7, seed=2).meta.equals(CORPUS.sample(7, 2).meta)
    assert made.head(99).names == made.sample(99).names == CORPUS.names
    assert len(made.head(0)) == len(made.sample(0)) == len(made.filter("number < 0")) == 0


def test_a_sample_is_uniform_and_in_order():
    corpus = lx.Corpus(list("abcdefghij"))
    samples = np.array([corpus.sample(3, seed).names for seed in range(1000)])
    assert (np.diff(samples) > 0).all()
    assert np.abs(np.bincount(samples.ravel()) - 300).max() < 50


@pytest.mark.parametrize("call", ["head(-1)", "head(None)", "sample(0.1)", "sample(2, seed=-1)"])
def test_a_size_is_a_whole_number(call):
    with pytest.raises(lx.LexloomError, match="must be a whole number"):
        eval(f"CORPUS.{call}")


def test_a_search_takes_a_condition():
    index = lx.Index(CORPUS)
    found = index.search("water", where="number >= 3")
    assert len(found)
    assert found.equals(index.search("water", where=CORPUS.meta["number"] >= 3))
