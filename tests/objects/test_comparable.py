import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.compare import joins, neighbours, postings
from lexloom.core.compute.threads import with_threads

texts = st.lists(st.lists(st.sampled_from("aaabbcdefg"), max_size=7).map(" ".join), max_size=25)
weightings = st.sampled_from(
    [
        lambda m: m,
        lambda m: m.tfidf(),
        lambda m: m.tfidf(idf="damped"),
        lambda m: m.tfidf(idf="classic"),
        lambda m: m.bm25(),
    ]
)


@pytest.fixture
def small_batches(tiny_blocks, monkeypatch):
    monkeypatch.setattr(neighbours, "_QUERIES_AT_ONCE", 7)
    monkeypatch.setattr(joins, "_ROWS_AT_ONCE", 5)


def cosines(left, right):
    left, right = (m.matrix.toarray() for m in (left, right))
    left, right = (
        m / np.maximum(np.linalg.norm(m, axis=1, keepdims=True), 1e-300) for m in (left, right)
    )
    return (left @ right.T).round(10)


def brute_force(table, k):
    best = (np.argsort(-row, kind="stable")[:k] for row in table)
    return [
        (query, rank, document)
        for query, row in enumerate(best)
        for rank, document in enumerate(row, 1)
        if table[query, document] > 0
    ]


def check_nearest(found, table, k):
    assert list(zip(found["query"], found["rank"], found.document, strict=True)) == brute_force(
        table, k
    )
    assert np.allclose(found.score, table[found["query"], found.document], rtol=0, atol=1e-9)


@given(texts, texts, weightings, st.integers(1, 30), st.sampled_from([1, 8]))
def test_nearest_against_brute_force(small_batches, documents, queries, weigh, k, copies):
    matrix = weigh(lx.Corpus([*documents, "a b"] * copies).count())
    check_nearest(matrix.nearest(queries, k=k), cosines(matrix.transform(queries), matrix), k)
    table = cosines(matrix, matrix)
    np.fill_diagonal(table, 0)
    check_nearest(matrix.nearest(k=k), table, k)


@given(texts, texts, weightings, st.integers(1, 30))
def test_a_lone_query_with_coarse_weights(monkeypatch, documents, queries, weigh, k):
    monkeypatch.setattr(postings, "SMALLEST_COARSE", 64)
    matrix = weigh(lx.Corpus([*documents, "a b"] * 20).count())
    for query in queries[:3]:
        check_nearest(matrix.nearest(query, k=k), cosines(matrix.transform(query), matrix), k)


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("length", [3, 40])
def test_blocks_that_serve_each_other_give_what_separate_queries_do(threads, length):
    """Short texts tie all the time, and the first document must win from either side."""
    random = np.random.default_rng(length)
    numbers = random.zipf(1.4, (2 * postings.BLOCK + 70, length)) % 500
    matrix = lx.Corpus([" ".join(f"w{it}" for it in row) for row in numbers]).count().tfidf()
    space, allowed = matrix._space, random.random(len(matrix)) < 0.8
    with with_threads(threads):
        found, apart = space.nearest(None, 4, allowed), space.nearest(space, 5, allowed)
    for row in range(0, len(matrix), 7):
        own, other = found.between(row, row + 1), apart.between(row, row + 1)
        is_other = other.columns != row
        assert own.values.tolist() == other.values[is_other][:4].tolist()
        assert own.columns.tolist() == other.columns[is_other][:4].tolist()


def test_a_batch_with_coarse_weights(monkeypatch):
    monkeypatch.setattr(postings, "SMALLEST_COARSE", 64)
    matrix = lx.Corpus([f"{'a ' * times}b c{times % 9}" for times in range(30, 130)]).count()
    queries = ["a", "c1", "b c2", "z", "b"] * 9
    check_nearest(matrix.nearest(queries, k=3), cosines(matrix.transform(queries), matrix), 3)
    assert "coarse" in vars(matrix._space)


def test_scores_that_coarse_weights_cannot_tell_apart(monkeypatch):
    monkeypatch.setattr(postings, "SMALLEST_COARSE", 64)
    matrix = lx.Corpus(["a " * times + "b" for times in range(30, 130)]).count()
    assert matrix.nearest("a", k=3).document.tolist() == [99, 98, 97]
    assert set(matrix._space.coarse.dense[:100]) == {254}


def test_lone_queries_on_real_posts(posts):
    matrix = lx.Corpus(posts.text_clean[:6000]).count().tfidf()
    queries = posts.text_clean[6000:6100].tolist()
    alone = [matrix.nearest(query) for query in queries]
    assert matrix._space.coarse
    together = matrix.nearest(queries)
    for column in ("document", "score"):
        assert [value for table in alone for value in table[column]] == together[column].tolist()


@pytest.mark.parametrize("names", [None, ["x", "y"], [7, 5], [0.5, 1.5]])
def test_tables_of_neighbours_are_ordinary_and_apart(names):
    matrix = lx.Corpus(["red fox", "red hen"], names=names).count()
    first, second = names or (0, 1)
    changed = matrix.nearest("red hen")
    changed.loc[0, "rank"], changed.columns.name, changed["more"] = 9, "changed", 1
    table = matrix.nearest("red hen")
    assert table.columns.name is None
    assert table.iloc[:, :3].to_numpy().tolist() == [[0, 1, second], [0, 2, first]]
    assert matrix.nearest().to_numpy().tolist() == [
        [first, 1, second, 0.5],
        [second, 1, first, 0.5],
    ]


@given(texts, weightings, st.sampled_from([0.01, 0.3, 0.5, 0.8, 0.9, 1]))
def test_duplicates_against_brute_force(small_batches, first_kept, documents, weigh, threshold):
    matrix = weigh(lx.Corpus([*documents, "a b"]).count())
    table = cosines(matrix, matrix)
    found = matrix.duplicates(threshold=threshold)
    expected = np.argwhere(np.triu(table >= threshold, 1)).tolist()
    assert found[["first", "second"]].to_numpy().tolist() == sorted(
        expected, key=lambda pair: -table[*pair]
    )
    assert matrix.duplicate_groups(threshold).tolist() == first_kept(table >= threshold)


def test_real_posts(posts):
    matrix = lx.Corpus(posts.text_clean[:2500]).count().tfidf()
    table = (matrix.matrix @ matrix.matrix.T).toarray().round(10)
    np.fill_diagonal(table, 0)
    check_nearest(matrix.nearest(k=5), table, 5)
    assert len(matrix.duplicates(0.4)) == (table >= 0.4).sum() // 2 > 100


def test_names_and_queries_without_a_match(shop):
    matrix = shop.count().tfidf()
    found = matrix.nearest(lx.Corpus(["zzz", "battery", None], names=list("pqr")), k=99)
    assert found[["query", "document"]].to_numpy().tolist() == [["q", "a"], ["q", "b"]]
    assert list(matrix.nearest("zzz")) == ["query", "rank", "document", "score"]
    nothing = matrix.filter([False] * 4)
    assert (
        len(nothing.nearest("battery")) == len(nothing.nearest()) == len(nothing.duplicates()) == 0
    )
    assert len(nothing.drop_duplicates()) == 0


@pytest.mark.parametrize("threshold", [None, 0.9])
def test_a_large_group_is_dropped_without_listing_its_pairs(threshold):
    reply = " ".join(f"w{word}" for word in range(60))
    counts = lx.Corpus([f"{reply} {n}" if n % 2 else "" for n in range(100_000)]).count()
    assert len(counts.drop_duplicates(threshold)) == 50_001


@pytest.mark.parametrize("threshold", [0, -1, 90, "0.9"])
def test_a_threshold_is_a_cosine_above_zero(shop, threshold):
    with pytest.raises(ValueError, match="threshold must be"):
        shop.count().duplicates(threshold)


def test_an_answer_that_cannot_fit_is_refused():
    matrix = lx.Corpus(["a"] * 300_000).count()
    with pytest.raises(MemoryError, match="Lower k"):
        matrix.nearest(k=300_000)
    with pytest.raises(MemoryError, match="duplicate_groups"):
        matrix.duplicates()
