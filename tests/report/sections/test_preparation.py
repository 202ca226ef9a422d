import pytest

import lexloom as lx
from lexloom.objects.preparation import text_stages, token_stages
from lexloom.report.sections.preparation import preparation
from lexloom.report.stages import Stages
from lexloom.report.study import Study


def test_each_step_says_what_it_removed(study):
    table = preparation(study(["The fox, the hen and owls."])).values["table"]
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
    stages = Stages(corpora, tuple(token_stages(corpora[-1], **tokens))).without(["water"])
    study, names = Study("Texts", "lx.sample()", stages), {"corpus": lx.sample()}
    section = preparation(study)
    exec(section.code, names)
    assert names["words"].to_lists() == study.words.to_lists()
    assert names["kept"].to_lists() == study.kept.to_lists()
    assert names["vectors"].recipe == study.vectors.recipe
    assert (names["vectors"].matrix != study.vectors.matrix).nnz == 0
    assert len(section.values["table"].column("Step")) == len(corpora) + len(stages.tokens) - 1
