import hashlib
from contextlib import nullcontext
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.annotate import tagger
from lexloom.core.compute.arrays import frozen, offsets_of
from lexloom.core.text.strings import Strings
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.language.tagset import TAGS

MODEL = tagger.shipped_model()


def tag_together(sentences, model=MODEL):
    vocabulary, ids = Vocabulary.of(Strings.from_list([w for words in sentences for w in words]))
    offsets = offsets_of(np.array([len(words) for words in sentences], np.int64))
    tags = [model.tagset[tag] for tag in tagger.tag_ids(vocabulary.strings, ids, offsets, model)]
    return [tags[start:end] for start, end in pairwise(offsets)]


@pytest.mark.parametrize(
    "marked",
    [
        "I saw_VBD the saw_NN .",
        "She leaves_VBZ when the leaves_NNS turn red .",
        "They refuse_VBP to_TO permit_VB us to obtain the permit_NN .",
        "He has_VBZ walked_VBN to_IN town , and she walked_VBD too .",
        "I ca_MD n’t_RB find John_NNP ’s_POS keys , and it ’s_VBZ late .",
        "He said \"_`` no \"_'' to me .",
        "a well_RB -_HYPH known_VBN author",
        "a well-known_JJ author ..._.",
        "Mr_NNP . Smith_NNP left the U.S_NNP . on Monday",
        "Mr._NNP Smith_NNP left the U.S._NNP on Monday",
        "we flew_VBD to london_NNP with john_NNP",
        "THE DOGS_NNS WERE_VBD BARKING_VBG LOUDLY_RB",
        "@maria_NNP loved_VBD it 😍_NFP :)_NFP see https://t.co/x1Yz_ADD",
        "The glorpish_JJ wugs_NNS were blicking_VBG daxily_RB .",
        "It costs €_$ 3.50_CD (_-LRB- or so )_-RRB-",
    ],
)
def test_tags_in_context(marked):
    words, _, wanted = zip(*(item.partition("_") for item in marked.split()), strict=True)
    found = tagger.tag_words(list(words))
    assert [tag if want else "" for tag, want in zip(found, wanted, strict=True)] == list(wanted)


WORDS = st.sampled_from(["the", "can", "Run", '"', "that", ".", ""]) | st.text(max_size=80)


@given(st.lists(st.lists(WORDS, max_size=12), max_size=6))
def test_many_sentences_get_the_tags_of_each_alone(sentences):
    assert tag_together(sentences) == [tagger.tag_words(words) for words in sentences]


def test_threads_parts_and_kept_profiles_change_nothing(monkeypatch):
    sentences = [text.split() for text in lx.sample().to_list()]
    wanted = [tagger.tag_words(words) for words in sentences]
    monkeypatch.setattr(tagger, "_PART", 300)
    monkeypatch.setattr(tagger, "_MOST_PROFILES", 50)
    try:
        for threads in (1, 5):
            lx.set_threads(threads)
            assert tag_together(sentences) == wanted
    finally:
        lx.set_threads(None)


def test_a_huge_word_and_an_endless_sentence():
    words = ["the", "é" * 5_000_000 + "ations", "of", "the", "dog", "and"] + ["the", "dog"] * 3000
    tags = tagger.tag_words(words)
    assert tags[1:] == ["NNS", "IN", "DT", "NN", "CC"] + ["DT", "NN"] * 3000
    assert tag_together([words]) == [tags]


def test_progress_adds_up(monkeypatch, show_progress):
    done = []
    monkeypatch.setattr(tagger, "_PART", 10)
    show_progress(lambda label, total: nullcontext(done.append))
    tag_together([["a", "b"]] * 50)
    assert (len(done), sum(done)) == (10, 100)


def test_the_model_has_the_tags_that_users_are_told_of():
    assert sorted(MODEL.tagset) == sorted(TAGS)


def test_a_model_brings_its_own_tags():
    """Cut down to the columns of NN and NNS, it never answers with one that it lacks."""
    weights = MODEL.weights.reshape(-1, tagger.WIDTH) * (np.arange(tagger.WIDTH) < 2).astype("i1")
    model = MODEL._replace(
        weights=frozen(weights.ravel()), roles=MODEL.roles[:2], tagset=("one", "many")
    )
    tags = tag_together([["dogs"], ["dog"], ["the", "very", "of", "."]], model)
    assert tags[:2] == [["many"], ["one"]]
    assert set(tags[2]) <= {"one", "many"}


def test_the_fingerprint_is_the_models():
    parts = b"".join(np.asarray(part).tobytes() for part in MODEL[:5])
    assert tagger.fingerprint() == hashlib.sha256(parts).hexdigest()[:16]
