import numpy as np
import pytest

from lexloom.core.messages.errors import InputError
from lexloom.embeddings.formats.read import read_vectors

tokenizers = pytest.importorskip("tokenizers")
safetensors = pytest.importorskip("safetensors.numpy")

WORDS = ["[UNK]", "cat", "dog", "hen"]
TABLE = np.float32([[0, 0], [1, 2], [3, 4], [5, 6]])


@pytest.fixture
def tokenizer(tmp_path):
    made = tokenizers.Tokenizer(
        tokenizers.models.WordLevel({word: n for n, word in enumerate(WORDS)}, unk_token="[UNK]")
    )
    made.save(str(tmp_path / "tokenizer.json"))
    return made


@pytest.mark.parametrize(
    "parts",
    [
        {"vectors": TABLE},
        {"vectors": TABLE.astype(np.float16), "weights": np.float32([1, 2, 3, 4])},
        {
            "vectors": TABLE[:2],
            "weights": np.float32([1, 2, 3, 4]),
            "token_mapping": np.array([0, 1, 1, 0]),
        },
    ],
)
def test_each_token_has_the_vector_that_model2vec_gives(tmp_path, tokenizer, parts):
    model = pytest.importorskip("model2vec").StaticModel(
        tokenizer=tokenizer, normalize=False, **parts
    )
    model.save_pretrained(tmp_path / "model")
    loaded = read_vectors(tmp_path / "model")
    assert loaded.words.to_list() == WORDS
    assert loaded.matrix.dtype == np.float32
    assert np.array_equal(loaded.matrix[1:], model.encode(WORDS[1:]))
    assert loaded.tokenizer.id_of("dog") == 2
    with pytest.raises(InputError, match="Leave out limit"):
        read_vectors(tmp_path / "model", 2)


@pytest.mark.parametrize(
    ("tensors", "message"),
    [
        ({"encoder.layer": TABLE}, "not a static model"),
        ({"embeddings": TABLE[:3]}, "does not fit"),
        ({"embeddings": TABLE, "mapping": np.array([0, 1, 2, 4])}, "does not fit"),
        ({"embeddings": TABLE, "weights": np.float32([1, 2])}, "does not fit"),
        ({"embeddings": TABLE, "weights": np.float32([1, np.nan, 1, 1])}, "vector 2 is not finite"),
        (None, "Cannot read .*model.safetensors"),
    ],
)
def test_a_faulty_model(tmp_path, tokenizer, tensors, message):
    (tmp_path / "model.safetensors").write_bytes(safetensors.save(tensors) if tensors else b"cut")
    with pytest.raises(InputError, match=message):
        read_vectors(tmp_path)
