import tarfile

import pytest

import lexloom as lx


def remaining(text, *words, **options):
    return lx.Corpus(text).tokenize().words().drop_stopwords(*words, **options).to_lists()[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("They’ll say it isn't ready", "say isn't ready"),
        ("fire system bill interest", "fire system bill interest"),
        ("THE soup was not good", "soup not good"),
    ],
)
def test_the_default_list(text, expected):
    assert remaining(text) == expected.split()


def test_other_lists_and_changes():
    assert remaining("the fire burns", "sklearn") == ["burns"]
    assert remaining("the Fire burns", ["FIRE"]) == ["the", "burns"]
    assert remaining("the fire is out", extra="fire", keep=["Out"]) == ["out"]
    assert remaining("the fire", []) == ["the", "fire"]


def test_an_unknown_list_is_an_error():
    with pytest.raises(ValueError, match="no stop list"):
        lx.Corpus("a", language="zu").tokenize().drop_stopwords()
    with pytest.raises(ValueError, match='Did you mean "english"'):
        lx.stopwords("englsh")


def test_the_nltk_list_has_the_words_of_nltk(data):
    with tarfile.open(data / "nltk" / "nltk_data.tar.xz", "r|xz") as archive:
        member = next(file for file in archive if file.name.endswith("stopwords/english"))
        words = archive.extractfile(member).read().decode().split()
    assert lx.stopwords("nltk") == lx.stopwords("NLTK") == sorted(words)
    assert remaining("The soup isn’t good", "nltk") == ["soup", "good"]


SENTENCES = [
    ("ar", "هذا الكتاب ليس في البيت", "الكتاب ليس البيت"),
    ("da", "Det er ikke en god bog", "ikke god bog"),
    ("de", "Das ist nicht für den Hund", "nicht Hund"),
    ("el", "ΑΥΤΌΣ δεν είναι στο σπίτι", "δεν σπίτι"),
    ("es", "El perro no está en la casa", "perro no casa"),
    ("fi", "Se ei ole hänen koira", "ei koira"),
    ("fr", "C’est qu'il n'est pas dans la maison", "n' pas maison"),
    ("hi", "यह किताब अच्छी नहीं है", "किताब अच्छी नहीं"),
    ("hu", "Ez a könyv nem volt jó", "könyv nem jó"),
    ("id", "Buku ini tidak ada di rumah", "Buku tidak rumah"),
    ("it", "Non c'è il cane nella casa", "Non cane casa"),
    ("nl", "Het is niet m'n boek", "niet boek"),
    ("no", "Det er ikke en god bok", "ikke god bok"),
    ("pl", "To nie jest mój pies", "nie pies"),
    ("pt", "O cão não está na casa", "cão não casa"),
    ("ro", "Câinele și pisica şi el nu sunt în casă", "Câinele pisica nu casă"),
    ("ru", "Это не её книга", "не книга"),
    ("sv", "Det är inte en bra bok", "inte bra bok"),
    ("tr", "BİZ İÇİN bu kitap iyi değil", "kitap iyi değil"),
    ("zh", "我们的咖啡不便宜", "咖啡 不 便宜"),
    ("ja", "私はその映画を見ない", "映画 見 ない"),
    ("ko", "나는 그 영화를 안 봤다", "영화를 안 봤다"),
    ("th", "ฉันไม่ชอบกาแฟนี้", "ไม่ ชอบ กาแฟ"),
]


@pytest.mark.parametrize(("language", "text", "expected"), SENTENCES)
def test_other_languages_keep_content_and_negations(language, text, expected):
    tokens = lx.Corpus(text, language=language).tokenize().drop_stopwords()
    assert tokens.to_lists() == [expected.split()]


@pytest.mark.parametrize("language", [language for language, *_ in SENTENCES])
def test_each_listed_word_is_one_lower_case_token(language):
    words = [word for word in lx.stopwords(language) if language == "en" or "'" not in word[:-1]]
    texts = [word + "anno" if word.endswith("'") else word for word in words]
    tokens = lx.Corpus(texts, language=language).tokenize().lower()
    assert tokens.to_lists() == [[it, "anno"] if it.endswith("'") else [it] for it in words]
