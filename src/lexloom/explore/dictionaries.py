"""Users' dictionaries of categories."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.options import word_list

type Dictionary = Mapping[Any, "Iterable[str] | Dictionary"]


def categories_of(dictionary: Dictionary) -> dict[Any, tuple[str, ...]]:
    """Give each category's patterns. One inside another is named by its path.

    >>> categories_of({"pets": {"cats": "cat*", "dogs": ["dog", "pup"]}})
    {'pets.cats': ('cat*',), 'pets.dogs': ('dog', 'pup')}
    """
    if not isinstance(dictionary, Mapping) or not dictionary:
        raise InputTypeError(
            'dictionary must list the words of each category, as in {"pets": ["cat*", "guinea pig"]}.'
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
