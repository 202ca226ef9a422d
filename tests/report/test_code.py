import lexloom as lx
from lexloom.report.code import python_call, python_chain


def test_the_code_gives_the_value_however_long_a_list_is():
    corpus = lx.Corpus("It's a red fox")
    words = [*(f"w{number}" for number in range(50)), "It's"]
    end = corpus.tokenize("whitespace").drop(words).keep(min_length=2)
    again = eval(f"corpus{python_chain(corpus, end)}")
    assert again.recipe == end.recipe
    assert again.to_lists() == [["red", "fox"]]


def test_a_huge_list_is_not_written_out():
    assert python_call("drop", ["word"] * 100_000) == "drop(YOUR_LIST_TOO_LONG_TO_SHOW)"
