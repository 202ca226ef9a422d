def test_offsets_index_the_text_and_the_label_follows_the_name(run, folder):
    rows = run("tokenize", "pets.csv", "--text", "review", "--label", "kind").rows
    assert list(rows[0]) == ["document", "kind", "token", "start", "end"]
    assert list(rows[-3].values()) == ["2", "cat", "Cat", "2", "5"]


def test_ngrams(run):
    tokens = run("tokenize", "note.txt", "--words", "--drop-stopwords", "--ngrams", "2")
    assert tokens.column("token") == ["red fox", "red hen"]
