import csv

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexloom.reading.writing import write_table


def test_text_is_guarded_and_numbers_are_not(tmp_path):
    texts = ["=1+1", "+1", "-x", "@a", "\tb", "\rc"]
    write_table(pd.DataFrame({"=h": pd.Categorical(texts), "n": -1}), tmp_path / "a.csv")
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [["'=h", "n"], *(["'" + text, "-1"] for text in texts)]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_other_peoples_apostrophes_stay(save, read, end):
    path = save("a.csv", f'\ufeff"id","text"{end}"1","\'=1"{end}')
    assert read(path, text="text").texts == ["'=1"]


@given(
    st.lists(st.text("'=-\t\r\n\",;a é\0"), min_size=1, max_size=5),
    st.sampled_from([".csv", ".tsv"]),
    st.booleans(),
)
def test_round_trip(tmp_path, read, texts, suffix, alone):
    meta = {} if alone else {"-note": [text + "x" for text in texts]}
    write_table(pd.DataFrame({**meta, "text": texts}), tmp_path / f"a{suffix}")
    found = read(tmp_path / f"a{suffix}", text="text")
    assert (found.texts, found.meta, found.said) == (texts, meta, "")
