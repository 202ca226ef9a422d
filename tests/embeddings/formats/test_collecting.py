import gzip
import tracemalloc

import pytest

from lexloom.core.messages.errors import InputError, LexloomWarning


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize(("body", "place"), [(b"a 1 2\n", "line 3"), (b"a " + bytes(8), "word 2")])
def test_a_header_that_promises_too_much_allocates_nothing(read, pack, body, place):
    read(b"1 2\n" + body)
    tracemalloc.start()
    with pytest.raises(
        InputError, match=f"{place}: the file ends after 1 of the 90,000,000 .*limit=1"
    ):
        read(pack(b"90000000 2\n" + body))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 20


def test_more_words_than_promised(read):
    with pytest.raises(InputError, match="line 4: the header promises 2 words, but more"):
        read(b"2 1\na 1\nb 2\nc 3\n")


def test_a_word_cut_inside_a_letter_is_reported(read):
    word = "é" * 49
    with pytest.warns(LexloomWarning, match="not UTF-8, starting with word 2"):
        found = read(f"2 1\né 1\n{word}".encode() + b"\xc3 2\n")
    assert found.words.to_list() == ["é", word + "\ufffd"]


def test_words_in_a_code_page(read):
    words = ["и", "не", "на", "что", "это", "было", "время", "человек"]
    with pytest.warns(LexloomWarning, match="as cp1251"):
        found = read("".join(f"{word} 1\n" for word in words).encode("cp1251"))
    assert found.words.to_list() == words
