import lexloom as lx
from lexloom.objects.preparation import token_stages
from lexloom.report.stages import Stages

CORPUS = lx.Corpus("The red foxes ran, and hid.")
STAGES = Stages((CORPUS,), tuple(token_stages(CORPUS, lemmatize=True, stopwords=True, ngrams=2)))


def test_the_recipes_tell_the_stages_apart():
    assert STAGES.words[0] == ["the", "red", "fox", "run", "and", "hide"]
    assert STAGES.kept[0] == ["red", "fox", "run", "hide"]
    assert STAGES.terms[0] == ["red fox", "fox run"]


def test_words_are_dropped_before_they_are_joined():
    stages = STAGES.narrowed(STAGES.kept.drop(["red"]))
    assert (stages.words, stages.terms[0]) == (STAGES.words, ["fox run"])
    assert stages.terms_of(lx.Corpus("The red hens slept"))[0] == ["hen sleep"]
