"""The vectors in a spaCy model's folder, read without spaCy."""

import json
from importlib.resources import files
from pathlib import Path

import numpy as np

from lexloom.core.compute.arrays import Array, check_indices
from lexloom.core.compute.compiled import kernel, read_eight, unsigned
from lexloom.core.messages.errors import InputError
from lexloom.core.text.hashing import read_padded
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.loaded import Loaded, as_matrix
from lexloom.embeddings.formats.source import unreadable

_MULTIPLIER, _SHIFT, _SEED = np.uint64(0xC6A4A7935BD1E995), np.uint64(47), np.uint64(1)


def find_vocabulary(folder: Path) -> Path | None:
    """Find the `vocab` folder, given that, the model or the installed package around it."""
    places = [folder, folder / "vocab", *sorted(folder.glob(f"{folder.name}-*/vocab"))[::-1]]
    return next((place for place in places if (place / "key2row").is_file()), None)


def read_spacy(folder: Path) -> Loaded:
    """Read a `vocab` folder."""
    paths = [folder / name for name in ("vectors", "key2row", "strings.json")]
    try:
        table, keys, rows, strings = _read_files(*paths)
    except OSError as error:
        raise unreadable(folder, error) from error
    except (ValueError, TypeError, EOFError, AttributeError, OverflowError) as error:
        raise InputError(f"{folder} is damaged ({error}). Install the model again.") from error
    if not len(keys):
        raise InputError(
            f"{folder} has no table of word vectors: spaCy's sm, trf and floret models lack one. "
            "Choose a model such as en_core_web_md."
        )
    words, known = _spelled(keys, strings)
    if not known.all():
        raise InputError(
            f"{paths[2]} lacks {np.sum(~known):,} of the words that have vectors. "
            "Install the model again."
        )
    matrix = as_matrix(np.array(table), paths[0])  # The copy lets go of the file.
    read = tuple(str(path.absolute()) for path in paths)
    return Loaded(words, matrix, rows.astype(np.int32), files=read)


def _read_files(vectors: Path, key2row: Path, strings: Path) -> tuple[Array, Array, Array, Strings]:
    import msgpack

    row_of = msgpack.unpackb(key2row.read_bytes(), strict_map_key=False)
    keys = np.fromiter(row_of.keys(), np.uint64, len(row_of))
    rows = np.fromiter(row_of.values(), np.int64, len(row_of))
    del row_of
    # Mapping checks the shape against the file's size before anything is allocated.
    table = np.lib.format.open_memmap(vectors, "r") if len(keys) else np.empty((0, 0))
    check_indices(rows, len(table))
    return table, keys, rows, Strings.from_list(json.loads(strings.read_bytes()))


def _spelled(keys: Array, strings: Strings) -> tuple[Strings, Array]:
    """Give the word of each key, and whether it has one.

    A key is the word's hash, except that spaCy numbers the names it uses itself, such as "agent".
    """
    listed = files(__package__).joinpath("spacy_symbols.txt").read_text("utf-8").splitlines()
    symbols = Strings.from_list(["", *listed[1:]])
    hashes = np.concatenate([np.arange(len(symbols), dtype=np.uint64), hash_words(strings)])
    order = np.argsort(hashes)
    found = order[np.searchsorted(hashes[order], keys).clip(max=len(order) - 1)]
    return Strings.concat([symbols, strings]).take(found), hashes[found] == keys


def hash_words(words: Strings) -> Array:
    """Give spaCy's hash of each word: MurmurHash64A with seed 1."""
    hashes = np.empty(len(words), np.uint64)
    _murmur(words.data, words.offsets, hashes)
    return hashes


@kernel
def _murmur(data: Array, offsets: Array, hashes: Array) -> None:
    """Write the hash of each string of (`data`, `offsets`)."""
    for row in range(len(hashes)):
        position, end = offsets[row], offsets[row + 1]
        state = _SEED ^ unsigned(end - position) * _MULTIPLIER
        while position + 8 <= end:
            block = read_eight(data, position) * _MULTIPLIER
            state = (state ^ (block ^ block >> _SHIFT) * _MULTIPLIER) * _MULTIPLIER
            position += 8
        if position < end:
            state = (state ^ read_padded(data[:end], position)) * _MULTIPLIER
        state = (state ^ state >> _SHIFT) * _MULTIPLIER
        hashes[row] = state ^ state >> _SHIFT
