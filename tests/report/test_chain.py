import lexloom as lx
from lexloom.report.chain import Chain, python_call


def test_the_code_gives_the_value():
    corpus = lx.Corpus("It's a red fox")
    end = Chain(corpus).tokenize("whitespace", pattern=None).drop(["It's"]).keep(min_length=2)
    assert end.code() == """.tokenize('whitespace').drop(["It's"]).keep(min_length=2)"""
    assert eval(f"corpus{end.code()}").to_lists() == end.value.to_lists() == [["red", "fox"]]


def test_only_the_verbs_after_the_start_are_replayed():
    start = Chain(lx.Corpus("A b")).tokenize().lower()
    end = start.ngrams(2)
    assert [link.verb for link in end.links(start)] == ["ngrams"]
    assert end.on(lx.Corpus("C d").tokenize(), start).to_lists() == [["C d"]]


def test_a_huge_list_is_not_written_out():
    assert python_call("drop", ["word"] * 100_000) == "drop(YOUR_LIST_TOO_LONG_TO_SHOW)"
