import numpy as np
import pytest

import lexloom as lx
from lexloom.report.sections.document_map import MOST_KINDS, document_map


def test_each_point_has_its_documents_name_and_group(study):
    corpus = lx.sample()
    values = document_map(study(corpus, label="subject")).values
    kinds = {text.title: values["kinds"][kind] for _, _, kind, _, text in values["points"]}
    assert kinds == corpus.meta["subject"].to_dict()
    spots = np.array([point[:2] for point in values["points"]])
    assert (spots.min(), spots.max()) == (3, 97)


def test_colours_stand_for_the_largest_groups_or_else_for_themes(study):
    kinds = document_map(study(lx.sample(), label="kind", kind=np.arange(72) % 30)).values["kinds"]
    assert (len(kinds), kinds[-1]) == (MOST_KINDS + 1, "(others)")
    found = study(lx.sample())
    assert set(document_map(found).values["kinds"]) == set(found.theme_titles.values())


def test_a_few_long_documents_are_mapped_by_their_passages(study):
    texts = lx.sample().to_list()
    books = study([" ".join(texts[:36]), " ".join(texts[36:])], names=["one", "two"])
    values = document_map(books).values
    assert (len(values["points"]), values["kinds"]) == (10, ["one", "two"])


@pytest.mark.parametrize("texts", [["fox", "hen"], ["red fox"] * 30])
def test_too_few_distinct_spots_make_no_map(study, texts):
    assert document_map(study(texts)) is None
