import gzip

import numpy as np
import pytest

from lexloom.core.messages.errors import InputError, TooLargeError
from lexloom.embeddings.formats import source


def test_a_cut_gzip_file_fails_only_past_the_cut(read, many, lines):
    packed = gzip.compress(b"".join(lines), 1)
    assert np.array_equal(read(packed).matrix, many[1])
    assert np.array_equal(read(packed[: len(packed) // 2], 1900).matrix, many[1][:1900])
    with pytest.raises(InputError, match=r"line [12],\d+: the gzip file is cut short"):
        read(packed[: len(packed) // 2])


@pytest.mark.parametrize("content", [b"1 1\na 1\n", b"1 1\na \0\0\0\0\n"])
def test_a_wrong_checksum_is_noticed(read, content):
    with pytest.raises(InputError, match="damaged"):
        read(gzip.compress(content)[:-8] + bytes(8))


def test_a_limit_leaves_the_rest_packed(read, monkeypatch):
    monkeypatch.setattr(source, "ALWAYS_UNPACKED", 1 << 20)
    packed = gzip.compress(b"a 1\nb 2\n" + b"\n" * (4 << 20))
    assert len(read(packed, 2).words) == 2
    with pytest.raises(TooLargeError, match="unpack it first"):
        read(packed)


def test_an_endless_line_is_refused(read):
    with pytest.raises(InputError, match="line 2: it is longer than the limit"):
        read(b"a 1\n" + b"b" * (20 << 20))
