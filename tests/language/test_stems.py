import pytest

import lexloom as lx


@pytest.mark.parametrize("name", ["english", "porter", "german", "french", "spanish", "russian"])
def test_snowballs_vocabularies(data, name):
    words, stems = (
        (data / "snowball" / name / f"{file}.txt").read_text("utf-8").split("\n")[:-1]
        for file in ("voc", "output")
    )
    if name == "porter":
        stems = [word if len(word) <= 2 else stem for word, stem in zip(words, stems, strict=True)]
    tokens = lx.Tokens.from_lists([words], language="en" if name == "porter" else name)
    assert tokens.stem("porter" if name == "porter" else "snowball").to_lists() == [stems]


@pytest.mark.parametrize(
    ("word", "stem"), [("eing", "e"), ("", ""), ("News", "news"), ("Dog’s", "dog")]
)
def test_one_word(word, stem):
    assert lx.stem(word) == stem


def test_porter_leaves_short_words():
    assert [lx.stem(word, algorithm="porter") for word in ("as", "s", "robbery")] == [
        "as",
        "s",
        "robberi",
    ]


@pytest.mark.parametrize("algorithm", ["snowball", "porter"])
def test_links_stay_whole(algorithm):
    links = ["https://Example.org/Cats", "www.example.org/running", "Ann@example.services"]
    tokens = lx.Corpus(" ".join([*links, "cats.dogs"])).tokenize().stem(algorithm)
    assert tokens.to_lists() == [[*map(str.lower, links), "cats.dog"]]
    assert [lx.stem(link, algorithm) for link in links] == list(map(str.lower, links))
