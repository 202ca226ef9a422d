import numpy as np
import pytest

from lexloom.core.messages.errors import InputError
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.read import read_vectors
from lexloom.embeddings.formats.write import write_vectors


@pytest.mark.parametrize(
    ("name", "format", "options"),
    [
        ("v.txt", None, {}),
        ("v.vec.gz", None, {}),
        ("v.BIN", None, {"binary": True}),
        ("v.bin.gz", None, {"binary": True}),
        ("v.bin", "glove", {"no_header": True}),
    ],
)
def test_any_float_comes_back_here_and_in_gensim(tmp_path, name, format, options):
    matrix = np.random.default_rng(0).integers(1 << 32, size=(3000, 50), dtype=np.uint32).view("f4")
    matrix[~np.isfinite(matrix)] = -0.0
    matrix[0, :3] = 7.038531e-26, np.finfo("f4").max, 1e-45
    matrix[1, 0] = np.uint32(0x15AE43FD).view("f4")  # Its shortest form rounds twice.
    words, path = [f"é{number}" for number in range(3000)], tmp_path / name
    write_vectors(Strings.from_list(words), matrix, path, format)
    ours = read_vectors(path)
    assert (ours.words.to_list(), ours.matrix.tobytes()) == (words, matrix.tobytes())
    theirs = pytest.importorskip("gensim.models").KeyedVectors.load_word2vec_format(
        str(path), **options
    )
    assert (theirs.index_to_key, theirs.vectors.tobytes()) == (words, matrix.tobytes())


def test_white_space_becomes_an_underscore(tmp_path):
    write_vectors(
        Strings.from_list(["new york", "a\nb"]), np.float32([[0.1], [-2]]), tmp_path / "v"
    )
    assert (tmp_path / "v").read_bytes() == b"2 1\nnew_york 0.1\na_b -2\n"


@pytest.mark.parametrize(
    ("words", "value", "options", "message"),
    [
        (["new york", "new_york"], 1, {}, "would both be written"),
        (["a", ""], 1, {}, "empty word"),
        (["a", "b"], np.nan, {}, "'a' is not finite"),
        (["a"], 1, {}, "a row of numbers for each"),
        (["a", "b"], 1, {"format": "binry"}, 'Did you mean "binary"'),
        (["a", "b"], 1, {"inputs": ["v"]}, "is an input file"),
    ],
)
def test_a_refusal_leaves_the_old_file(tmp_path, monkeypatch, words, value, options, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "v").write_text("old")
    with pytest.raises(InputError, match=message):
        write_vectors(Strings.from_list(words), np.full((2, 2), value, "f4"), "v", **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
