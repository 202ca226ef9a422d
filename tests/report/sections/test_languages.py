import lexloom as lx
from lexloom.report.sections.languages import languages
from lexloom.report.sections.method import preparing_code


def test_only_a_mix_has_the_section(study):
    english = lx.sample().to_list()[:9]
    assert languages(study(english)) is None
    section = languages(
        study([*english, *["Das Essen war leider kalt und viel zu teuer."] * 3, "ok"])
    )
    assert str(section.findings[0]) == "English (75%), German (25%)"


def test_the_other_languages_stop_words_go_unless_the_main_one_uses_them_more(study):
    english = ["The war went on for years, and the war was hard on the farmers."] * 9
    german = ["Das Essen war leider kalt und die Suppe ist nicht billig."] * 3
    made = study(english + german).about_subjects()
    words = set(made.top_words["term"])
    assert {"war", "suppe"} <= words
    assert not words & {"das", "und", "die", "nicht", "the"}
    assert ".drop_stopwords(words='de', keep=['war', 'was'])" in preparing_code(made)
    assert made.has_own_terms


def test_a_mix_may_lack_the_language_that_was_given(study):
    texts = [
        "Das Essen war leider kalt und viel zu teuer.",
        "La comida estaba fría y era muy cara.",
    ]
    words = set(study(lx.Corpus(texts * 3, language="en")).about_subjects().top_words["term"])
    assert {"essen", "comida"} <= words
    assert not words & {"und", "la"}
