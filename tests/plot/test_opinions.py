import pytest

import lexloom as lx

REVIEWS = lx.Corpus(
    ["The food was great.", "I loved the food.", "The food was awful.", "Rude staff."],
    meta={"shop": ["$a$", "$a$", "b", "b"]},
)


def test_bars_show_their_counts():
    ax = lx.plot.aspects(REVIEWS)
    assert [it.get_text() for it in ax.get_yticklabels()] == ["food (3)", "staff (1)"]
    assert [[bar.get_width() for bar in side] for side in ax.containers] == [[-1, -1], [2, 0]]
    assert [it.get_text() for it in ax.texts] == ["1", "1", "2", ""]


def test_a_grouped_table():
    ax = lx.plot.aspects(REVIEWS.aspects(by="shop"))
    assert [it.get_text() for it in ax.get_yticklabels()] == [
        "$a$: food (2)",
        "b: food (1)",
        "b: staff (1)",
    ]


@pytest.mark.parametrize("data", [lx.Corpus("Oh!"), "text"])
def test_nothing_to_draw(data):
    with pytest.raises(lx.LexloomError):
        lx.plot.aspects(data)
