import numpy as np
import pytest

from lexloom.core.messages.errors import InputError

PLAIN = "2 3\ncat 1 -2.5 3e-1\ncafé 4 5 6\n"
GLOVE = PLAIN.partition("\n")[2]


@pytest.mark.parametrize("text", [PLAIN, GLOVE])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("", ""),
        ("\n", "\r\n"),
        ("\n", " \n"),
        (" ", "\t"),
        (" ", "  "),
        ("\n", "\n\n"),
        ("6\n", "6"),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(read, text, encoding, old, new):
    loaded = read(text.replace(old, new).encode(encoding))
    assert loaded.words.to_list() == ["cat", "café"]
    assert np.array_equal(loaded.matrix, np.float32([[1, -2.5, 0.3], [4, 5, 6]]))


@pytest.mark.parametrize(
    "word", [". . .", "at name@domain.com", "1990", "nan", "\xa0", "\x85", "a\xa0b"]
)
def test_odd_words_first_or_later(read, word):
    assert read(f"{word} 1 2\ncat 3 4\n{word} 5 6\n".encode()).words.to_list() == [
        word,
        "cat",
        word,
    ]


def test_a_tab_ends_a_word_that_holds_a_number(read):
    loaded = read(b"route 66\t1\t2\nroute 67\t3\t4\n")
    assert loaded.words.to_list() == ["route 66", "route 67"]
    assert loaded.matrix.tolist() == [[1, 2], [3, 4]]


def test_a_space_can_be_a_word(read):
    assert read(b"2 2\na 1 2\n  3 4\n").words.to_list() == ["a", " "]


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("dog 1", "expected 2 numbers after the word, but found 1"),
        ("dog", "found 0"),
        ("dog 1 2 3", "found 3"),
        ("dog 1 2 hen 3 4", "'hen' is not"),
        ("dog nan 2", "'nan' is not a finite number"),
        ("dog 1 1e39", "'1e39' is not a finite number"),
        ("dog 1 2e", "'2e' is not"),
        ("dog 1 -", "'-' is not"),
        ("dog 0,125 0,25", "decimals with a point"),
    ],
)
def test_a_faulty_line_is_named(read, line, problem):
    with pytest.raises(InputError, match=f"line 4: .*{problem}"):
        read(f"3 2\ncat 1 2\n\n{line}\nhen 3 4\n".encode())
    with pytest.raises(InputError, match=f"line 2: .*{problem}"):
        read(f"2 2\n{line}\nhen 3 4\n".encode())


def test_lines_are_counted_across_blocks(read, lines):
    with pytest.raises(InputError, match="line 3,501: expected 30"):
        read(b"".join([*lines[:3500], b"short 1\n", *lines[3500:]]))


@pytest.mark.parametrize("limit", [1, 190, 1000, 3000, 4000])
@pytest.mark.parametrize("header", [b"", b"4001 30\n"])
def test_what_follows_the_limit_does_not_matter(read, many, lines, header, limit):
    loaded = read(b"".join([header, *lines, b"faulty"]), limit)
    assert loaded.words.to_list() == many[0][:limit]
    assert np.array_equal(loaded.matrix, many[1][:limit])
