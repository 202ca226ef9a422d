"""The languages of a mixed corpus."""

from lexloom.explore.sampling import evenly_spaced
from lexloom.language.codes import language_name
from lexloom.report.study import Study
from lexloom.report.views import Chart, Excerpts, Finding, Section, Table, listed, percent

MOST_TEXTS = 2000
EXAMPLES = 4
_SURE = 0.8
_SHORTEST = 20  # Bytes.
_FEWEST, _RAREST, _MIXED = 2, 0.005, 0.03
"""A language needs so many texts and such a share, and the lesser ones together this share."""


def languages(study: Study) -> Section | None:
    passages = study.passages.sample(MOST_TEXTS)
    found = passages.corpus.languages().reset_index(drop=True)
    is_told = (found["language_confidence"] >= _SURE) & (passages.corpus._texts.sizes >= _SHORTEST)
    codes = found["language"][is_told]
    sizes = codes.value_counts()
    sizes = sizes[sizes >= max(_FEWEST, _RAREST * len(codes))]
    if sizes.iloc[1:].sum() <= _MIXED * len(codes):
        return None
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
