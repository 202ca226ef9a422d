import pytest

import lexloom as lx
from lexloom.report.chain import Chain
from lexloom.report.study import Stages, Study


@pytest.fixture
def study():
    def study(texts, *, names=None, label=None, title="Texts", pattern=None, **columns):
        corpus = texts if isinstance(texts, lx.Corpus) else lx.Corpus(texts, names=names)
        corpus = corpus.with_meta(**columns) if columns else corpus
        start = Chain(corpus)
        words = start.tokenize(pattern=pattern).words().lower()
        kept = words.drop_stopwords()
        return Study(title, "lx.sample()", Stages(start, words, kept, kept), label)

    return study
