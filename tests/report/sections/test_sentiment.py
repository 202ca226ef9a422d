from lexloom.report.sections.sentiment import sentiment


def test_shares_by_group_and_period_are_the_librarys(reviews):
    section = sentiment(reviews)
    is_negative, meta = reviews.corpus.sentiment()["sentiment"] == "negative", reviews.corpus.meta
    _, by_group, by_period = section.tables
    assert by_group.column("Negative") == is_negative.groupby(meta["hotel"]).mean().tolist()
    years = is_negative.groupby(meta["year"]).mean().tolist()
    assert by_period.column("Negative") == [*years[:2], None, None, *years[2:]]
    assert "Most negative: south (100%). Since 2022, negative texts rose from 33%" in str(
        section.findings[0]
    )
    assert all("south" in quote.source for quote in by_group.rows[1][0].quotes)


def test_an_empty_text_is_not_neutral(study):
    assert sentiment(study(["I love it!", "", None])).tables[0].column("Share") == [0, 0, 1]
