"""The languages of a mixed corpus."""

from lexloom.explore.sampling import evenly_spaced
from lexloom.language.codes import language_name
from lexloom.report.study import Study
from lexloom.report.views import Chart, Excerpts, Finding, Section, Table, listed, percent

EXAMPLES = 4


def languages(study: Study) -> Section | None:
    if study.mix is None:
        return None
    passages, codes, sizes = study.mix.passages, study.mix.codes, study.mix.sizes
    shares, links = sizes / len(codes), []
    for code, share in shares.items():
        rows = codes.index[codes == code]
        quotes = (study.quote(passages, row) for row in rows[evenly_spaced(len(rows), EXAMPLES)])
        caption = f"{percent(share)} of the {passages.noun}s."
        links.append(Excerpts(language_name(str(code)), caption, tuple(quotes)))
    table = Table.of(
        "languages",
        ("Language", "link", links),
        (f"{passages.noun}s".title(), "count", sizes),
        ("Share", "share", shares),
        chart=Chart("bar", ["Share"]),
    )
    notes = [
        f"Shares of the {len(codes):,} {passages.noun}s whose language is clear.",
        f"The rest of this report reads all as {language_name(study.corpus.language)}. "
        "For one language alone, first run “lexloom languages PATH --keep CODE -o FILE”.",
        passages.note,
    ]
    finding = Finding("Languages", listed(links[:4], map(percent, shares)))
    return Section(
        "Languages", notes, [table], [finding], f"languages = {passages.code}.languages()"
    )
