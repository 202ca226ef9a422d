import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import lexloom as lx
from lexloom.report.sections.similarity import (
    MOST_ROWS,
    SHADES,
    document_similarity,
    group_similarity,
)


def test_scores_follow_their_names_when_rows_are_sorted_by_group(study):
    texts = ["red fox", "blue owl", "red hen", "blue red owl"]
    section = document_similarity(study(texts, label="kind", kind=list("baba")))
    values = section.values
    weights = TfidfVectorizer().fit_transform(texts)[[1, 3, 0, 2]]
    assert [name[:2] for name in values["names"]] == ["#1", "#3", "#0", "#2"]
    np.testing.assert_allclose(values["scores"], (weights @ weights.T).toarray(), rtol=1e-6)
    assert values["bands"] == {0: ("a", 2), 2: ("b", 2)}
    assert section.tables[0].rows[0][:2] == ("#1: blue owl", "#3: blue red owl")


def test_the_samples_subjects_show_as_blocks(study):
    shades = np.array(document_similarity(study(lx.sample(), label="subject")).values["shades"])
    same = np.kron(np.eye(6), np.ones((12, 12))) == 1
    assert shades[same & ~np.eye(72, dtype=bool)].mean() > 4
    assert shades[~same].mean() < 1


def test_identical_and_unrelated_documents_have_a_scale(study):
    same = document_similarity(study(["red fox"] * 6)).values
    assert same["shades"][0][1] == SHADES - 1
    apart = document_similarity(study([f"w{number}" for number in range(6)]))
    assert (apart.values["shades"][0][1], apart.tables) == (0, [])


def test_groups_get_a_heatmap_when_documents_do_not_all_fit(study):
    def of(count):
        texts = ["red fox", "red hen", "owl"] * (count // 3)
        return group_similarity(study(texts, label="kind", kind=[10, 9, 11] * (count // 3)))

    assert of(MOST_ROWS) is None
    assert of(MOST_ROWS + 3).values["names"] == ["9", "10", "11"]


def test_the_closest_pair_is_of_all_groups_and_the_heatmap_says_what_it_lacks(study):
    texts = [f"fox w{number}" for number in range(MOST_ROWS)] * 2 + ["red owl"] * 2
    section = group_similarity(study(texts, label="kind", kind=[*range(MOST_ROWS)] * 2 + [98, 99]))
    assert section.tables[0].rows[0][:2] == ("98", "99")
    assert f"The heatmap has the {MOST_ROWS} largest" in section.note
