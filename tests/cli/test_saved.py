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


def test_additions_at_once_all_arrive(start, folder):
    names = [f"{number}.txt" for number in range(3)]
    for name in names:
        (folder / name).write_text("a red hen")
    runs = [start("index", name, "--add", "-o", "i.lexloom") for name in names]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0, 0]
    assert sorted(lx.load("i.lexloom").names[4:]) == names
    assert not list(folder.glob(".*"))


@pytest.mark.parametrize("command", ["freq", "freq --batch-bytes 50", "tokenize", "duplicates"])
def test_an_input_is_not_replaced_through_its_url(run, folder, command):
    url, stored = f"file://{folder}/pets.csv", f"memory://{folder.name}/pets.csv"
    lx.read("pets.csv", text="review").export(stored)
    for source, output in [("pets.csv", url), (url, "pets.csv"), (url, url), (stored, stored)]:
        assert "is an input file" in run(*command.split(), source, "-o", output).err
