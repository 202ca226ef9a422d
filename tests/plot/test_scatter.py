import pytest

import lexloom as lx


def test_groups_differ_in_colour_and_shape():
    dots = lx.plot.map(lx.sample(), by="subject").collections
    assert [len(group.get_offsets()) for group in dots] == [12] * 6
    assert len({group.get_facecolor().tobytes() for group in dots}) == 6
    assert len({group.get_paths()[0].vertices.tobytes() for group in dots}) == 6


def test_clusters_are_named_and_empty_documents_counted(texts):
    counts = lx.Corpus(["red fox", "", "red fox den", "tea pot"]).count()
    clusters = counts.cluster(2)
    ax = lx.plot.map(counts, by=clusters)
    assert ax.get_title() == "Map of 3 documents (1 empty left out)"
    assert texts(ax.get_legend().get_texts())[0] == f"0: {clusters.labels[0]}"


def test_small_groups_are_pooled(texts):
    ax = lx.plot.map(lx.sample(), by=[number % 30 for number in range(72)])
    assert texts(ax.get_legend().get_texts())[-1] == "7 more"


@pytest.mark.parametrize(
    "data",
    [lx.Vectors(["fox", "hen"], [[1, 0], [1, 1]]), lx.Corpus(["fox hen", "hen"]).count()],
    ids=type,
)
def test_words_are_labelled_and_unknown_ones_named(data, texts):
    with pytest.warns(lx.LexloomWarning, match="blorp"):
        ax = lx.plot.map(data, ["hen", "blorp", "fox"])
    assert texts(ax.texts) == ["hen", "fox"]
