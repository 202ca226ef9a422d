"""Steps on documents give on a scan what they give in memory."""

import random
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx


def late(corpus):
    """Give values that many batches have none of, and that some have only whole."""
    return [
        None if price < 30 else int(price) if price < 60 else price / 2
        for price in corpus.meta.price
    ]


def marks(corpus):
    return [None if stars is pd.NA or stars else "zero" for stars in corpus.meta.stars]


def cells(corpus):
    """A scan types a function's column by the values that are left."""
    meta = corpus.meta
    own = {name: meta[name].astype(object) for name in ("late", "mark") if name in meta}
    return meta.assign(**{name: it.where(it.notna(), None) for name, it in own.items()})


VERBS = [
    lambda it: it.measure("statistics").filter("tokens > 45 or diversity is None"),
    lambda it: it.measure(late=late, mark=marks).filter("late > 40 or mark == 'zero'"),
    lambda it: it.filter("code >= '4' or stars is None or price == 1.5"),
    lambda it: it.filter("day <= '2024-02' and not stars < price"),
    lambda it: it.filter("note != 'last'"),
    lambda it: it.filter("stars > 9"),
    lambda it: it.head(30),
    lambda it: it.head(0),
    lambda it: it.sample(25, seed=3),
    lambda it: it.sample(999),
    lambda it: it.chunks(20),
    lambda it: it.clean(punctuation=True).with_meta(shop="north"),
]


@pytest.fixture
def path(table):
    for name in ("all.csv", "all.csv.gz"):
        table.assign(note=[None] * (len(table) - 1) + ["last"]).to_csv(name, index=False)
    return "all.csv"


@settings(max_examples=30)
@given(
    verbs=st.lists(st.sampled_from(VERBS), min_size=1, max_size=3),
    size=st.integers(1500, 30_000),
    suffix=st.sampled_from(["", ".gz"]),
)
def test_any_steps_in_any_batches(path, verbs, size, suffix):
    scan, whole = lx.scan(path + suffix, "text", batch_bytes=size), lx.read(path, "text")
    for verb in verbs:
        scan, whole = verb(scan), verb(whole)
    found = scan.collect()
    assert (found.to_list(), found.names) == (whole.to_list(), whole.names)
    assert found.recipe == scan.recipe == whole.recipe
    pd.testing.assert_frame_equal(cells(found), cells(whole), check_index_type=False)
    assert len(scan) == len(whole)


@pytest.mark.parametrize("verb", [VERBS[number] for number in (0, 1, 6, 8)])
def test_every_result(path, same, verb):
    both = verb(lx.scan(path, "text", batch_bytes=900)), verb(lx.read(path, "text"))
    same(*(it.count().tfidf() for it in both))
    scan, whole = (it.tokenize().sample(9).filter("stars != 1").head(4) for it in both)
    assert (scan.collect().to_lists(), scan.names) == (whole.to_lists(), whole.names)
    for suffix in ("csv", "jsonl", "parquet"):
        for name, corpus in zip("ab", both, strict=True):
            corpus.export(f"{name}.{suffix}")
    for suffix in ("csv", "jsonl"):
        assert Path(f"a.{suffix}").read_bytes() == Path(f"b.{suffix}").read_bytes()
    pd.testing.assert_frame_equal(pd.read_parquet("a.parquet"), pd.read_parquet("b.parquet"))


@pytest.mark.parametrize("condition", ["code < 5", "note > 1", "strs > 1", "stars >"])
def test_errors_are_those_of_memory(path, condition):
    messages = []
    for read in (lx.read, lambda *it: lx.scan(*it, batch_bytes=900)):
        with pytest.raises(lx.LexloomError) as caught:
            len(read(path, "text").filter(condition))
        messages.append(str(caught.value).partition("such as")[0])
    assert messages[0] == messages[1]


@pytest.fixture
def small_heads(monkeypatch):
    monkeypatch.setattr("lexloom.scale.planning.HEAD_SIZE", 60)


@pytest.mark.usefixtures("small_heads")
@pytest.mark.parametrize("n", [0, 1, 7, 40, 45])
@pytest.mark.parametrize("verb", [lambda it: it, lambda it: it.sentences().measure("statistics")])
def test_head_reads_no_further(same, verb, n):
    for name in ("in/x/a", "in/x/b", "in/y/c"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        rows = (f'{{"text": "Row {row}. It is.", "n": {row}}}\n' for row in range(40))
        Path(f"{name}.jsonl").write_text("".join(rows))
    whole = verb(lx.read("in", "text")).head(n)
    for name in ("in/x/b", "in/y/c"):
        with Path(f"{name}.jsonl").open("a") as file:
            file.write("{broken\n")
    scan = verb(lx.scan("in", "text")).head(n)
    assert scan.collect().meta.equals(whole.meta)
    if n:
        same(scan.count(), whole.count())


@pytest.mark.usefixtures("small_heads")
def test_head_of_text_files(same):
    Path("in").mkdir()
    for number in range(9):
        Path(f"in/{number}.txt").write_text("A line.\n" * 5)
    for unit in ("file", "line"):
        same(lx.scan("in", unit=unit).head(3), lx.read("in", unit=unit).head(3))


def test_only_the_documents_that_are_needed_are_measured(path):
    seen = []
    scan = lx.scan(path, "text", batch_bytes=900).measure(n=lambda it: seen.extend(it) or it.names)
    for picked in (scan.head(2), scan.sample(2)):
        seen.clear()
        assert picked.collect().to_list() == seen
    assert len(scan.filter("n > 2").head(2).collect()) == 2
    assert len(seen) < 30


def test_a_function_that_gives_other_values_each_time(path):
    rolls = random.Random(0)
    scan = lx.scan(path, "text").measure(n=lambda it: [rolls.random() for _ in it])
    with pytest.raises(lx.LexloomError, match="other values when it was called again"):
        scan.filter("n > 0.5").sample(3).collect()


def test_a_clash_is_told_once(path):
    scan = lx.scan(path, "text", batch_bytes=3000).with_meta(types=1).measure("statistics")
    with pytest.warns(lx.LexloomWarning, match='"_types"') as caught:
        assert "_types" in scan.collect().meta
    assert len(caught) == 1
