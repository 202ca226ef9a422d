import numpy as np
import pytest

import lexloom as lx


@pytest.fixture(scope="module")
def pretrained():
    return lx.Vectors.pretrained()


@pytest.fixture
def pets():
    return lx.Vectors(["cat", "dog", "Paris", "new_york"], [[2, 0], [0, 4], [1, 1], [3, 1]])


def test_lookup(pets):
    assert pets["CAT"].tolist() == pets[["cat"]][0].tolist() == [2, 0]
    assert ("Paris" in pets, "new york" in pets, "bus" in pets, 5 in pets) == (
        True,
        True,
        False,
        False,
    )
    with pytest.raises(KeyError, match=r'no vector for "dgo". Did you mean "dog"'):
        pets["dgo"]


@pytest.mark.parametrize(
    ("words", "matrix", "message"),
    [
        (["a", "b"], [[1.0]], "a row for each"),
        (["a"], [1.0], "a row for each"),
        (["a"], [["x"]], "table of numbers"),
        (["a", "b"], [[1], [np.nan]], '"b" holds NaN'),
        (["é", "e\u0301"], [[1], [2]], "twice"),
    ],
)
def test_bad_tables(words, matrix, message):
    with pytest.raises(lx.LexloomError, match=message):
        lx.Vectors(words, matrix)


def test_neighbours_analogies_and_scores_equal_gensims(pretrained, data):
    ours = pretrained.restrict(word for word in pretrained.words if word.islower())
    peer = pytest.importorskip("gensim.models").KeyedVectors(256)
    peer.add_vectors(ours.words, ours.matrix)
    assert ours.nearest("river").word.tolist() == [word for word, _ in peer.most_similar("river")]
    expected = peer.most_similar(["king", "woman"], ["man"], topn=3)
    assert ours.analogy("man", "king", "woman", k=3).word.tolist() == [word for word, _ in expected]
    assert ours.similarity("sea", "ocean") == pytest.approx(
        peer.similarity("sea", "ocean"), abs=1e-6
    )
    pairs, questions = (
        data / "word_similarity" / name for name in ("wordsim353.tsv", "questions-words.txt")
    )
    assert ours.score_pairs(pairs).spearman == pytest.approx(
        peer.evaluate_word_pairs(pairs)[1][0], abs=1e-4
    )
    assert ours.score_analogies(questions).accuracy == pytest.approx(
        peer.evaluate_word_analogies(questions)[0], abs=1e-3
    )


def test_pretrained_neighbours_are_whole_words(pretrained):
    assert not {"wond", "ing", "Germ", "King"} & set(pretrained.words)
    assert pretrained.analogy("germany", "berlin", "japan").word[0] == "Tokyo"
    assert "Rome" in pretrained.analogy("France", "Paris", "Italy", k=3).word.tolist()
    assert "unbelievability" in pretrained


def test_pretrained_embeds_as_wordllama_does(pretrained, monkeypatch):
    from pathlib import Path

    import wordllama

    texts = ["the battery died unbelievably soon", "naïve café 2024"]
    folder = Path(wordllama.__file__).parent / "tokenizers"
    monkeypatch.setattr(wordllama.WordLlama, "get_cache_dir", lambda **_: folder)
    peer = wordllama.WordLlama.load(disable_download=True)
    ours = pretrained.embed(texts).matrix
    assert np.allclose(
        ours / np.linalg.norm(ours, axis=1, keepdims=True), peer.embed(texts, norm=True), atol=1e-5
    )


def test_paraphrases_score_far_above_unrelated_text(pretrained):
    table = pretrained.embed(
        ["What a wonderful movie", "The film is great", "Rates went up"]
    ).similarity()
    assert table.loc[0, 1] > table.loc[0, 2] + 0.4


def test_stems_embed_as_their_words_unless_the_vectors_know_stems(pretrained):
    words = lx.Corpus(["batteries running", "battery runs"]).tokenize().lower()
    assert np.allclose(pretrained.embed(words.stem()).matrix, pretrained.embed(words).matrix)
    trained = words.stem().word2vec(min_count=2)
    assert trained.words == ["batteri", "run"]
    assert (
        trained.embed("Batteries RUN").coverage[0] == trained.embed(words.stem()).coverage[0] == 1
    )


def test_vectors_from_ready_tokens_embed_raw_texts():
    trained = lx.Tokens.from_lists([["Red", "fox"], ["red", "hen"]]).lower().word2vec(min_count=1)
    assert trained.embed("A red fox!").coverage[0] == pytest.approx(2 / 3)
    assert trained.meta["count"].to_dict() == {"red": 2, "fox": 1, "hen": 1}


def test_a_corpus_that_is_too_small_says_so():
    with pytest.raises(ValueError, match="too small for min_count=5"):
        lx.Corpus(["red fox", "red hen"]).tokenize().word2vec()


def test_saving_and_exporting(pets, pretrained, tmp_path):
    for vectors in (pets, pretrained, lx.sample().tokenize().word2vec(dimensions=8, epochs=1)):
        vectors.save(tmp_path / "v.lexloom")
        vectors.export(tmp_path / "v.bin")
        for again in (
            lx.load(tmp_path / "v.lexloom"),
            lx.Vectors.load(tmp_path / "v.lexloom"),
            lx.Vectors.load(tmp_path / "v.bin"),
        ):
            assert again.words == vectors.words
            assert np.array_equal(again.matrix, vectors.matrix)
            assert f"{len(vectors):,} words" in repr(again)


@pytest.mark.parametrize(
    "content",
    [
        "cat\tdog\t1\ncat\tParis\t7.5\n",
        "a;b;score\ncat;dog;1\ncat;Paris;7,5\n",
        "# note\ncat dog N 1\n\ncat Paris N 7\n",
    ],
)
def test_pair_files(pets, tmp_path, content):
    (tmp_path / "pairs").write_text(content)
    assert pets.score_pairs(tmp_path / "pairs").spearman == pytest.approx(1)
    (tmp_path / "pairs").write_text(content + "broken\n")
    with pytest.raises(ValueError, match=r"Line \d of"):
        pets.score_pairs(tmp_path / "pairs")


def test_tokens_are_stemmed_for_vectors_of_stems_and_ngrams_of_stems_are_refused(pets):
    words = lx.Corpus(["batteries running", "battery runs"]).tokenize()
    assert words.stem().word2vec(min_count=2).embed(words).coverage.tolist() == [1, 1]
    with pytest.raises(ValueError, match="N-grams of stems"):
        pets.embed(words.stem().ngrams(1, 2))


def test_the_vector_file_is_not_overwritten(pets, tmp_path):
    pets.export(tmp_path / "v.txt")
    with pytest.raises(ValueError, match="is an input file"):
        lx.Vectors.load(tmp_path / "v.txt").embed("cat").save(tmp_path / "v.txt")


GERMAN = lx.Corpus(["Der Akku ist leer.", "Es regnet."] * 2, language="de")


def test_the_english_vectors_refuse_another_language(tmp_path):
    vectors, english = lx.Vectors.pretrained(), ["It is flat.", "It rains.", "A hen.", "A fox."]
    vectors.restrict(["regnet", "leer"]).save(tmp_path / "few")
    GERMAN.export(tmp_path / "de.csv")
    scan, fitted = lx.scan(tmp_path / "de.csv", text="text", language="de"), vectors.embed(english)
    for route in (
        lambda: vectors.embed(GERMAN),
        lambda: vectors.embed(GERMAN.tokenize()),
        lambda: vectors.embed(scan),
        lambda: lx.load(tmp_path / "few").embed(GERMAN),
        lambda: lx.Index(GERMAN, vectors=vectors),
        lambda: lx.Index(english, vectors=vectors).add(GERMAN),
        lambda: fitted.transform(GERMAN.tokenize()),
        lambda: fitted.transform(lx.Index(GERMAN)),
        lambda: fitted.transform(scan).to_pandas(),
        lambda: fitted.nearest(GERMAN),
        lambda: fitted.cluster(2).transform(GERMAN),
        lambda: lx.train(fitted, [0, 0, 1, 1], "svm").predict(GERMAN),
    ):
        with pytest.raises(lx.LexloomError, match=r"for English.* on German\. Use multilingual"):
            route()


def test_the_users_own_vectors_take_any_language():
    for vectors in (lx.Vectors(["regnet"], [[1]]), GERMAN.tokenize().word2vec(min_count=1)):
        assert vectors.embed(GERMAN).coverage[1] > 0
