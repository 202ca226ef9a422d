from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq
import pytest

import lexloom as lx
from lexloom.scale import vocabulary


@pytest.mark.parametrize("suffix", ["parquet", "csv", "jsonl"])
def test_shards_hold_the_rows_of_one_file(notes, suffix):
    scan = lx.scan(notes, "text", batch_bytes=2000)
    scan.export(f"one.{suffix}")
    scan.export(f"many.{suffix}", shards=9)
    scan.export(f"many.{suffix}", shards=5)
    files = sorted(Path(f"many.{suffix}").iterdir())
    many, one = lx.read(files, text="text").to_pandas(), lx.read(f"one.{suffix}", text="text")
    assert many.pop("file").value_counts().tolist() == [15, 15, 14, 14, 14]
    pd.testing.assert_frame_equal(many, one.to_pandas())
    if suffix == "parquet":
        assert {pq.read_schema(it) for it in files} == {pq.read_schema("one.parquet")}


def test_shards_replace_neither_their_input_nor_other_files(notes):
    lx.scan(notes, "text").export("out.csv", shards=2)
    with pytest.raises(ValueError, match="holds the input"):
        lx.scan("out.csv", "text").export("out.csv", shards=1)
    Path("out.csv/mine.txt").touch()
    with pytest.raises(ValueError, match="other files"):
        lx.scan(notes, "text").export("out.csv", shards=1)


@pytest.mark.parametrize(
    "limits", [{"min_docs": 2}, {"max_terms": 40}, {"max_terms": 9, "binary": True}]
)
def test_terms_in_many_partitions(notes, same, monkeypatch, limits):
    monkeypatch.setattr(vocabulary, "_BYTES_A_PARTITION", 3000)
    whole = lx.read(notes, text="text").count(**limits)
    same(lx.scan(notes, "text", batch_bytes=4000).count(**limits), whole)


def test_too_many_dropped_terms_are_not_gathered(notes, monkeypatch):
    monkeypatch.setattr(vocabulary, "MOST_DROPPED", 10)
    counts = lx.scan(notes, "text").count(min_docs=9).save("out")
    assert "the" in counts.terms
    with pytest.raises(lx.LexloomError, match="too many"):
        _ = counts.dropped_terms
