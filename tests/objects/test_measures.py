import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import lexloom as lx
from lexloom.objects.measures import MEASURES

CORPUS = lx.Corpus(["Red fox. Ox.", "", "A hen."], names=[2, 0, 1], meta={"legs": [4, 0, 2]})


def sizes(corpus):
    return map(len, corpus)


@pytest.mark.parametrize("name", MEASURES)
def test_a_table_becomes_metadata_and_depends_on_each_document_alone(name):
    corpus = lx.concat([lx.sample(), lx.Corpus([""], names=["empty"])])
    whole = corpus.measure(name).meta
    pd.testing.assert_frame_equal(whole, corpus.meta.join(getattr(corpus, MEASURES[name])()))
    for part in (corpus.sample(5), corpus.head(0)):
        pd.testing.assert_frame_equal(part.measure(name).meta, whole.loc[part.names])


@pytest.mark.parametrize(
    "function",
    [
        sizes,
        lambda corpus: np.array([12, 0, 6]),
        lambda corpus: pa.array([12, 0, 6]),
        lambda corpus: corpus.to_pandas()["text"].str.len(),
        lambda corpus: pd.Series(corpus.to_list()).str.len(),
    ],
)
def test_a_function_may_give_any_sequence(function):
    assert CORPUS.measure(size=function).meta["size"].to_dict() == {2: 12, 0: 0, 1: 6}


def test_a_function_sees_the_columns_before_it():
    made = CORPUS.measure(
        "statistics", size=sizes, mean=lambda it: it.meta["size"] / it.meta.tokens
    )
    assert made.filter("mean > 3").names == [2]
    assert repr(made.recipe) == "measure('statistics', size=..., mean=...)"
    assert list(CORPUS.meta) == ["legs"]


@pytest.mark.parametrize(
    ("tables", "own", "message"),
    [
        (["statistic"], {}, 'Did you mean "statistics"'),
        ([], {}, "Name what to measure"),
        ([sizes], {}, "the name of its column"),
        ([], {"n": [1, 2, 3]}, "use with_meta"),
        ([], {"n": len}, '"n" gives must be a sequence .* not int. It is given a whole Corpus'),
        ([], {"n": lambda it: None}, "not NoneType"),
        ([], {"n": lambda it: it.statistics()}, "not DataFrame"),
        ([], {"n": lambda it: [1]}, "has 1 values, but there are 3 documents"),
        ([], {"n": lambda it: it.meta["legs"].sort_values(ascending=False)}, "another order"),
        ([], {"n": lambda it: [1, "n/a", 2]}, "mixes text"),
        ([], {"legs": sizes}, 'already has a column "legs"'),
    ],
)
def test_errors(tables, own, message):
    with pytest.raises(lx.LexloomError, match=message):
        CORPUS.measure(*tables, **own)


def test_a_users_column_keeps_its_name_and_cells(tmp_path):
    (tmp_path / "in.csv").write_text("tokens,text\n1.50,Red fox.\n007,Ox.\n")
    with pytest.warns(lx.LexloomWarning, match='own column "tokens", so the measure is "_tokens"'):
        made = lx.read(tmp_path / "in.csv", "text").measure("statistics").measure("statistics")
    made.export(tmp_path / "out.csv")
    table = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert list(table)[:4] == ["text", "tokens", "_tokens", "types"]
    assert (table["tokens"].tolist(), table["_tokens"].tolist()) == (["1.50", "007"], ["2", "1"])
    assert table.shape == (2, 7)


def reloaded(corpus):
    corpus.save("again.lexloom")
    return lx.load("again.lexloom")


@pytest.mark.parametrize(
    "verb",
    [
        lambda it: it.sentences(),
        lambda it: it.filter("legs > 0").clean(punctuation=True),
        lambda it: it.group(["a", "b", "c"]),
        lambda it: lx.concat([lx.Corpus(it), lx.Corpus("Ox")]),
        reloaded,
    ],
)
def test_measuring_again_replaces_a_measure(verb, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    again = verb(CORPUS.measure("statistics", size=lambda it: [0] * 3)).measure(
        "statistics", size=sizes
    )
    assert again.meta["tokens"].equals(again.statistics()["tokens"])
    assert again.meta["size"].tolist() == list(sizes(again))


def test_but_not_once_it_holds_a_users_values():
    measured = CORPUS.measure(size=sizes)
    for corpus in (measured.with_meta(size=1), lx.concat([measured, CORPUS.with_meta(size=1)])):
        with pytest.raises(lx.LexloomError, match="already has a column"):
            corpus.measure(size=sizes)


def test_no_function_is_saved_or_replayed(tmp_path):
    calls = []
    made = CORPUS.measure(size=lambda it: calls.append(1) or sizes(it)).count()
    made.save(path := Path(tmp_path, "a.lexloom"))
    for copy in (lx.load(path), pickle.loads(pickle.dumps(made))):
        assert (copy.meta.equals(made.meta), copy.recipe) == (True, made.recipe)
        assert copy.transform("red ox").matrix.sum() == 2
    assert calls == [1]
