import weakref
from dataclasses import fields

import lexloom as lx
from lexloom.objects.preparation import CLEANING, last, term_matrix, text_stages, token_stages
from lexloom.recipe.text_steps import Clean

OPTIONS = {
    "stem": "porter",
    "stopwords": True,
    "drop": ["bread"],
    "min_length": 3,
    "ngrams": (1, 2),
}


def matrix_of(texts):
    texts = last(text_stages(texts, clean=["digits"], sentences=True))
    return term_matrix(last(token_stages(texts, **OPTIONS)), min_docs=2, tf="log")


def test_every_cleaning_is_offered():
    assert [field.name for field in fields(Clean)] == [*CLEANING, "spaces"]


def test_the_order_of_the_verbs():
    assert repr(matrix_of(lx.sample()).recipe) == (
        "clean(digits=True).sentences().tokenize().stem(algorithm='porter').words().lower()"
        ".drop_stopwords().drop_stopwords(words=['bread']).keep(min_length=3)"
        ".ngrams(low=1, high=2).count(min_docs=2).tfidf(tf='log')"
    )


def test_a_scan_gives_what_a_corpus_gives(tmp_path):
    lx.sample().export(path := tmp_path / "sample.csv")
    whole = matrix_of(lx.read(path, text="text"))
    streamed = matrix_of(lx.scan(path, text="text", batch_bytes=9000)).collect()
    assert streamed.terms == whole.terms
    assert abs(streamed.matrix - whole.matrix).max() < 1e-12


def test_earlier_stages_are_let_go():
    stages = token_stages(lx.Corpus("The red fox."))
    first = weakref.ref(next(stages))
    next(stages)
    assert first() is None
