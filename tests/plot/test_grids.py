from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot

import lexloom as lx


def test_groups_are_put_together(texts):
    ax = lx.plot.heatmap(lx.Corpus(["fox", "hen", "fox"]).count(), by=["a", "b", "a"])
    assert ax.images[0].get_array().filled(9).tolist() == [[9, 1, 0], [1, 9, 0], [0, 0, 9]]
    assert (texts(ax.get_yticklabels()), ax.get_yticks().tolist()) == (["a", "b"], [0.5, 2])


def test_many_documents_are_sampled_and_their_names_stay_apart():
    ax = lx.plot.heatmap(lx.Corpus([f"w{n % 7} v{n % 11}" for n in range(3000)]))
    assert "1,000 of 3,000" in ax.get_title()
    ax.figure.draw_without_rendering()
    boxes = [label.get_window_extent() for label in ax.get_yticklabels()]
    assert {box.count_overlaps(boxes) for box in boxes} == {1}


def test_any_table_is_drawn_on_the_axes_given_and_left_unchanged(texts):
    table, ax = pd.DataFrame([[1, -0.5], [-0.5, 1]]), pyplot.subplots()[1]
    assert lx.plot.heatmap(table, ax=ax) is ax
    assert ax.images[0].get_clim() == (-0.5, 0.5)
    assert np.diagonal(table).tolist() == [1, 1]
    assert texts(lx.plot.heatmap(pd.DataFrame(np.ones((3, 2), int))).texts) == ["1"] * 6


def test_confusions_are_matched_by_label(texts):
    table = pd.DataFrame([[1, 3], [0, 0]], ["a", "b"], ["b", "a"])
    ax = lx.plot.confusion(SimpleNamespace(confusion=table))
    assert (texts(ax.texts), ax.get_title()) == (["3", "1", "0", "0"], "75.0% of 4 right")
    with pytest.raises(lx.LexloomError, match="same labels"):
        lx.plot.confusion(table[["a"]])
