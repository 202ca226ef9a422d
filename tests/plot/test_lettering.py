from pathlib import Path

import pandas as pd
import pytest
from matplotlib import get_data_path
from matplotlib.text import Text

import lexloom as lx
from lexloom.plot import lettering

PLOTS = {
    "frequencies": lambda word: lx.plot.frequencies({word: 1}),
    "cloud": lambda word: lx.plot.cloud({word: 1}),
    "keyness": lambda word: lx.plot.keyness(lx.Corpus(list("abab")), [word, "x"] * 2, word),
    "heatmap": lambda word: lx.plot.heatmap(lx.Corpus(["a"], names=[word])),
    "confusion": lambda word: lx.plot.confusion(pd.DataFrame([[1]], [word], [word])),
    "trend": lambda word: lx.plot.trend(pd.DataFrame([[1]], pd.Index([word], name=word), [word])),
    "map": lambda word: lx.plot.map(lx.Corpus(["a"], names=[word]), by=[word]),
}


@pytest.mark.filterwarnings("ignore:No font that Matplotlib", "ignore:Matplotlib 3.10 draws")
@pytest.mark.parametrize("plot", PLOTS)
def test_formulas_and_scripts_are_drawn_as_text(plot):
    ax = PLOTS[plot](r"_$\no$ 茶 किताब كتاب")
    drawn = [text.get_text() for text in ax.findobj(Text)] + [p.get_label() for p in ax.patches]
    assert any(r"_$\no$" in text for text in drawn)


@pytest.mark.parametrize("plot", PLOTS)
def test_a_script_without_a_font_is_named(plot, monkeypatch):
    monkeypatch.setattr(lettering, "_installed", dict)
    with pytest.warns(lx.LexloomWarning, match="Chinese.*Devanagari.*font="):
        PLOTS[plot]("茶 किताब")


def test_an_old_matplotlib_owns_up_to_scripts_that_it_cannot_lay_out(monkeypatch):
    monkeypatch.setattr(lettering, "SHAPES_TEXT", False)
    lx.plot.frequencies({"café": 2, "слово": 1})
    with pytest.warns(lx.LexloomWarning, match="Arabic, Hebrew letters"):
        lx.plot.frequencies({"שלום": 2, "كتاب": 1})


def test_an_installed_font_fills_in(texts):
    word = "\N{SCRIPT SMALL G}"  # Of the fonts that come with Matplotlib, only STIX has it.
    assert texts(lx.plot.frequencies({word: 1}).get_yticklabels()) == [word]


def test_a_font_is_a_name_or_a_file():
    file = Path(get_data_path(), "fonts", "ttf", "DejaVuSerif.ttf")
    for font in (file, "dejavu serif"):
        label = lx.plot.frequencies({"a": 1}, font=font).get_yticklabels()[0]
        assert label.get_fontname() == "DejaVu Serif"
    with pytest.raises(lx.LexloomError, match="neither an installed font"):
        lx.plot.cloud({"a": 1}, font=__file__)


def test_long_names_keep_both_ends():
    (label,) = lettering.Lettering(None).spell(["minutes/" + "x" * 90 + "/07.txt"])
    assert (label[:8], label[-7:], len(label)) == ("minutes/", "/07.txt", lettering.LONGEST)


def test_codes_do_not_make_a_label_too_long(monkeypatch):
    monkeypatch.setattr(lettering, "_installed", dict)
    with pytest.warns(lx.LexloomWarning, match="Chinese"):
        labels = lettering.Lettering(None).spell(["茶" * 20, "tea 茶"])
    assert labels == ["[U+8336][U+8336]…[U+8336]", "tea [U+8336]"]
