"""Sending a user's new texts through a recipe."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from lexloom.core.messages.errors import InputTypeError
from lexloom.core.metadata.documents import Documents
from lexloom.core.text.inputs import Texts, as_strings
from lexloom.objects.collection import Collection
from lexloom.recipe.base import AnyStep, Recipe
from lexloom.recipe.short_route import one_short_text

_ONE = Documents(1)


class TextSource(Collection):
    """A collection that still has the texts, or the lists of tokens, that it was made from.

    Each also has a `_language`.
    """

    def _source(self) -> tuple[Any, Recipe]:
        """Give the `Strings` or the lists, and the steps that they have been through."""
        raise NotImplementedError


class Streamed:
    """Texts that come a batch at a time. Fitted objects hand their work over to it."""

    _empty: Any
    """A corpus or tokens that has this one's recipe and no documents."""

    def collect(self) -> Any:
        """Give all of it in memory."""
        raise NotImplementedError

    def _transformed(self, fitted: Any) -> Any:
        """Give the shards that a term matrix or document vectors make of these texts."""
        raise NotImplementedError

    def _embedded(self, recipe: Recipe, *, is_fitted: bool) -> Any:
        """Give the shards of a recipe that ends in embedding."""
        raise NotImplementedError

    def _gathered(
        self, label: str, make: Callable[[Any], Any] | None, *, with_meta: bool = False
    ) -> tuple[list[Any], Documents]:
        """Give what `make` gives for each batch's corpus, and all the documents."""
        raise NotImplementedError


def in_memory(texts: Texts) -> Texts:
    """Refuse a scan, as iterating over one does."""
    return iter(texts) if isinstance(texts, Streamed) else texts  # type: ignore[call-overload]


def replay(steps: Sequence[AnyStep], texts: Texts) -> tuple[Any, Documents]:
    """Give what the last step makes of `texts`, and their names and metadata."""
    if steps and steps[-1].gives == "counts" and (short := one_short_text(texts)) is not None:
        for step in steps:
            if (short := step.apply_to_one(short)) is None:
                break
        else:
            return short, _ONE
    data, documents, steps = prepare(steps, texts)
    for step in steps:
        data = step.apply(data)
    return data, documents


def prepare(steps: Sequence[AnyStep], texts: Texts) -> tuple[Any, Documents, Sequence[AnyStep]]:
    """Give the data to start from, its documents, and the steps that it has yet to go through."""
    check_language(steps, texts)
    if steps and steps[0].takes == "lists":
        return _prepare_lists(steps, texts)
    if not isinstance(texts, TextSource):
        strings = as_strings(texts)
        return strings, Documents(len(strings)), steps
    data, recipe = texts._source()
    if isinstance(data, list):
        raise InputTypeError(
            "This was made from raw texts, so it needs raw texts, not ready tokens."
        )
    # Cleaning twice is not always the same as cleaning once.
    done = recipe.replayed
    documents = texts._documents.without_originals()
    return data, documents, steps[len(done) :] if done == list(steps[: len(done)]) else steps


def check_language(steps: Iterable[AnyStep], texts: object) -> None:
    """Refuse a corpus or tokens whose stated language an encoder among the steps does not suit."""
    from lexloom.recipe.encoding import Encode

    if isinstance(texts, TextSource):
        for step in steps:
            if isinstance(step, Encode):
                step.check_language(texts._language)  # type: ignore[attr-defined]


def _prepare_lists(
    steps: Sequence[AnyStep], lists: Any
) -> tuple[Any, Documents, Sequence[AnyStep]]:
    documents = lists._documents if isinstance(lists, Collection) else None
    if isinstance(lists, TextSource):
        source = lists._source()[0]
        lists = source if isinstance(source, list) else getattr(lists, "to_lists", lambda: "")()
    if isinstance(lists, str):
        raise InputTypeError(
            "This was made from ready tokens, so it needs a list of lists of tokens."
        )
    stream = steps[0].apply(lists)
    return stream, documents or Documents(len(stream)), steps[1:]
