import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from sklearn.feature_extraction.text import TfidfVectorizer

import lexloom as lx

PETS = ("vectorize", "pets.csv", "--text", "review")


@pytest.mark.parametrize(
    ("flags", "options"),
    [
        ([], {}),
        (["--tf", "sublinear", "--norm", "l1"], {"sublinear_tf": True, "norm": "l1"}),
        (["--idf", "none", "--norm", "none"], {"use_idf": False, "norm": None}),
        (["--min-docs", "2"], {"min_df": 2}),
        (["--max-share", "0.5"], {"max_df": 0.5}),
        (["--ngrams", "1-2"], {"ngram_range": (1, 2)}),
    ],
)
def test_every_format_holds_scikit_learns_matrix(run, flags, options):
    peer = TfidfVectorizer(token_pattern=r"\w+", **options)
    expected = peer.fit_transform(pd.read_csv("pets.csv")["review"]).toarray()
    for name in ("m.csv", "m.npz", "m.lexloom"):
        assert run(*PETS, *flags, "-o", name).status == 0
    table, saved = pd.read_csv("m.csv", index_col=0), lx.load("m.lexloom")
    assert list(table.columns) == list(saved.terms) == peer.get_feature_names_out().tolist()
    for found in (table, saved.matrix.toarray(), scipy.sparse.load_npz("m.npz").toarray()):
        np.testing.assert_allclose(found, expected, rtol=1e-6)


@pytest.mark.parametrize(("weight", "red"), [("count", "2"), ("binary", "1")])
def test_a_vocabulary_file_orders_the_columns(run, folder, weight, red):
    (folder / "terms.txt").write_text("red\nfox\n")
    (row,) = run("vectorize", "note.txt", "--vocabulary", "terms.txt", "--weight", weight).rows
    assert list(row.items()) == [("_document", "note.txt"), ("red", red), ("fox", "1")]


def test_top_lists_each_documents_distinctive_terms(run):
    assert run(*PETS, "--drop-stopwords", "--top", "1").column("term")[1:] == ["dog", "sleeps"]


def test_a_terminal_gets_the_long_layout(run):
    assert "value" in run(*PETS, terminal=True).out


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--weight", "count", "--idf", "classic"], "need tfidf"),
        (["--long", "--top", "2"], "either --long or --top"),
        (["--long", "-o", "m.npz"], "make a table"),
        (["-o", "m.pkl"], ".lexloom or .npz"),
        (["--min-docs", "9"], "--min-docs"),
        (["--max-share", "50"], "--max-share"),
        (["--tf", "logg"], "--tf cannot be"),
    ],
)
def test_a_refusal_names_flags(run, flags, words):
    outcome = run(*PETS, *flags)
    assert outcome.status in (1, 2)
    assert words in outcome.err
