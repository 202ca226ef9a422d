import lexloom as lx
from lexloom.report.sections.frequent import frequent_terms


def _rows(study):
    return [[(row[0].title, row[1]) for row in it.rows] for it in frequent_terms(study).tables]


def test_phrases_cross_no_stop_word_or_sentence_end(study):
    words, phrases = _rows(study(["Cats and dogs. Dry food, dry food."]))
    assert (words[0], phrases) == (("dry", 2), [("dry food", 2)])


def test_lists_are_about_the_subject_and_spelled_as_it_is(study):
    text = "RT: not 2 years, not a year, not u. United States, years, United States, one state"
    words, phrases = _rows(study([text], steps={"stem": True}).about_subjects())
    assert (words, phrases) == (
        [("states", 3), ("years", 3), ("united", 2)],
        [("united states", 2)],
    )


def test_a_chinese_phrase_has_no_space(study):
    corpus = lx.Corpus(["酒店服务很好。", "我喜欢酒店服务。", "早餐太贵。"], language="zh")
    assert _rows(study(corpus))[1] == [("酒店服务", 2)]
