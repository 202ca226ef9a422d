import pytest

import lexloom as lx


def test_most_frequent_first_and_ties_by_term():
    table = (
        lx.Corpus(["b a c c", "the b!"]).tokenize().words().drop_stopwords(["the"]).frequencies()
    )
    assert table.to_numpy().tolist() == [["b", 2, 2, 2 / 6], ["c", 2, 1, 2 / 6], ["a", 1, 1, 1 / 6]]


def test_shares_are_of_all_the_groups_words(shop):
    table = shop.tokenize().lower().keep(["battery", "great"]).frequencies("stars")
    assert list(table) == ["stars", "term", "count", "documents", "share"]
    expected = [[1, "battery", 1, 1, 1 / 9], [5, "great", 2, 1, 2 / 4], [5, "battery", 1, 1, 1 / 4]]
    assert table.to_numpy().tolist() == expected


@pytest.mark.parametrize("by", [None, "subject"])
def test_top_is_the_head_of_each_list(by):
    tokens = lx.sample().tokenize().words().lower().ngrams(1, 2)
    full = tokens.frequencies(by)
    head = (full.groupby(by) if by else full).head(7).reset_index(drop=True)
    assert tokens.frequencies(by, top=7).equals(head)


def test_no_tokens_give_an_empty_table():
    assert lx.Corpus(["?"]).tokenize().words().frequencies().shape == (0, 4)
    assert lx.Corpus([]).tokenize().frequencies().shape == (0, 4)


def test_a_word_of_every_document_never_leads(data):
    with pytest.warns(lx.LexloomWarning):
        counts = lx.read(data / "inaugural").count()
    everywhere = set(counts.document_frequency[lambda df: df == len(counts)].index)
    for matrix in (counts, counts.tfidf()):
        top = matrix.top_terms(5)
        assert len(top) == 5 * len(counts)
        assert "the" in everywhere
        assert not everywhere & set(top.term)


def test_new_texts_are_set_against_the_learned_documents():
    matrix = lx.Corpus(["the fox", "the hen"]).count()
    assert matrix.transform("the the fox").top_terms().term.tolist() == ["fox"]


def test_a_lone_document_lists_its_commonest_terms():
    assert lx.Corpus("b a b").count().top_terms().term.tolist() == ["b", "a"]
