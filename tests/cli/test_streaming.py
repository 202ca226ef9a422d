from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lexloom as lx
from lexloom.cli import streaming


@pytest.fixture(autouse=True)
def notes(folder):
    sample = lx.sample()
    table = sample.to_pandas().iloc[::4].assign(n=lambda it: range(len(it)))
    table.loc[table.index[-1], "text"] = "=zzz"
    table.to_csv("notes.csv", index=False)
    lx.train(sample, "subject", "nb").save("model.lexloom")
    lx.Vectors(["the", "a", "and"], np.eye(3)).save("vectors.lexloom")


@pytest.fixture
def large(monkeypatch):
    def be_large():
        monkeypatch.setattr(streaming, "LARGE", 100)
        monkeypatch.setattr("lexloom.scale.scans.BATCH_BYTES", 1500)
        monkeypatch.setattr("lexloom.objects.sources.corpus_of", None)

    return be_large


COMMANDS = [
    "freq --top 3 --label subject --stem",
    "freq --ngrams 2 --sentences",
    "vectorize --max-terms 70 --label subject",
    "vectorize --long --weight count --min-docs 2",
    "vectorize --top 2 --label subject",
    "embed --vectors vectors.lexloom --label subject",
    "predict model.lexloom --probabilities --min-confidence 0.9 --label subject",
]


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("output", ["", "--format json", "-o out.csv", "terminal"])
def test_large_input_gives_the_same_output(run, large, command, output):
    def outcome():
        flags = [*command.split(), "notes.csv", "--text", "text", *output.split()]
        done = run(*flags[:-1], terminal=True) if output == "terminal" else run(*flags)
        return done, Path("out.csv").read_bytes() if "-o" in flags else None

    expected = outcome()
    assert expected[0].status == 0
    large()
    assert outcome() == expected
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("name", ["out.parquet", "out.xlsx"])
def test_other_tables(run, large, name):
    def table():
        run("predict", "model.lexloom", "notes.csv", "--min-confidence", 0.999, "-o", name)
        return (
            pd.read_parquet(name) if "parquet" in name else pd.read_excel(name, engine="calamine")
        )

    expected = table()
    large()
    pd.testing.assert_frame_equal(table(), expected)


def test_arrays(run, large):
    def arrays():
        run("vectorize", "notes.csv", "-o", "out.npz")
        run("embed", "notes.csv", "--vectors", "vectors.lexloom", "-o", "out.npy")
        return {**np.load("out.npz"), "vectors": np.load("out.npy")}

    expected = arrays()
    large()
    np.testing.assert_equal(arrays(), expected)


def test_a_saved_matrix_is_a_folder_of_shards(run, large):
    run("vectorize", "notes.csv", "-o", "out.lexloom")
    expected = lx.load("out.lexloom")
    for flags in (["--batch-bytes", 1500], []):
        assert (
            f"{len(expected)} documents"
            in run("vectorize", "notes.csv", "-o", "out.lexloom", *flags).err
        )
        assert Path("out.lexloom").is_dir()
        assert (lx.load("out.lexloom").matrix != expected.matrix).nnz == 0


def test_a_large_pipe(run, large):
    expected = run("freq", "notes.csv").out
    large()
    assert run("freq", "-", stdin=Path("notes.csv").read_bytes()).out == expected


def test_an_input_is_never_replaced(run, large):
    large()
    assert "is an input file" in run("predict", "model.lexloom", "notes.csv", "-o", "notes.csv").err
