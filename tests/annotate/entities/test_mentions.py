import pytest

import lexloom as lx

NEWS = "Angela Merkel met executives of Microsoft in New York."


def found(text, **options):
    table = lx.Corpus(text).entities(**options)
    return list(zip(table["text"], table["type"], strict=True))


@pytest.mark.parametrize("respell", [str, str.lower, str.upper])
def test_names_in_any_case(respell):
    expected = {"Angela Merkel": "person", "Microsoft": "organization", "New York": "place"}
    assert found(respell(NEWS)) == [(respell(name), kind) for name, kind in expected.items()]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Then Mr. Bennet left the United States.", ["Bennet", "United States"]),
        ("She read Dickens's novels with French friends.", ["Dickens"]),
        ("Prime Minister Theresa May spoke.", ["Theresa May"]),
        ("thanks @maria_22 for the card", []),
        ("My card has not arrived yet. Please help!", []),
    ],
)
def test_conventions(text, names):
    assert [name for name, _ in found(text)] == names


def test_a_sure_name_helps_in_its_document_alone():
    sure, unsure = "Mrs. Olive Pepper said that she was tired.", "It was all because of Pepper."
    assert ("Pepper", "person") not in found([sure, unsure])
    assert ("Pepper", "person") in found(f"{unsure} {sure}")


def test_offsets_count_characters_of_the_text_as_it_is():
    text = "😀 Cafe\u0301! We ﬂew to São Paulo with Zoë Smith’s son."
    table = lx.Corpus(["", text]).entities()
    assert [text[it.start : it.end] for it in table.itertuples()] == ["São Paulo", "Zoë Smith"]


@pytest.mark.parametrize("change", ["lower", "words", "drop_stopwords", "tag", "stem"])
def test_token_places_slice_the_tokens_that_were_asked(change):
    tokens = getattr(
        lx.Corpus(["Oh.", "Well, we didn't see New York.\n\nNo."]).tokenize(), change
    )()
    (row,) = tokens.entities().itertuples()
    assert row.text == "New York"
    assert [it.lower() for it in tokens[1][row.token_start : row.token_end]] == ["new", "york"]


def test_ready_tokens_have_no_offsets():
    table = lx.Tokens.from_lists([[], ["I", "love", "New", "York"]]).entities()
    assert table[["document", "text", "token_start", "token_end"]].to_numpy().tolist() == [
        [1, "New York", 2, 4]
    ]
    assert table["start"].isna().all()


def test_lists_win():
    extra = {"product": ["Echo Dot", "new york"], "organization": ["Merkel", "IT"]}
    assert found(f"{NEWS} My echo dot broke, so it went to IT.", extra=extra) == [
        ("Merkel", "organization"),
        ("Microsoft", "organization"),
        ("New York", "product"),
        ("echo dot", "product"),
        ("IT", "organization"),
    ]


@pytest.mark.parametrize("extra", [["Echo"], {"product": [1]}, {1: ["Echo"]}, {"product": [" "]}])
def test_bad_lists_are_refused(extra):
    with pytest.raises(lx.LexloomError):
        found("Echo", extra=extra)


def test_names_become_terms_whatever_the_order_of_the_verbs():
    tokens = lx.Corpus(
        "The US and the United Nations' envoys met AT&T in New\nYork for $5."
    ).tokenize()
    expected = [["us", "united_nations", "envoy", "met", "at&t", "new_york", "5"]]
    assert tokens.join_entities().words().lower().drop_stopwords().stem().to_lists() == expected
    assert tokens.words().lower().drop_stopwords().stem().join_entities().to_lists() == expected
    assert "United_Nations" in tokens.join_entities().lemmatize()[0]
    assert "US" not in tokens.join_entities().drop_stopwords(extra=["us"])[0]
    assert "US" not in tokens.drop(["US"]).join_entities()[0]


def test_types_lists_and_replay(tmp_path):
    tokens = lx.Corpus([f"{NEWS} An Echo Dot is $5.", "Nothing."]).tokenize()
    options = {"extra": {"product": ["echo dot"]}, "separator": " ", "drop_others": True}
    joined = tokens.join_entities(["place", "money", "product"], **options)
    assert joined.to_lists() == [["New York", "Echo Dot", "$5"], []]
    joined.count().save(tmp_path / "names.lexloom")
    new = lx.load(tmp_path / "names.lexloom").transform("We flew to New York.").to_pandas()
    assert new.loc[0].to_dict() == {"$5": 0, "Echo Dot": 0, "New York": 1}
    with pytest.raises(lx.LexloomError, match="place"):
        tokens.join_entities("plaec")


def test_joined_tokens_keep_their_entities():
    corpus = lx.Corpus(["Oh, Paris.", f"{NEWS} It cost $5."])
    joined = corpus.tokenize().join_entities().filter([False, True])
    columns = ["document", "text", "type", "start", "end"]
    assert joined.entities()[columns].equals(corpus.filter([False, True]).entities()[columns])
    assert joined.kwic("new york")["keyword"].tolist() == ["New York"]
