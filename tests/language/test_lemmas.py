import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexloom.core.messages.errors import InputError
from lexloom.core.text.strings import Strings
from lexloom.language.lemmas import lemma_of, lemmas_of
from lexloom.language.tagset import TAGS


@pytest.mark.parametrize(
    "cases",
    [
        "was VBD be; does VBZ do; Has VBZ have; being VBG be; lying VBG lie; goes VBZ go",
        "saw VBD see; saw NN saw; left VBD leave; left JJ left; put VBN put; tries VBZ try",
        "hoped VBD hope; hopped VBD hop; singing VBG sing; co-wrote VBD co-write",
        "mice NNS mouse; species NNS species; movies NNS movie; cities NNS city; buses NNS bus",
        "better JJR good; better RBR well; happiest JJS happy; more JJR more",
        "n’t RB not; ca MD can; wo MD will; 's VBZ be; ’s POS 's; 'll MD will; 's PRP we",
        "i PRP I; me PRP I; The DT the; an DT a; 1,000 CD 1000; 1,5 CD 1,5",
        "Paris NNP Paris; Americans NNPS American; HEROES NNPS HERO; Methodists NNPS Methodist",
        "https://a.org/Cats NNS https://a.org/Cats; #Dogs NNS #Dogs; Al@b.es NN Al@b.es; :D NFP :D",
    ],
)
def test_lemmas_by_tag(cases):
    words, tags, lemmas = zip(*(case.split() for case in cases.split("; ")), strict=True)
    assert tuple(map(lemma_of, words, tags, strict=True)) == lemmas


@pytest.mark.parametrize(
    "pair",
    "scarves:scarf was:be does:do Dogs:dog running:run vlogged:vlog selfies:selfie The:the "  # noqa: SIM905
    "us this his news thing during always bed Paris James Hastings US iPhone".split(),
)
def test_lemmas_without_a_tag(pair):
    word, _, lemma = pair.partition(":")
    assert lemma_of(word) == (lemma or word)


@given(st.lists(st.tuples(st.text() | st.text("aeİS'’s-dgin"), st.integers(0, len(TAGS) - 1))))
def test_many_words_get_the_lemmas_of_each_alone(pairs):
    words, tags = [word for word, _ in pairs], np.array([tag for _, tag in pairs], np.uint8)
    lemmas = lemmas_of(Strings.from_list(words), tags).to_list()
    assert lemmas == [lemma_of(word, TAGS[tag]) for word, tag in pairs]
    assert list(map(bool, lemmas)) == list(map(bool, words))


def test_a_huge_word():
    assert lemma_of("ab" * 2_000_000 + "bing", "VBG") == "ab" * 2_000_000


def test_an_unknown_tag_is_refused():
    with pytest.raises(InputError, match='Did you mean "VBD"'):
        lemma_of("was", "vbd")
