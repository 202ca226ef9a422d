import re

import pytest

import lexloom as lx
from lexloom.objects.hints import _DIRECTIONS

CORPUS = lx.Corpus(["red fox", "red hen"], meta={"legs": [4, 2]})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: CORPUS.lemmatize(), "Corpus has no lemmatize. Use tokenize().lemmatize()."),
        (lambda: CORPUS.tfidf(), "Use count().tfidf()."),
        (lambda: CORPUS.search("fox"), "Use lx.Index(corpus).search()."),
        (lambda: CORPUS.tokenize().topics(2), "Use count().topics()."),
        (lambda: CORPUS.tokenize().clean(), "Call it on the corpus"),
        (lambda: CORPUS.count().drop_stopwords(), "on the tokens, before count()"),
        (lambda: CORPUS.count().toarray(), "Use matrix.toarray()"),
    ],
)
def test_a_verb_on_the_wrong_object_says_where_it_belongs(call, message):
    with pytest.raises(lx.LexloomError, match=re.escape(message)) as caught:
        call()
    assert isinstance(caught.value, AttributeError)


def test_other_names_get_pythons_own_error():
    assert not hasattr(CORPUS, "tfidf")
    with pytest.raises(AttributeError, match="'Corpus' object has no attribute 'tokenise'"):
        CORPUS.tokenise()


def test_no_direction_is_for_a_name_that_exists():
    assert not [pair for pair in _DIRECTIONS if hasattr(getattr(lx, pair[0]), pair[1])]


def test_a_commands_name_leads_to_the_call():
    with pytest.raises(AttributeError, match=r"lx\.Index"):
        lx.search(CORPUS, "fox")


@pytest.mark.parametrize("make", [lx.Corpus, lx.Corpus.tokenize, lx.Index])
def test_square_brackets_as_in_pandas(make):
    for several in (slice(1), [0, 1], CORPUS.meta["legs"] > 2):
        with pytest.raises(TypeError, match=r"use filter\(mask\)"):
            make(CORPUS)[several]
    with pytest.raises(KeyError, match=r'use meta\["legs"\]'):
        make(CORPUS)["legs"]
