import numpy as np
import pytest

import lexloom as lx
from lexloom.report.sections.document_map import MOST_KINDS, document_map


def test_each_point_has_its_documents_name_and_group(study):
    corpus = lx.sample()
    values = document_map(study(corpus, label="subject")).values
    kinds = {name: values["kinds"][kind] for _, _, kind, name, _ in values["points"]}
    assert kinds == corpus.meta["subject"].to_dict()
    spots = np.array([point[:2] for point in values["points"]])
    assert (spots.min(), spots.max()) == (3, 97)


@pytest.mark.parametrize(
    ("options", "colouring", "count", "last"),
    [
        ({"label": "kind", "kind": np.arange(72) % 30}, "kind", MOST_KINDS + 1, "(others)"),
        ({"year": 2000 + np.arange(72) % 10}, "year", 5, "from 2008"),
    ],
)
def test_what_the_colours_stand_for(study, options, colouring, count, last):
    values = document_map(study(lx.sample(), **options)).values
    assert (values["colouring"], len(values["kinds"])) == (colouring, count)
    assert values["kinds"][-1] == last


def test_a_few_long_documents_are_mapped_by_their_passages(study):
    texts = lx.sample().to_list()
    books = study([" ".join(texts[:36]), " ".join(texts[36:])], names=["one", "two"])
    values = document_map(books).values
    assert (values["noun"], values["kinds"]) == ("passage", ["one", "two"])


@pytest.mark.parametrize("texts", [["fox", "hen"], ["red fox"] * 30])
def test_too_few_distinct_spots_make_no_map(study, texts):
    assert document_map(study(texts)) is None
