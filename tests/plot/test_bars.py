import pytest

import lexloom as lx

CORPUS = lx.Corpus(["fox fox fox red", "hen hen red"], meta={"kind": ["wild", "tame"]})
TOKENS = CORPUS.tokenize()


@pytest.mark.parametrize(
    "data",
    [CORPUS, TOKENS, TOKENS.count(), TOKENS.frequencies(), {"hen": 2, "red": 2, "fox": 3}],
    ids=type,
)
def test_every_input_gives_the_same_bars(data, texts):
    ax = lx.plot.frequencies(data, top=2)
    assert texts(ax.get_yticklabels()) == ["fox", "hen"]
    assert [bar.get_width() for bar in ax.patches] == [3, 2]


def test_groups_get_a_block_each(texts):
    ax = lx.plot.frequencies(TOKENS.frequencies(by="kind"))
    assert texts(ax.texts) == ["tame", "wild"]
    assert texts(ax.get_yticklabels()) == ["hen", "red", "fox", "red"]
    with pytest.warns(lx.LexloomWarning, match="one document.*tame, wild"):
        ax = lx.plot.keyness(CORPUS, "kind", top=1)
    assert (texts(ax.texts), texts(ax.get_yticklabels())) == (["tame", "wild"], ["hen", "fox"])


@pytest.mark.filterwarnings("ignore:Each of these groups is one document")
def test_keyness_has_two_sides():
    table = TOKENS.count().keyness("kind", "wild")
    for ax in (lx.plot.keyness(table), lx.plot.keyness(TOKENS, "kind", "wild")):
        assert [bar.get_width() for bar in ax.patches] == table.g2.tolist()
        assert ax.patches[0].get_facecolor() != ax.patches[-1].get_facecolor()


@pytest.mark.parametrize(
    ("data", "message"),
    [("a text", "lx.Corpus"), (lx.Corpus(""), "nothing to draw"), ({"a": -1}, "0 or more")],
)
def test_bad_input_is_explained(data, message):
    with pytest.raises(lx.LexloomError, match=message):
        lx.plot.frequencies(data)


@pytest.mark.parametrize("name", ["frequencies", "cloud", "keyness", "aspects"])
def test_a_plot_that_ranks_takes_k_as_the_verbs_do(name):
    options = {"by": "subject", "target": "baking"} if name == "keyness" else {}
    draw = getattr(lx.plot, name)
    few, more = (len(draw(lx.sample(), k=k, **options).patches) for k in (2, 4))
    assert more == 2 * few > 0
