import random
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lexloom as lx
from lexloom.scale import deduplicating


def written(texts):
    pd.DataFrame({"id": range(len(texts)), "text": texts}).to_csv("in.csv", index=False)
    return lx.read("in.csv", text="text")


def drifting(seed, families, words):
    """Each text is an edit of the last of its family, so a copy of a copy may be kept."""
    pick, texts = random.Random(seed), []
    latest = [[f"w{pick.randrange(3000)}" for _ in range(words)] for _ in range(families)]
    for _ in range(12 * families):
        own = pick.choice(latest)
        for _ in range(pick.randrange(2 + words // 25)):
            own[pick.randrange(words)] = f"w{pick.randrange(3000)}"
        texts.append(" ".join(own[: words - pick.randrange(2)]))
    return texts


@settings(max_examples=15)
@given(
    st.lists(
        st.lists(st.sampled_from(["a", "B", "c!", "猫"]), max_size=8).map(" ".join), min_size=1
    ),
    st.sampled_from([None, 0.3, 1]),
    st.integers(20, 300),
)
def test_equal_to_memory_on_any_texts(same, texts, threshold, size):
    whole = written(texts).drop_duplicates(threshold)
    same(lx.scan("in.csv", "text", batch_bytes=size).drop_duplicates(threshold), whole)


@pytest.mark.parametrize("block", [9000, deduplicating.BLOCK])
@pytest.mark.parametrize(("words", "threshold"), [(30, 0.8), (400, 0.8), (200, 0.5)])
def test_chains_of_edits_in_blocks_of_any_size(monkeypatch, block, words, threshold):
    monkeypatch.setattr(deduplicating, "BLOCK", block)
    whole = written(drifting(words, 4000 // words, words))
    kept = whole.drop_duplicates(threshold).names
    assert 4000 // words < len(kept) < len(whole)
    assert lx.scan("in.csv", "text", batch_bytes=20_000).drop_duplicates(threshold).names == kept


def test_equal_to_memory_on_newsgroups(data):
    path = data / "20newsgroups" / "train.parquet"
    kept = lx.read(path, text="text").drop_duplicates(0.6).names
    assert lx.scan(path, "text", batch_bytes=4_000_000).drop_duplicates(0.6).names == kept


def test_other_steps_before_and_after(notes, same):
    def steps(corpus):
        twice = corpus.filter("stars != 1").sentences().drop_duplicates(0.1).sample(60)
        return twice.drop_duplicates(0.05).drop_duplicates(against=corpus.head(2)).head(40)

    same(steps(lx.scan(notes, "text", batch_bytes=5000)), steps(lx.read(notes, text="text")))
    assert len(lx.scan(notes, "text").filter("stars > 9").drop_duplicates()) == 0


@pytest.mark.parametrize("stage", ["_sign", "_judged"])
def test_a_stopped_job_resumes(monkeypatch, stage):
    expected = written(drifting(0, 9, 50)).drop_duplicates().to_list()
    scan = lx.scan("in.csv", "text", batch_bytes=5000).drop_duplicates()
    work = getattr(deduplicating, stage)

    def stopped(*arguments):
        work(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(deduplicating, stage, stopped)
        with pytest.raises(KeyboardInterrupt):
            scan.export("out.jsonl")
    cut_short = next(Path().glob(".out.jsonl.partial/**/*.rows"))
    cut_short.write_bytes(cut_short.read_bytes()[:-9])
    monkeypatch.setattr("lexloom.scale.jobs._itself", None)  # No batch is stored again.
    with pytest.warns(lx.LexloomWarning, match="Resuming"):
        scan.export("out.jsonl")
    assert lx.read("out.jsonl", text="text").to_list() == expected
    assert not list(Path().glob(".out*"))
