import io
import pickle
import warnings
from functools import partial

import joblib
import numpy as np
import pandas as pd
import pytest
import sklearn
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction import text as theirs
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import lexloom as lx
import lexloom.sklearn as ours
from lexloom.sklearn import few

KINDS = ["CountVectorizer", "TfidfVectorizer"]
PIECES = [*"abAB_1 \t\n.-'İΣσéß™ﬁ²茶😀\u0301\x1c\0", "the ", " and ", "  ", "ab "]
documents = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
    | st.text(max_size=12)
    | st.just("ab\ud800c"),
    max_size=6,
)


def split_at_dots(text):
    return text.split(".")


def word_lengths(text):
    return map(len, text.split())


COUNT_OPTIONS = {
    "strip_accents": st.sampled_from(["ascii", "unicode", str.swapcase]),
    "lowercase": st.booleans(),
    "preprocessor": st.sampled_from([None, None, str.upper]),
    "tokenizer": st.sampled_from([None, None, str.split, split_at_dots]),
    "stop_words": st.sampled_from(["english", ["ab", "b", "é"]]),
    "token_pattern": st.sampled_from(
        [r"(?u)\b\w+\b", r"\S+", r"[^.]+", r"(\w)\w", r"\w*", r"(a)(b)"]
    ),
    "ngram_range": st.tuples(st.integers(0, 3), st.integers(1, 5)),
    "analyzer": st.sampled_from(["word", "word", "char", "char_wb", str.split, word_lengths]),
    "min_df": st.sampled_from([2, 0.3]),
    "max_df": st.sampled_from([2, 0.7]),
    "max_features": st.integers(1, 6),
    "vocabulary": st.sampled_from([None, None, ["the", "ab", "a b", " a", "B"], {"b": 1, "a": 0}]),
    "binary": st.booleans(),
    "dtype": st.sampled_from([np.float32, np.float64, np.int64, np.int16, bool]),
}
TFIDF_OPTIONS = {
    "norm": st.sampled_from(["l1", None]),
    "use_idf": st.booleans(),
    "smooth_idf": st.booleans(),
    "sublinear_tf": st.booleans(),
}


def outcome(call):
    """Give a call's result or error, and its warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            result = call()
        except Exception as error:
            result = (type(error), str(error))
    return result, [(warning.category, str(warning.message)) for warning in caught]


def assert_same(mine, expected):
    assert type(mine) is type(expected)
    if isinstance(expected, tuple):
        assert mine == expected
        return
    assert (mine.shape, mine.dtype, mine.nnz) == (expected.shape, expected.dtype, expected.nnz)
    assert mine.indices.dtype == expected.indices.dtype
    tolerance = 1e-6 if mine.dtype == np.float32 else 1e-14
    np.testing.assert_allclose(mine.toarray(), expected.toarray(), rtol=tolerance)


def assert_alike(mine, peer, texts, new):
    for method, argument in (("fit_transform", texts), ("transform", new), ("transform", texts)):
        (result, notes), (expected, expected_notes) = (
            outcome(lambda: getattr(side, method)(argument))  # noqa: B023
            for side in (mine, peer)
        )
        assert_same(result, expected)
        assert notes == expected_notes
        if isinstance(expected, tuple):
            return
        # A token with a space in it can make one n-gram in two ways, which have no one order.
        if method == "transform" or not (
            peer.tokenizer is split_at_dots or peer.token_pattern == "[^.]+"
        ):
            assert np.array_equal(result.indices, expected.indices)
            assert np.array_equal(result.data, expected.data, equal_nan=True)
        if method == "transform":
            assert mine.get_feature_names_out().tolist() == peer.get_feature_names_out().tolist()
            assert mine.vocabulary_ == peer.vocabulary_  # From here on, the dict is in use.


@pytest.fixture(params=["compiled", "short"])
def route(request, monkeypatch, tiny_blocks):
    if request.param == "compiled":
        monkeypatch.setattr(few, "FEW_CHARACTERS", 0)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=250)
@given(texts=documents, new=documents, data=st.data())
def test_random_documents_and_parameters(route, kind, texts, new, data):
    options = COUNT_OPTIONS | (TFIDF_OPTIONS if kind == "TfidfVectorizer" else {})
    names = data.draw(st.lists(st.sampled_from(sorted(options)), max_size=5))
    parameters = {name: data.draw(options[name]) for name in names}
    assert_alike(getattr(ours, kind)(**parameters), getattr(theirs, kind)(**parameters), texts, new)


@pytest.mark.parametrize(
    "parameters",
    [
        {},
        {"stop_words": "english", "ngram_range": (1, 3), "min_df": 2, "max_features": 3000},
        {"analyzer": "char_wb", "ngram_range": (3, 5), "strip_accents": "unicode"},
        {"analyzer": "char", "ngram_range": (2, 3), "sublinear_tf": True, "dtype": np.float32},
    ],
)
def test_real_posts(posts, parameters):
    mine, peer = ours.TfidfVectorizer(**parameters), theirs.TfidfVectorizer(**parameters)
    assert_alike(mine, peer, posts.text[:200], posts.text[-60:].to_numpy())


@pytest.mark.parametrize(
    "overrides",
    [
        {"build_analyzer": lambda self: str.split},
        {"build_tokenizer": lambda self: str.split},
        {"build_preprocessor": lambda self: str.title},
        {"decode": lambda self, document: document[::-1]},
        {"get_stop_words": lambda self: ["red"]},
        {"_word_ngrams": lambda self, tokens, stop_words=None: tokens[:1]},
    ],
)
def test_subclasses(route, overrides):
    mine, peer = (
        type("Own", (module.TfidfVectorizer,), overrides)(ngram_range=(1, 2))
        for module in (ours, theirs)
    )
    assert_alike(mine, peer, ["red fox. ran far", "Red hen"], ["red hen. ran"])


def test_bytes_files_generators_and_bad_documents(route, tmp_path):
    (tmp_path / "a").write_bytes("café au lait".encode("latin-1"))
    inputs = [
        ({"encoding": "latin-1", "input": "filename"}, lambda: [tmp_path / "a"]),
        ({"input": "filename"}, lambda: [tmp_path / "a"]),
        ({"input": "file"}, lambda: [io.BytesIO("café au".encode()), io.StringIO("lait \ud800")]),
        ({"decode_error": "replace"}, lambda: [b"caf\xe9 au", "lait"]),
        ({}, lambda: (text for text in ["red fox", "hen"])),
        ({}, lambda: np.array(["red fox", "hen"])),
        ({}, lambda: pd.Series(["red fox", np.nan])),
        ({}, lambda: ["red fox", None]),
        ({}, lambda: "red fox"),
    ]
    for parameters, make in inputs:
        fits = [module.CountVectorizer(**parameters).fit_transform for module in (ours, theirs)]
        results = [outcome(partial(fit, make()))[0] for fit in fits]
        assert_same(*results)


def test_the_vocabulary_is_a_plain_dict_that_can_be_changed(route):
    vectorizer = ours.CountVectorizer().fit(["red fox"])
    assert list(vectorizer.vocabulary_.items()) == [("red", 1), ("fox", 0)]
    vectorizer.vocabulary_["hen"] = 2
    assert vectorizer.transform(["hen hen red"]).toarray().tolist() == [[0, 1, 2]]
    assert not hasattr(clone(vectorizer), "vocabulary_")


@pytest.mark.skipif("sparse_interface" not in sklearn.get_config(), reason="an older scikit-learn")
def test_sparse_arrays_on_request():
    with sklearn.config_context(sparse_interface="sparray"):
        assert_alike(ours.TfidfVectorizer(), theirs.TfidfVectorizer(), ["red fox"], ["fox"])


def test_a_pickle_holds_no_pruned_term(route):
    vectorizer = ours.CountVectorizer(ngram_range=(1, 2), min_df=2).fit(
        ["red fox secret", "red fox"]
    )
    assert b"secret" not in pickle.dumps(vectorizer)


@pytest.mark.parametrize(
    ("vectorizer", "grid"),
    [
        (ours.CountVectorizer(), {"ngram_range": [(1, 1), (1, 2)]}),
        (ours.TfidfVectorizer(), {"stop_words": [None, "english"]}),
        (ours.TextVectorizer(), {"stem": [False, True], "ngrams": [1, (1, 2)]}),
    ],
)
def test_inside_scikit_learns_tools(vectorizer, grid, tmp_path):
    table = lx.sample().to_pandas()
    pipeline = make_pipeline(
        ColumnTransformer([("v", vectorizer, "text")]), MultinomialNB(alpha=0.1)
    )
    grid = {f"columntransformer__v__{name}": values for name, values in grid.items()}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise").fit(
        table, table.subject
    )
    assert search.best_score_ > 0.7
    assert "v__flour" in search.best_estimator_[0].get_feature_names_out()
    joblib.dump(search, tmp_path / "model")
    again = joblib.load(tmp_path / "model", mmap_mode="r")
    assert np.array_equal(again.predict_proba(table), search.predict_proba(table))


@pytest.mark.parametrize(
    ("stop_words", "figures"), [(None, (0.64604, 0.62038)), ("english", (0.65268, 0.62688))]
)
def test_the_published_naive_bayes_scores(data, posts, stop_words, figures):
    test = pd.read_parquet(data / "20newsgroups" / "test.parquet")
    model = make_pipeline(ours.CountVectorizer(stop_words=stop_words), MultinomialNB(alpha=0.01))
    predicted = model.fit(posts.text_clean, posts.label).predict(test.text_clean)
    scores = accuracy_score(test.label, predicted), f1_score(test.label, predicted, average="macro")
    assert scores == pytest.approx(figures, abs=1e-5)


def test_the_published_numbers_of_terms(posts):
    sizes = [
        len(ours.CountVectorizer().fit(posts[name]).vocabulary_) for name in ("text", "text_clean")
    ]
    assert sizes == [130_107, 101_631]
