import pickle

import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

import lexloom as lx
from lexloom.sklearn import TextVectorizer

TEXTS = lx.sample().to_list()


def lemma_pairs(corpus):
    tokens = corpus.clean(digits=True).tokenize().lemmatize().words().lower().drop_stopwords()
    return tokens.ngrams(1, 2).count(min_docs=2).tfidf(tf="sublinear")


@pytest.mark.parametrize(
    "vectorizer",
    [
        TextVectorizer(
            clean="digits",
            lemmatize=True,
            stopwords=True,
            ngrams=(1, 2),
            min_docs=2,
            tf="sublinear",
        ),
        TextVectorizer(lemma_pairs),
        TextVectorizer(
            lemma_pairs(lx.Corpus(["other words", "other words"]).filter([True, True])).recipe
        ),
    ],
)
def test_it_equals_the_verbs(vectorizer):
    expected, vectorizer = lemma_pairs(lx.Corpus(TEXTS)), clone(vectorizer)
    assert (vectorizer.fit_transform(TEXTS) != expected.matrix).nnz == 0
    assert vectorizer.get_feature_names_out().tolist() == expected.terms
    again = pickle.loads(pickle.dumps(vectorizer))
    assert (again.transform(pd.DataFrame({"text": TEXTS})) != expected.matrix).nnz == 0


def test_a_fitted_one_holds_no_text_or_pruned_term():
    vectorizer = TextVectorizer(ngrams=(1, 2), min_docs=2).fit(["red fox secret", "red fox"])
    assert b"secret" not in pickle.dumps(vectorizer)


def test_character_ngrams_as_counts():
    vectorizer = TextVectorizer(char_ngrams=3, weighting="count")
    assert vectorizer.fit_transform(["Ab ab", None]).toarray().tolist() == [[2, 2], [0, 0]]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"recipe": lemma_pairs, "stem": True}, "takes the place of stem"),
        ({"recipe": lambda corpus: corpus.tokenize()}, "recipe must be"),
        ({"recipe": lx.Corpus("a").tokenize().recipe}, "does not count"),
        ({"clean": ["htm"]}, 'Did you mean "html"'),
        ({"weighting": "tf"}, "weighting cannot"),
    ],
)
def test_bad_parameters(parameters, message):
    with pytest.raises(lx.LexloomError, match=message):
        TextVectorizer(**parameters).fit(TEXTS)


def test_not_fitted():
    with pytest.raises(NotFittedError):
        TextVectorizer().transform(TEXTS)
