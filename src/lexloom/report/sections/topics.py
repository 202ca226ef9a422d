"""What the texts are about."""

import pandas as pd

from lexloom.report.charts import line
from lexloom.report.passages import CHUNK_WORDS
from lexloom.report.sections import Section
from lexloom.report.study import MOST_GROUPS, Study, opening
from lexloom.report.views import Table, Term, terms_by

OPENING_CHARACTERS = 160


def topics(study: Study) -> Section | None:
    found, passages = study.topics, study.passages
    if found is None:
        return None
    scores, shares = found.scores, found.shares()
    terms = terms_by(found.top_terms(10), "topic")
    typical = found.typical(1).set_index("topic")["document"]
    scores = scores.reset_index(drop=True)[scores.any(axis=1).to_numpy()]
    owners = passages.owners[scores.index]
    by_group, by_period = _shares_by_group(study, scores), None
    if study.timeline:
        by_period = scores.groupby(study.timeline.periods.array[owners]).mean()
    cards = []
    for topic in shares.index:
        if topic not in typical.index:
            continue
        row = passages.corpus._documents.position(typical[topic])
        cards.append(
            {
                "number": topic,
                "share": shares[topic],
                "terms": [Term(term) for term in terms.get(topic, ())],
                "source": study.name(passages.owners[row]),
                "opening": opening(passages.corpus, row, OPENING_CHARACTERS),
                "leader": None if by_group is None else by_group[topic].nlargest(1).to_dict(),
                "line": None
                if by_period is None or len(by_period) < 2
                else line(100 * by_period[topic]),
            }
        )
    table = Table.of(
        "topics",
        ("Topic", "count", [card["number"] for card in cards]),
        ("Share, %", "decimal", [100 * card["share"] for card in cards]),
        ("Terms", "terms", [card["terms"] for card in cards]),
    )
    values = {"cards": cards, "table": table, "passages": passages, "chunk_words": CHUNK_WORDS}
    code = (
        f"{passages.code}\ntopics = passage_counts.topics({len(shares)})\n"
        "topic_terms, topic_shares = topics.terms, topics.shares()"
    )
    return Section("Topics", "topics.html", values, code)


def _shares_by_group(study: Study, scores: pd.DataFrame) -> pd.DataFrame | None:
    """Average over the groups, or over the documents if they are a few long ones."""
    owners = study.passages.owners[scores.index]
    if study.groups is not None:
        keys = study.groups.astype(str).to_numpy()[owners]
    elif study.passages.is_cut and len(study.corpus) <= MOST_GROUPS:
        keys = pd.Series(map(study.name, owners)).to_numpy()
    else:
        return None
    means = scores.groupby(keys).mean()
    return means if len(means) > 1 else None
