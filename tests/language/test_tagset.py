import pytest

from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.language.tagset import CLASSES, TAGS, explain_tag, tags_named


@pytest.mark.parametrize(
    ("name", "tags"),
    [
        ("NN", "NN"),
        ("prp$", "PRP$"),
        ("Noun", "NN NNS NNP NNPS"),
        ("proper_noun", "NNP NNPS"),
        ("verb", "VB VBP VBZ VBD VBN VBG"),
        ("modal", "MD"),
    ],
)
def test_names_give_tags(name, tags):
    assert tags_named(name) == tags.split()


def test_the_classes_share_out_all_tags():
    assert sorted(i for name in set(CLASSES) for i in tags_named(name)) == sorted(TAGS)


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match='Did you mean "adjective"'):
        tags_named("adjectives")
    with pytest.raises(InputTypeError, match="such as"):
        tags_named(3)


def test_explanations():
    assert len(set(map(explain_tag, TAGS))) == len(TAGS)
    assert explain_tag("adjective").startswith("JJ: adjective (big); JJR: ")
