import pytest

import lexloom as lx
from lexloom.report.study import Study


@pytest.fixture
def study():
    def study(texts, *, names=None, label=None, title="Texts", **columns):
        corpus = texts if isinstance(texts, lx.Corpus) else lx.Corpus(texts, names=names)
        corpus = corpus.with_meta(**columns) if columns else corpus
        words = corpus.tokenize().words().lower()
        kept = words.drop_stopwords()
        return Study(title, corpus, words, kept, kept, label)

    return study
