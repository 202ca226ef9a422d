import lexloom as lx
from lexloom.report.sections.languages import languages


def test_only_a_mix_has_the_section(study):
    english = lx.sample().to_list()[:9]
    assert languages(study(english)) is None
    section = languages(
        study([*english, *["Das Essen war leider kalt und viel zu teuer."] * 3, "ok"])
    )
    assert str(section.findings[0]) == "English (75%), German (25%)"
