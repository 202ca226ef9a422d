import pytest

import lexloom as lx
from lexloom.objects.preparation import text_stages, token_stages
from lexloom.report.sections.method import method, preparing_code
from lexloom.report.stages import Stages
from lexloom.report.study import Study


def test_each_step_says_what_it_removed(study):
    table = method(study(["The fox, the hen and owls."])).tables[0]
    assert table.column("Removed") == ["", "2 (25.0%)", "", "3 (50.0%)"]
    assert table.column("Most removed")[-1] == "the and"


@pytest.mark.parametrize(
    ("texts", "tokens"),
    [
        ({}, {"style": "tweet", "words": False, "lower": False}),
        ({"clean": ["digits", "accents"], "sentences": True}, {"stopwords": "sklearn"}),
        ({}, {"pattern": r"[\w']+", "stem": "porter", "min_length": 3}),
        ({}, {"lemmatize": True, "tag": ["noun"], "ngrams": (1, 2), "across_gaps": True}),
        ({}, {"stopwords": lx.sample().count().terms[::2], "drop": ["it's"], "ngrams": 2}),
    ],
)
def test_the_code_gives_the_same_result(texts, tokens):
    corpora = tuple(text_stages(lx.sample(), **texts))
    stages = Stages(corpora, tuple(token_stages(corpora[-1], **tokens)))
    stages = stages.narrowed(stages.kept.drop(["water"]))
    study, names = Study("Texts", "lx.sample()", stages), {"corpus": lx.sample()}
    exec(preparing_code(study), names)
    assert names["words"].to_lists() == study.words.to_lists()
    assert names["kept"].to_lists() == study.kept.to_lists()
    assert names["vectors"].recipe == study.vectors.recipe
    assert (names["vectors"].matrix != study.vectors.matrix).nnz == 0
    assert len(method(study).tables[0].column("Step")) == len(corpora) + len(stages.tokens) - 1


def test_words_include_stop_words_and_terms_do_not(study):
    note = method(study(["The red fox.", "A red hen sat!", None])).note
    assert "Of 7 words, 5 were kept for counting, as 4 distinct terms. 1 document has no" in note
