import pandas as pd

import lexloom as lx
from lexloom.report.contents import Contents


def test_reviews_lead_with_opinions_and_end_with_the_method(reviews):
    contents = Contents.of(reviews)
    headings = [section.heading for section in contents.sections]
    assert headings[:4] == ["Themes", "Sentiment", "Praise and blame", "Trends"]
    assert headings[-1] == "Method"
    assert contents.size.endswith("2 groups by hotel, 2018 to 2023")
    exec("\n".join(contents.code[4:]), names := {"corpus": reviews.corpus, "pd": pd})
    assert names["aspects"]["aspect"].isin(["bed"]).any()


def test_texts_without_opinions_do_not_lead_with_them(study):
    contents = Contents.of(study(lx.sample(), label="subject"))
    assert [it.label for it, _ in contents.findings] == ["Main themes", "What sets groups apart"]
    headings = [section.heading for section in contents.sections]
    assert headings.index("Sentiment") > headings.index("Words and phrases")
    assert dict(contents.absent)["Praise and blame"] == "These texts hold few opinions."


def test_another_language_says_what_it_lacks(study):
    absent = dict(Contents.of(study(lx.Corpus(["Der Kellner war nett."], language="de"))).absent)
    assert all("not German" in absent[it] for it in ("Sentiment", "Praise and blame", "Names"))
