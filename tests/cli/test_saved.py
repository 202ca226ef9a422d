import pytest

import lexloom as lx


@pytest.fixture(autouse=True)
def saved(folder):
    corpus = lx.Corpus(["a cat", "my cat", "a dog", "my dog"])
    lx.Index(corpus).save("i.lexloom")
    lx.train(corpus, list("ccdd"), "nb").save("m.lexloom")
    corpus.count().save("c.lexloom")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            "search m.lexloom cat",
            "needs an index from lexloom index. It is for: lexloom predict m.",
        ),
        ("predict i.lexloom pets.csv", "It is for: lexloom search i.lexloom"),
        ("predict pets.csv m.lexloom", "needs a model from lexloom train as its first argument"),
        ("predict m pets.csv", 'Did you mean "m.lexloom"?'),
        ("similar i.lexloom", "holds a saved Index, and this needs texts or tables"),
        ("freq c.lexloom", "lexloom.load()"),
    ],
)
def test_a_saved_file_in_the_wrong_place_says_what_it_is_for(run, arguments, message):
    outcome = run(*arguments.split())
    assert outcome.status == 1
    assert message in outcome.err


def test_reading_a_saved_file_leads_to_load():
    with pytest.raises(lx.LexloomError, match=r"saved Index\. Open it with lx\.load"):
        lx.read("i.lexloom")
