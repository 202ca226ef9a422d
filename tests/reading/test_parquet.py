import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import lexloom as lx
from lexloom.reading import parquet

ROWS = 20_000


def repeated(value, rows=ROWS):
    return pa.DictionaryArray.from_arrays(np.zeros(rows, np.int32), [value])


def lists(values, rows):
    return pa.ListArray.from_arrays([0] * rows + [len(values)], values)


@pytest.fixture(params=["read", "scan", "batches"])
def count(request):
    options = {"batch_bytes": 50} if request.param == "batches" else {}
    reader = lx.read if request.param == "read" else lx.scan
    return lambda path: len(reader(path, text="text", **options))


@pytest.mark.parametrize("store_schema", [True, False])
@pytest.mark.parametrize("place", ["text", "metadata", "list", "struct"])
def test_a_long_value_in_many_rows_is_refused(tmp_path, count, place, store_schema):
    long, short = repeated("a" * 1_000_000), repeated("a")
    columns = {
        "text": {"text": long},
        "metadata": {"text": short, "note": long},
        "list": {"text": ["a", "b"], "notes": lists(long, 2)},
        "struct": {"text": short, "user": pa.StructArray.from_arrays([long], ["note"])},
    }[place]
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table(columns), path, compression="zstd", store_schema=store_schema)
    with pytest.raises(lx.LexloomError, match="too large"):
        count(path)


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"text": pa.nulls(500_000, pa.string())}, {}),
        ({"text": ["a"], "list": lists(pa.array(np.zeros(500_000, bool)), 1)}, {}),
        ({"text": ["a" * 5_000_000]}, {"use_dictionary": False}),
        ({"text": ["a"] * 500, "id": pa.array([b"a" * 9999] * 500, pa.binary(9999))}, {}),
        (
            {"text": ["a" * 9999] * 500},
            {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"},
        ),
    ],
    ids=["runs", "nested", "compressed", "fixed", "prefixes"],
)
def test_other_expansions_are_refused(tmp_path, monkeypatch, count, columns, options):
    monkeypatch.setattr(parquet, "ALWAYS_UNPACKED", 1 << 20)
    path = tmp_path / "a.parquet"
    pq.write_table(pa.table(columns), path, compression="zstd", **options)
    with pytest.raises(lx.LexloomError, match="too large"):
        count(path)


def test_row_groups_share_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "ALWAYS_UNPACKED", 4 << 20)
    path, table = tmp_path / "a.parquet", pa.table({"text": repeated("a" * 10_000, 1000)})
    pq.write_table(table, path, row_group_size=200, compression="zstd")
    with pytest.raises(lx.LexloomError, match="too large"):
        lx.read(path, text="text")


@pytest.mark.parametrize("encoding", [None, "DELTA_BYTE_ARRAY"])
def test_one_long_text_among_many_short_ones_is_read(tmp_path, encoding):
    texts = ["a" * 1_000_000] + ["yes", "no"] * ROWS
    path, table = tmp_path / "a.parquet", pa.table({"text": texts})
    pq.write_table(table, path, use_dictionary=not encoding, column_encoding=encoding)
    assert lx.read(path, text="text").to_list() == texts


@pytest.mark.parametrize(
    ("index", "own", "added"),
    [
        (["u17", "u99"], {}, {"index": ["u17", "u99"]}),
        ([17, 4], {"index": ["a", "b"]}, {"index_2": [17, 4]}),
        ([["a", "a"], [7, 3]], {}, {"index": ["a", "a"], "index_2": [7, 3]}),
        (pd.Index(["u17", "u99"], name="user"), {}, {"user": ["u17", "u99"]}),
        (None, {"n": [1, 2]}, {}),
    ],
)
def test_a_pandas_index_is_kept_as_metadata(index, own, added, tmp_path):
    path, columns = tmp_path / "a.parquet", {"text": ["bake bread", "roses"], **own}
    pd.DataFrame(columns, index).to_parquet(path)
    assert lx.read(path, text="text").meta.to_dict("list") == own | added
    for source in (lx.read(path, text="text"), lx.scan(path, text="text", batch_bytes=1)):
        source.export(tmp_path / "out.parquet")
        assert pq.read_table(tmp_path / "out.parquet").to_pydict() == columns | added
