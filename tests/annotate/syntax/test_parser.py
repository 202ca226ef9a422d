import conllu
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.annotate import network
from lexloom.core.text.annotations import HEAD

WORDS = "The cat didn't see New York and , . ! ? who ( ) “ ” 's of 😀 猫 $ 5 - not <br> @bo"
PIECES = [
    *(f"{word} " for word in WORDS.split()),
    "\n\n",
    "\n",
    "\t",
    "\u2029",
    "e\u0301",
    "\x00",
]
corpora = st.lists(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), max_size=4)
STYLES = st.sampled_from(["unicode", "treebank", "tweet", "whitespace"])


def assert_trees(table):
    for _, words in table.groupby(["document", "sentence"]):
        heads = np.append(0, words["head"])
        assert words["id"].tolist() == list(range(1, len(heads)))
        assert ((words["head"] == 0) == (words["relation"] == "root")).all()
        assert (words["head"] == 0).sum() == 1
        for _ in range(20):
            heads = heads[heads]
        assert not heads.any()


def test_a_plain_sentence():
    table = lx.Corpus("She gave the book to Ann.").tokenize().parse().to_pandas()
    assert table["head"].tolist() == [2, 0, 4, 2, 6, 2, 2]
    assert " ".join(table["relation"]) == "nsubj root det obj case obl punct"


@settings(max_examples=40)
@given(corpora, STYLES)
def test_any_text_gets_trees_and_tables(tmp_path_factory, texts, style):
    tokens = lx.Corpus(texts).tokenize(style).parse()
    assert_trees(table := tokens.to_pandas())
    assert_trees(tokens.join_phrases(["the cat", "york and", "! the"]).to_pandas())
    assert_trees(tokens.join_entities().to_pandas())
    for found in (tokens.entities(), tokens.noun_phrases()):
        assert [texts[it.document][it.start : it.end] for it in found.itertuples()] == list(
            found.text
        )
    assert (tokens.relations()["subject"] != "").all()
    tokens.export(path := tmp_path_factory.mktemp("trees") / "out.conllu")
    with path.open(encoding="utf-8", newline="\n") as file:
        sentences = list(conllu.parse_incr(file))
    assert [word["head"] for it in sentences for word in it] == table["head"].tolist()


def test_a_sentence_of_100_000_tokens_is_one_tree():
    tokens = lx.Tokens.from_lists(
        [["the", "cat", "and", "dog", "saw", "Ann", ","] * 14_286]
    ).parse()
    assert_trees(tokens.to_pandas())
    assert 0 < len(tokens.relations()) < 500_000
    assert len(tokens.noun_phrases()) > 20_000


def test_parts_and_threads_change_nothing(monkeypatch, tiny_blocks):
    corpus = lx.sample()
    expected = corpus.tokenize().parse().to_pandas(), corpus.entities(), corpus.relations()
    monkeypatch.setattr(network, "_SMALLEST_PART", 8)
    monkeypatch.setattr(network, "_PART", 50)
    monkeypatch.setattr("lexloom.annotate.syntax.trees._BLOCK", 200)
    found = corpus.tokenize().parse().to_pandas(), corpus.entities(), corpus.relations()
    assert all(one.equals(other) for one, other in zip(expected, found, strict=True))


def test_dropping_and_respelling_change_no_arc():
    tokens = lx.sample().tokenize()
    before = tokens.words().lower().drop_stopwords().stem().parse().to_pandas()
    assert before.equals(tokens.parse().words().lower().drop_stopwords().stem().to_pandas())


def test_trees_follow_filtering_and_saving(tmp_path, monkeypatch):
    corpus = lx.sample()
    mask = np.arange(len(corpus)) % 3 == 1
    expected = corpus.filter(mask).relations()
    corpus.tokenize().parse().filter(mask).save(tmp_path / "parsed.lexloom")
    monkeypatch.setattr("lexloom.annotate.syntax.parser.parse_ids", None)
    assert lx.load(tmp_path / "parsed.lexloom").relations().equals(expected)


def test_a_joined_phrase_takes_the_place_of_its_head():
    tokens = lx.Corpus("She met Jane Austen in New York.").tokenize().parse().join_entities()
    table = tokens.to_pandas().set_index("token")
    assert table.loc[["Jane_Austen", "in"], "head"].tolist() == [2, 5]
    assert table.loc["Jane_Austen", "relation"] == "obj"


def test_a_file_whose_arcs_leave_their_sentence_is_refused(tmp_path):
    tokens = lx.Corpus("Dogs bark. Cats sleep.").tokenize().parse()
    columns = tokens._stream.annotations.columns
    broken = tokens._stream.annotated(columns={**columns, HEAD: columns[HEAD] + 3})
    tokens._but(_stream=broken).save(tmp_path / "broken.lexloom")
    with pytest.raises(lx.LexloomError, match="do not fit"):
        lx.load(tmp_path / "broken.lexloom")


@pytest.mark.parametrize(
    "verb", ["parse", "entities", "noun_phrases", "relations", "join_entities"]
)
def test_what_cannot_be_read_is_refused(verb):
    with pytest.raises(lx.LexloomError, match=rf"{verb}\(\) works on English, not on German"):
        getattr(lx.Corpus("Es regnet.", language="de").tokenize(), verb)()
    tokens = lx.Corpus("We saw New York.").tokenize()
    with pytest.raises(lx.LexloomError, match=r"before ngrams\(\)"):
        getattr(tokens.ngrams(2), verb)()
    with pytest.raises(lx.LexloomError, match=r"before join_phrases\(\)"):
        getattr(tokens.join_phrases(["new york"]), verb)()


def test_a_page_break_inside_a_sentence_is_a_dropped_token():
    table = lx.Corpus("They bought \fthe mill.").tokenize().parse().to_pandas()
    assert table["id"].tolist() == [1, 2, 4, 5, 6]
