import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score

import lexloom as lx

TEXTS = {"a": "Red fox. Red fox. Red fox.", "b": "A red hen sat.", "c": "An old hen.", "12": "Ox."}
CORPUS = lx.Corpus(list(TEXTS.values()), names=list(TEXTS))


def test_graded_ndcg_is_scikit_learns():
    index, grades = lx.Index(CORPUS), {"a": 1, "b": 0, "c": 3}
    scores = index.search("red hen").set_index("document")["score"]
    expected = ndcg_score([list(grades.values())], [scores[list(grades)]])
    found = index.evaluate(["red hen"], [grades])
    assert found.tolist() == pytest.approx([expected, 1, 1 / 2, 1])


@pytest.mark.parametrize(
    "relevant",
    [
        ["c", [12], []],
        {"hen": ["c"], "ox": {12.0: 1}},
        pd.DataFrame(
            {"query": ["ox", "hen", "red"], "document": [12, "c", "a"], "score": [1, 1, 0]}
        ),
    ],
)
def test_judgements_as_people_have_them(relevant):
    queries = {"hen": "sat hen", "ox": "ox", "red": "red"}
    found = lx.Index(CORPUS).evaluate(queries, relevant)
    assert found.tolist() == pytest.approx([(1 + 1 / np.log2(3)) / 2, 1, 0.75, 2])


def test_chunks_count_once_for_their_document(tmp_path):
    chunks = lx.Corpus(["Red. " * 30, "A red hen."]).chunks(1, sentences=True)
    chunks.export(tmp_path / "chunks.csv")
    for source in (chunks, lx.read(tmp_path / "chunks.csv", text="text")):
        assert lx.Index(source).evaluate("red", [[1]], k=2)["mrr"] == 0.5
    assert lx.Index(chunks).evaluate("hen", [[30]], column=None)["mrr"] == 1


def test_documents_that_the_index_lacks():
    index = lx.Index(CORPUS)
    with pytest.warns(lx.LexloomWarning, match="lacks 1 of the 2"):
        assert index.evaluate("fox", [["a", "z"]])["recall"] == 0.5
    with pytest.raises(ValueError, match="Its own: a, b"):
        index.evaluate("fox", [[0]])
    with pytest.raises(ValueError, match="2 items"):
        index.evaluate("fox", ["a", "b"])
    assert index.evaluate("zebra", [["a"]]).tolist() == [0, 0, 0, 1]
