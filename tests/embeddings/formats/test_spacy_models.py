import json

import msgpack
import numpy as np
import pytest

from lexloom.core.messages.errors import InputError
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.read import read_vectors
from lexloom.embeddings.formats.spacy_models import hash_words

# The keys are spaCy's own. "agent" is one of the strings that it numbers.
KEYS = {"coffee": 3197928453018144401, "agent": 401, "tea": 6041671307218480733}


@pytest.fixture
def vocab(tmp_path):
    folder = tmp_path / "en_tiny" / "en_tiny-1.0" / "vocab"
    folder.mkdir(parents=True)
    (folder / "strings.json").write_text(json.dumps(["coffee", "no vector", "tea"]))
    (folder / "key2row").write_bytes(
        msgpack.packb(dict(zip(KEYS.values(), [1, 0, 1], strict=True)))
    )
    with (folder / "vectors").open("wb") as file:
        np.save(file, np.float32([[1, 2], [3, 4]]))
    return folder


def test_the_package_the_model_or_its_vocabulary(vocab):
    for folder in (vocab, vocab.parent, vocab.parent.parent):
        loaded = read_vectors(folder)
        assert loaded.words.to_list() == list(KEYS)
        assert loaded.matrix[loaded.rows].tolist() == [[3, 4], [1, 2], [3, 4]]


def test_a_limit_is_refused_since_the_order_is_arbitrary(vocab):
    with pytest.raises(InputError, match="Leave out limit"):
        read_vectors(vocab, 1)


def test_the_hashes_are_spacys():
    words = Strings.from_list(["café", "eightchr", "a word of many bytes"])
    expected = [32833993555699147, 16614730885346826757, 7291606685407521777]
    assert hash_words(words).tolist() == expected


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("key2row", msgpack.packb({}), "en_core_web_md"),
        ("key2row", msgpack.packb({401: 2}), "damaged"),
        ("key2row", msgpack.packb([1]), "damaged"),
        ("key2row", b"\x83\x01", "damaged"),
        ("vectors", b"\x93NUMPY", "damaged"),
        ("strings.json", b'["tea"]', "lacks 1 of the words"),
        ("strings.json", b"[1]", "damaged"),
    ],
)
def test_a_faulty_model(vocab, name, content, message):
    (vocab / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_vectors(vocab)
