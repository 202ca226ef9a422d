import numpy as np
import pytest

from lexloom.core.messages.errors import InputError


def records(words, matrix, end=b"\n"):
    rows = np.asarray(matrix, "<f4")
    return [
        word.encode() + b" " + row.tobytes() + end for word, row in zip(words, rows, strict=True)
    ]


@pytest.mark.parametrize("limit", [None, 1, 2500, 9999])
@pytest.mark.parametrize("end", [b"", b"\n"])
def test_with_or_without_newlines(read, many, end, limit):
    loaded = read(b"".join([b"4000 30\n", *records(*many, end)]), limit)
    assert loaded.words.to_list() == many[0][:limit]
    assert np.array_equal(loaded.matrix, many[1][:limit])


def test_a_cut_file_names_the_word(read, many):
    with pytest.raises(InputError, match="word 3,000: the file ends after 2,999 of the 4,000"):
        read(b"".join([b"4000 30\n", *records(*many)[:3000]])[:-9])


@pytest.mark.parametrize(
    ("promised", "second", "message"),
    [
        (3, [1, np.inf], "word 2: .* not finite"),
        (3, [1, 2, 3], "word 3: .* wrong length"),
        (2, [1, 2], "word 3: the header promises 2 words, but more follows"),
    ],
)
def test_faults_name_the_word(read, promised, second, message):
    body = records("a", [[1, 2]]) + records("b", [second]) + records("c", [[1, 2]])
    with pytest.raises(InputError, match=message):
        read(b"".join([b"%d 2\n" % promised, *body]))
