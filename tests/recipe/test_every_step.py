"""What every step promises. The steps are those of the saved fixtures, which have one of each."""

import io
import pickle
from collections import Counter
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.savable import SAVED_TYPES
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings
from lexloom.recipe import file_format
from lexloom.recipe.base import DocumentStep, Step
from lexloom.recipe.encoding import Embedded
from lexloom.recipe.short_route import ShortText
from lexloom.recipe.token_steps import Respelling, TokenStep

pytestmark = pytest.mark.filterwarnings("ignore:This was saved when")

# Word vectors are learned from all documents at once, and a file holds no user's function.
KINDS = (
    sorted(
        name
        for name, kind in SAVED_TYPES.items()
        if issubclass(kind, Step)
        and not issubclass(kind, DocumentStep)
        and name not in ("Word2vec", "CallFunction")
    )
    if lx.load
    else []
)
WORDS = "We baked rye bread hot buns Cold rain isn't THE the hills café İ 猫 😀 <b> - . ! \x08"
PIECES = [*(f"{word} " for word in WORDS.split(" ")), "\n\n", "e\u0301", "’s"]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
TEXTS = lx.sample().to_list()


@cache
def chains():
    """Give each kind of step's uses: the steps up to and with it."""
    found = {}
    for path in sorted((Path(__file__).parents[1] / "saved").glob("format-*/*.lexloom")):
        if any(it in path.name for it in ("subwords", "pretrained", "encoder")):  # They need more.
            continue
        saved = lx.load(path)
        for recipe in saved.recipes.values() if hasattr(saved, "recipes") else [saved.recipe]:
            for end, step in enumerate(steps := recipe.replayed, 1):
                found.setdefault(step._saved_as, {})[repr(steps[:end])] = steps[:end]
    return {name: list(uses.values())[:4] for name, uses in found.items()}


def run(steps, texts, first):
    data = [text.split() for text in texts] if first.takes == "lists" else Strings.from_list(texts)
    for step in steps:
        data = step.apply(data)
    return data


def by_document(data):
    match data:
        case Strings():
            return data.to_list()
        case Stream():
            return data.to_lists()
        case Counts():
            return list(zip(by_document(data.rows), data.lengths.tolist(), strict=True))
        case Rows():
            return data.to_scipy().toarray().round(9).tolist()
    table = np.c_[data.matrix, data.coverage] if isinstance(data, Embedded) else data
    return [pytest.approx(row, abs=1e-4) for row in table.tolist()]


def same(one, other):
    expected = [getattr(row, "expected", row) for row in by_document(other)]
    return by_document(one) == expected


@pytest.mark.parametrize("kind", KINDS)
def test_replay_gives_what_fitting_gave(kind):
    for *before, step in chains()[kind]:
        own = [f"{text} {WORDS[: 3 * number]}" for number, text in enumerate(TEXTS[:30])]
        data = run(before, own, [*before, step][0])
        fitted, result = step.fit_apply(data)
        assert same(fitted.apply(data), result)
        assert step.fit(data) == fitted


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_and_a_pickle_give_the_same_step(kind, tmp_path):
    for *before, step in chains()[kind]:
        file_format.write(step, tmp_path / "step")
        data = run(before, [WORDS, ""], [*before, step][0])
        for copy in (file_format.read(tmp_path / "step"), pickle.loads(pickle.dumps(step))):
            assert (type(copy), repr(copy)) == (type(step), repr(step))
            assert same(copy.apply(data), step.apply(data))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=15)
@given(st.lists(texts, max_size=5), st.integers(0, 5))
def test_any_batch(kind, documents, cut):
    for steps in chains()[kind]:
        parts = (
            by_document(run(steps, part, steps[0])) for part in (documents[:cut], documents[cut:])
        )
        rows = [getattr(row, "expected", row) for part in parts for row in part]
        assert by_document(run(steps, documents, steps[0])) == rows


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=30)
@given(texts)
def test_one_text(kind, text):
    for steps in chains()[kind]:
        short, (expected,) = text, by_document(run(steps, [text], steps[0]))
        for step in steps:
            short = None if short is None else step.apply_to_one(short)
        if isinstance(short, ShortText):
            assert Counter(short.kept()) == Counter(expected)
        else:
            assert short is None or by_document(short) == [expected]


@pytest.mark.parametrize("kind", KINDS)
def test_only_a_respelling_respells(kind):
    """Any other step's spellings would be lost when `tag` or `lemmatize` spells entries anew."""
    for steps in chains()[kind]:
        stream = run(steps, [WORDS.replace("rye", "")], steps[0])
        if isinstance(steps[-1], TokenStep) and stream.originals is not None:
            assert stream.respelled().to_lists() == stream.to_lists()


@dataclass(frozen=True, eq=False, repr=False)
class WithoutE(Respelling):
    verb = "without_e"

    def spell(self, words, language):
        return Strings.from_list([word.replace("e", "") for word in words.to_list()])


def test_a_new_respelling_holds_through_later_steps():
    tokens = lx.Corpus("The geese weren't fleeing").tokenize()._then(WithoutE())
    assert tokens.stem().to_lists() == [["th", "gs", "wrn't", "fling"]]
    assert tokens.tag().to_lists() == [["Th", "gs", "wr", "n't", "fling"]]
    assert tokens.lemmatize().to_lists() == [["th", "goos", "b", "not", "fl"]]
    assert tokens.lookup({"a": ["gs"], "b": ["geese"]}).to_numpy().tolist() == [[1, 1]]
    with pytest.raises(TypeError, match="WithoutE has no saved form"):
        file_format.dump(tokens, io.BytesIO())
