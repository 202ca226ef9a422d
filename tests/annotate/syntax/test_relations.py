import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.text.annotations import HEAD, RELATION
from lexloom.language.dependencies import RELATIONS


def rows(text):
    table = lx.Corpus(text).relations()
    return [
        f"{it.subject}|{it.predicate}|{it.object}{'|denied' * it.negated}"
        for it in table.itertuples()
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Acme bought Bolt for $5m.", "Acme|bought|Bolt; Acme|bought Bolt for|$5m"),
        ("Bolt was bought by Acme.", "Bolt|was bought by|Acme"),
        ("Jo Smith is a doctor.", "Jo Smith|is|a doctor"),
        ("The office is in Paris.", "The office|is in|Paris"),
        ("The screen is big and bright.", "The screen|is|big; The screen|is|bright"),
        (
            "Jo Smith, the chair of Acme, resigned.",
            "Jo Smith|is|the chair of Acme; Jo Smith|resigned|",
        ),
        ("We met the founder, Jo Smith.", "We|met|the founder; Jo Smith|is|the founder"),
        ("She lives in Paris, Texas.", "She|lives in|Paris, Texas"),
        ("Ann and Bo bought a farm.", "Ann|bought|a farm; Bo|bought|a farm"),
        ("They bought and sold the shares.", "They|bought|the shares; They|sold|the shares"),
        ("Ann or Bo will buy it.", "Ann or Bo|will buy|it"),
        ("Acme, which makes nails, bought a mill.", "Acme|makes|nails; Acme|bought|a mill"),
        ("I read the book that she wrote.", "I|read|the book that she wrote; she|wrote|the book"),
        ("I read the book she wrote.", "I|read|the book she wrote; she|wrote|the book"),
        ("Acme wants to buy Bolt.", "Acme|wants to buy|Bolt"),
        ("In May, Acme hired Jo.", "Acme|hired|Jo; Acme|hired Jo in|May"),
        ("She was charged with stealing cars.", "She|was charged with|stealing cars"),
        ("I did. There is a dog.", ""),
        ("She gave up her job.", "She|gave up|her job"),
        ("She gave Jo a book.", "She|gave Jo|a book"),
        ("She asked Jo to leave.", "She|asked Jo to|leave"),
        ("Acme bought\r\nthe old\r\nmill.", "Acme|bought|the old mill"),
        (
            "Acme didn't buy or sell Bolt.",
            "Acme|didn't buy|Bolt|denied; Acme|didn't sell|Bolt|denied",
        ),
        ("Acme did not buy Bolt but sold Crux.", "Acme|did not buy|Bolt|denied; Acme|sold|Crux"),
        ("Acme is not a bank but a shop.", "Acme|is not|a bank|denied; Acme|is|a shop"),
        ("Acme not only bought Bolt.", "Acme|not only bought|Bolt"),
    ],
)
def test_constructions(text, expected):
    assert sorted(rows(text)) == sorted(filter(None, expected.split("; ")))


DENIALS = """Acme did not buy Bolt.|Acme didn’t buy Bolt.|acme didnt buy bolt|ACME DID NOT BUY BOLT
|Acme never bought Bolt.|Acme has never, ever bought Bolt.|Acme won't buy Bolt.|Acme cannot buy Bolt.
|Bolt was not bought by Acme.|Bolt wasn't bought by Acme.|Bolt was never bought by Acme.
|No company bought Bolt.|Nobody bought Bolt.|None of them bought Bolt.|Acme bought no shares of Bolt.
|Neither Acme nor Crux bought Bolt.|Acme bought neither Bolt nor Crux.|Acme neither bought nor sold Bolt.
|Acme failed to buy Bolt.|Acme refused to buy Bolt.|Acme was unable to buy Bolt.|Acme decided not to buy Bolt.
|Acme does not want to buy Bolt.|Acme left without buying Bolt.|Acme almost bought Bolt.
|Acme, which did not buy Bolt, hired Jo.|Acme hired Jo but did not buy Bolt.|Never did Acme buy Bolt.
|Acme did not hire Jo, nor did it buy Bolt.|Acme no longer buys Bolt.|Acme has yet to buy Bolt.
|Acme did not, in the end, buy Bolt.|Acme denied buying Bolt.|Acme hired Jo instead of buying Bolt.
|Did Acme buy Bolt?|did acme buy bolt|Acme bought Bolt?|If Acme buys Bolt, prices will rise.
|Acme denied that it bought Bolt.|It is not true that Acme bought Bolt.|I don't think Acme bought Bolt.
|Nobody believes that Acme bought Bolt.|There is no evidence that Acme bought Bolt.
|Acme hasnʼt bought Bolt.|Acme hasn´t bought Bolt.|No-one bought Bolt.
|Acme denied reports that it bought Bolt.|He rejected the claim that Acme bought Bolt.
|We asked whether Acme bought Bolt.|Had Acme bought Bolt, it would be rich."""


@pytest.mark.parametrize("text", DENIALS.replace("\n", "").split("|"))
def test_what_is_denied_or_open_never_reads_as_a_purchase(text):
    table = lx.Corpus(text).relations()
    is_purchase = table["predicate"].str.contains("buy|bought", case=False)
    assert table[is_purchase & ~table["negated"]].empty


@pytest.mark.parametrize("word", ["didn't", "didn’t", "didnt"])
def test_ready_tokens_may_keep_their_contractions(word):
    assert lx.Tokens.from_lists([["They", word, "buy", "it"]]).relations()["negated"].tolist() == [
        True
    ]


def test_what_could_hide_a_denial():
    text = lx.Corpus("They chose Paris rather than London. Acme hasn't bought Bolt.")
    assert text.relations().query("not negated")["object"].str.startswith("Paris").tolist() == [
        True
    ]
    assert text.tokenize(pattern=r"\w+").relations()["negated"].tolist()[-1]
    with pytest.raises(lx.LexloomError, match="wordpunct"):
        text.tokenize("wordpunct").relations()
    with pytest.raises(lx.LexloomError, match="before join_phrases"):
        text.tokenize().parse().join_phrases(["rather than"]).relations()


def test_documents_and_sentences_are_numbered():
    table = lx.Corpus(["", "Oh!\n\nDogs chase cats."], names=["a", "b"]).relations()
    assert table[["document", "sentence"]].to_numpy().tolist() == [["b", 1]]


def test_long_lists_are_not_paired_in_every_way():
    names = ", ".join(["the cats"] * 60)
    assert len(lx.Corpus(f"{names} and the dogs chase {names} and the hens.").relations()) < 300


@settings(max_examples=60)
@given(st.randoms())
def test_any_tree_gives_words_of_its_own_sentence(random):
    text = "Was it not Ann, who has never wanted to buy or sell the farm, but Bo that is in Paris"
    tokens = lx.Corpus([text, text.upper()]).tokenize().parse()
    stream = tokens._stream
    columns = dict(stream.annotations.columns)
    common = "cop cop nsubj nsubj xcomp conj aux advmod obj obl case appos acl:relcl mark punct"
    choices = random.choices(common.split(), k=len(stream.ids))
    columns[RELATION] = np.uint8([RELATIONS.index(it) for it in choices]) * (columns[HEAD] != 0)
    relabelled = tokens._but(_stream=stream.annotated(columns=columns))
    relabelled.noun_phrases()
    for row in relabelled.relations().itertuples():
        words = f"{row.subject} {row.object}"
        assert words == (words.upper() if row.document else words)
        assert all(it in text.lower() for it in f"{words} {row.predicate}".lower().split())
