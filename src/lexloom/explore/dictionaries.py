"""Users' dictionaries of categories."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.options import word_list

type Dictionary = Mapping[Any, "Iterable[str] | Dictionary"]


def categories_of(dictionary: Dictionary | PathLike) -> dict[Any, tuple[str, ...]]:
    """Give each category's patterns, from a mapping or a file. One inside another is named by its path.

    >>> categories_of({"pets": {"cats": "cat*", "dogs": ["dog", "pup"]}})
    {'pets.cats': ('cat*',), 'pets.dogs': ('dog', 'pup')}
    """
    if isinstance(dictionary, str | os.PathLike):
        from lexloom.reading.dictionary_files import read_dictionaries

        dictionary = read_dictionaries([dictionary])
    if not isinstance(dictionary, Mapping) or not dictionary:
        raise InputTypeError(
            "dictionary must list the words of each category, as in "
            '{"pets": ["cat*", "guinea pig"]}, or be the path of a file that does.'
        )
    categories = {}
    for name, words in _leaves(dictionary):
        if name in categories:
            raise InputError(f"Two categories are called {name!r}. Rename one.")
        categories[name] = word_list(f"The category {name!r}", words)
    return categories


def _leaves(dictionary: Dictionary) -> Iterator[tuple[Any, object]]:
    for name, content in dictionary.items():
        if isinstance(content, Mapping) and content:
            yield from ((f"{name}.{inner}", words) for inner, words in _leaves(content))
        else:
            yield name, content
