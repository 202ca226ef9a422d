import pytest

import lexloom as lx
from lexloom.objects.preparation import token_stages
from lexloom.report.stages import Stages
from lexloom.report.study import Study


@pytest.fixture
def study():
    def study(texts, *, names=None, label=None, title="Texts", pattern=None, **columns):
        corpus = texts if isinstance(texts, lx.Corpus) else lx.Corpus(texts, names=names)
        corpus = corpus.with_meta(**columns) if columns else corpus
        tokens = tuple(token_stages(corpus, pattern=pattern, stopwords=True))
        return Study(title, "lx.sample()", Stages((corpus,), tokens), label)

    return study
