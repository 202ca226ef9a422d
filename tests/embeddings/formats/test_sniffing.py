import gzip
import pickle

import numpy as np
import pytest

from lexloom.core.messages.errors import InputError
from lexloom.embeddings.formats.read import read_vectors


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "holds no vectors"),
        (b"\n \n", "holds no vectors"),
        (b"Call me Ishmael.\n", "line 1: expected a word and its numbers"),
        (b"cat,1,2\n", "spaces or tabs"),
        (b"0 300\n", "at least one word"),
        (b"5 99999999999999999999\na 1\n", "1 to 262,144 dimensions"),
        (b"5 3", "ends after 0 of the 5"),
        ((793712314).to_bytes(4, "little") + bytes(60), r"fastText model.*\.vec"),
        (pickle.dumps({}), "pickle.*save_word2vec_format"),
        (gzip.compress(pickle.dumps({}, 2), mtime=0), "pickle"),
        (b"PK\x03\x04", "Unpack it"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_what_is_not_vectors_gets_its_cause(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("name", ["plain", "packed.gz"])
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_we_read_what_gensim_writes(tmp_path, many, name, options):
    theirs = pytest.importorskip("gensim.models").KeyedVectors(30)
    theirs.add_vectors(*many)
    theirs.save_word2vec_format(str(tmp_path / name), **options)
    loaded = read_vectors(tmp_path / name)
    assert loaded.words.to_list() == many[0]
    assert np.array_equal(loaded.matrix, many[1])
    assert loaded.files == (str(tmp_path / name),)
