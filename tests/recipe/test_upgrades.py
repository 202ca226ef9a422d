import lexloom as lx


def test_a_first_pickle_of_a_corpus_from_a_table():
    state = lx.Corpus(["Red fox."]).__getstate__() | {"_text_column": ("review", 0)}
    corpus = object.__new__(lx.Corpus)
    corpus.__setstate__(state)
    assert corpus.to_pandas().to_dict("list") == {"text": ["Red fox."]}
