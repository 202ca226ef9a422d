import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import CountVectorizer

import lexloom as lx
from lexloom.compare import joins


def words(count, prefix="w"):
    return [f"{prefix}{number}" for number in range(count)]


def runs(text):
    marked = ["<", "<", *text.split(), ">", ">"] if text else []
    return list(zip(marked, marked[1:], marked[2:], strict=False))


def overlaps(texts):
    sets = CountVectorizer(analyzer=runs, binary=True).fit_transform([*texts, "a"])[:-1]
    shared = (sets @ sets.T).toarray()
    return shared / np.maximum(shared.diagonal() + shared.diagonal()[:, None] - shared, 1)


def check(texts, threshold, first_kept):
    table, corpus = overlaps(texts), lx.Corpus(texts)
    found = corpus.duplicates(threshold)
    expected = np.argwhere(np.triu(table >= threshold, 1)).tolist()
    assert found[["first", "second"]].to_numpy().tolist() == sorted(
        expected, key=lambda pair: -table[*pair]
    )
    assert found.score.tolist() == table[found["first"], found.second].tolist()
    assert corpus.duplicate_groups(threshold).tolist() == first_kept(table >= threshold)
    return len(found)


def edited(text, chance, edits):
    text = text.split()
    for _ in range(edits):
        start = chance.randint(0, len(text))
        text[start : start + chance.randint(0, 2)] = chance.choices("xyz", k=chance.randint(0, 2))
    return " ".join(text)


@given(
    st.lists(st.lists(st.sampled_from("aabcd"), max_size=30).map(" ".join), min_size=1, max_size=6),
    st.sampled_from([0.05, 0.3, 0.5, 2 / 3, 0.8, 0.9]),
    st.integers(0, 999),
)
def test_against_brute_force(tiny_blocks, monkeypatch, first_kept, texts, threshold, seed):
    monkeypatch.setattr(joins, "_ROWS_AT_ONCE", 9)
    chance = random.Random(seed)
    for _ in range(15):
        texts = [*texts, edited(chance.choice(texts), chance, chance.randint(0, 2))]
    check(texts, threshold, first_kept)


@pytest.mark.parametrize("threshold", [0.5, 0.8])
def test_edited_posts_against_brute_force(posts, first_kept, threshold):
    tokens = lx.Corpus(posts.text_clean[:400]).tokenize(pattern="[a-z]+")
    texts, chance = list(map(" ".join, tokens)), random.Random(0)
    for text in chance.choices(texts, k=800):
        texts.append(edited(text, chance, chance.randint(0, len(text) // 100)))
    assert check(texts, threshold, first_kept) > 500


LONG = " ".join(words(40))
CHINESE = "尊敬的客户您好我们已经收到您的来信客服人员将在两个工作日内与您联系请耐心等待感谢支持"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Red fox.", " red\t\r\n\r\nFOX"),
        ("“It’s red,” I said…", "it's red i said"),
        ("Straße, Işık, İzmir, οδός", "STRASSE, ışık, izmir, ΟΔΌΣ"),
        ("café", "CAFE\u0301"),
        ("well-known", "well - known"),
        ("?!", " ? !"),
        ("你好世界", "你 好 世界。"),
        (f"Ticket 1041 {LONG}", f"Ticket 77 {LONG}"),
        (LONG, f"{LONG}\n-- \nSent from my phone"),
        (f"编号1041{CHINESE}", f"编号77{CHINESE}"),
    ],
)
def test_copies(one, other):
    assert lx.Corpus([one, other]).is_duplicate().tolist() == [False, True]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("man bites dog", "dog bites man"),
        ("I would recommend it", "I would not recommend it"),
        ("recommended for small children and pets", "not recommended for small children and pets"),
        ("Order 1041 has not arrived", "Order 1042 has not arrived"),
        ("thanks :)", "thanks :("),
        ("thanks 😀", "thanks 😡"),
        ("balance -5", "balance 5"),
        ("Gain -5, loss 5", "Gain 5, loss -5"),
        ("C++ not C", "C not C++"),
        ("I like C++", "I like C#"),
        ("?", "!"),
        ("the rapist", "therapist"),
        ("", " "),
        ("\n\n", "\n\n"),
        (
            "这家饭店的菜很好吃服务也很周到下次我还会再来这里吃饭",
            "这家饭店的菜很好吃服务也不周到下次我还会再来这里吃饭",
        ),
        ("ฉันชอบอาหารร้านนี้มาก", "ฉันไม่ชอบอาหารร้านนี้มาก"),
    ],
)
def test_distinct_texts(one, other):
    assert len(lx.Corpus([one, other]).drop_duplicates()) == 2


@pytest.mark.parametrize(
    ("shortest", "change"),
    [
        (16, lambda text: [*text, "$"]),
        (20, lambda text: ["not", *text]),
        (25, lambda text: [*text[:5], "x", *text[6:]]),
        (36, lambda text: text + words(5, "s")),
    ],
)
def test_the_lengths_in_the_manual(shortest, change):
    for count in (shortest - 1, shortest):
        corpus = lx.Corpus([" ".join(words(count)), " ".join(change(words(count)))])
        assert len(corpus.duplicates()) == (count == shortest)


def test_a_threshold_of_one_is_exact_copies():
    corpus = lx.Corpus(["ha ha ha", "ha ha ha ha", "", "Ha ha, ha!", ""])
    assert corpus.duplicate_groups(1).tolist() == [0, 1, 2, 0, 4]
    assert corpus.duplicates(1).to_numpy().tolist() == [[0, 3, 1]]


def test_no_chain_links_unlike_texts():
    corpus = lx.Corpus([" ".join(words(200)[start : start + 100]) for start in range(0, 100, 5)])
    assert corpus.drop_duplicates().names == list(range(0, 20, 2))
    assert corpus.count().drop_duplicates(0.92).names == list(range(0, 20, 2))


@pytest.mark.parametrize(("folder", "count"), [("gutenberg", 6), ("inaugural", 59)])
@pytest.mark.filterwarnings("ignore::lexloom.LexloomWarning")
def test_long_texts_in_one_language_all_stay(data, folder, count):
    corpus = lx.read(data / folder)
    assert len(corpus.drop_duplicates()) == len(corpus.count().tfidf().drop_duplicates()) == count


def test_matrices_and_vectors_go_by_their_texts(tmp_path):
    texts = ["man bites dog", "dog bites man", "Man bites dog"]
    vectors = lx.Vectors(["man", "dog"], [[1, 0], [0, 1]])
    ready = lx.Tokens.from_lists(map(str.split, texts)).lower()
    for made in (lx.Corpus(texts).count(), vectors.embed(texts), ready.count()):
        assert made.duplicate_groups().tolist() == [0, 1, 0]
        assert made.duplicate_groups(0.9).tolist() == [0, 0, 0]
        made.save(tmp_path / "made.lexloom")
        with pytest.raises(ValueError, match=r"has no texts.*threshold=0\.9"):
            lx.load(tmp_path / "made.lexloom").drop_duplicates()


def test_a_large_group_of_vectors():
    vectors = lx.Vectors(words(200), np.random.default_rng(0).normal(9, size=(200, 4)))
    texts = [f"w{one} w{other}" for one in range(200) for other in range(200)]
    assert len(vectors.embed(texts).drop_duplicates(0.9)) == 1


@pytest.mark.parametrize("texts", [[], [""], ["a"]])
def test_next_to_nothing(texts):
    corpus = lx.Corpus(texts)
    assert list(corpus.duplicates()) == ["first", "second", "score"]
    assert corpus.drop_duplicates().to_list() == texts


@pytest.mark.parametrize("threshold", [0, -1, 80, "0.8", True])
def test_a_threshold_is_a_share_above_zero(shop, threshold):
    with pytest.raises(ValueError, match="threshold must be"):
        shop.duplicates(threshold)
