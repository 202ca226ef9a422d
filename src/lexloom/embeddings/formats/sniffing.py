"""Telling a vector file's format from its first bytes."""

import codecs
import re
from pathlib import Path

from lexloom.core.messages.errors import InputError
from lexloom.embeddings.formats.binary import read_binary
from lexloom.embeddings.formats.loaded import Loaded
from lexloom.embeddings.formats.source import LONGEST_RECORD, Source, opened
from lexloom.embeddings.formats.text import holds_vector, read_text, split_line

MOST_DIMENSIONS = 1 << 18

_HEADER = re.compile(rb"(\d{1,30})[ \t]+(\d{1,30})[ \t\r]*(?:\n|\Z)")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_FORMATS = {
    rb"\xba\x16\x4f\x2f": "a fastText model. Load the .vec file that comes with it",
    rb"\x80[\x02-\x05]": (
        "a Python pickle, such as gensim's save() writes. lexloom never opens one, since it can "
        "run code. If you trust it, load it in gensim and call save_word2vec_format()"
    ),
    rb"PK\x03\x04|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|.{257}ustar[\x00 ][0 ]": (
        "an archive. Unpack it, and load the file or folder inside"
    ),
    rb"\x93NUMPY": "a NumPy array, which has no words. Pass both to lx.Vectors(words, matrix)",
    rb'.{4}\x00{4}\{"': "one file of a model. Load the folder that holds it",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file itself with `git lfs pull`",
}


def read_file(path: Path, limit: int | None) -> Loaded:
    """Read word2vec, GloVe or fastText vectors, whatever the file is called."""
    with opened(path) as source:
        head = source.read()
        for signature, description in _OTHER_FORMATS.items():
            if re.match(signature, head, re.DOTALL):
                raise InputError(f"{path} is {description}.")
        if not _HEADER.match(head.lstrip()):  # A binary file always has a header.
            source.put_back(head)
            source.as_text()
            head = source.read()
        line = 1 + head.count(b"\n", 0, len(head) - len(head.lstrip()))
        header = _HEADER.match(head.lstrip())
        source.put_back(head.lstrip()[header.end() :] if header else head)
        if not header:
            return read_text(source, None, _dimensions_without_header(source, line), limit, 1)
        promised, dimensions = map(int, header.groups())
        if not promised or not 0 < dimensions <= MOST_DIMENSIONS:
            raise source.error(
                f"line {line:,}",
                f"the header gives {promised:,} words of {dimensions:,} dimensions. It takes at "
                f"least one word, and 1 to {MOST_DIMENSIONS:,} dimensions.",
            )
        if _is_binary(source, dimensions):
            return read_binary(source, promised, dimensions, limit)
        return read_text(source, promised, dimensions, limit, line + 1)


def _first_line(block: bytes) -> bytes:
    return block.lstrip().partition(b"\n")[0]


def _is_binary(source: Source, dimensions: int) -> bool:
    sample = source.read()
    source.put_back(sample)
    if holds_vector(_first_line(sample), dimensions) and b"\0" not in sample:
        return False
    # Only the first vector's bytes count: a text file may have any bytes in a later word.
    values = sample.partition(b" ")[2][: max(4 * dimensions, 64)]
    try:
        codecs.getincrementaldecoder("utf-8")().decode(values)
    except UnicodeDecodeError:
        return True
    return bool(_CONTROL.search(values))


def _dimensions_without_header(source: Source, line: int) -> int:
    block = source.read_lines()
    source.put_back(block)
    if not block.strip():
        raise source.error("line 1", source.damage or "the file holds no vectors.")
    first = _first_line(block)
    dimensions = len(split_line(first)[1]) if len(first) <= LONGEST_RECORD else 0
    if not 0 < dimensions <= MOST_DIMENSIONS:
        raise source.error(
            f"line {line:,}",
            "expected a word and its numbers with spaces or tabs between them, or a header such "
            'as "400000 300". lexloom reads word2vec, GloVe and fastText .vec files.',
        )
    return dimensions
