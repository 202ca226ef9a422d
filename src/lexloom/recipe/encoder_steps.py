"""The steps that embed whole texts: by a transformer, or by a user's function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from itertools import batched
from typing import Any, Self

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.messages import progress
from lexloom.core.messages.errors import InputError, InputTypeError, warn
from lexloom.core.messages.options import flag, whole_number
from lexloom.core.messages.spelling import instead, option
from lexloom.core.messages.wording import counted, visible
from lexloom.core.savable import require
from lexloom.core.text.strings import Strings
from lexloom.embeddings.neural.loading import Model, are_same
from lexloom.language.codes import language_name
from lexloom.models.published import content_of
from lexloom.models.references import MissingModelError
from lexloom.recipe.encoding import AnyEncode, Embedded, EncodeTexts

Function = Callable[[list[str]], Any]

_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_supplied: ContextVar[CallFunction | None] = ContextVar("supplied", default=None)


@dataclass(frozen=True, eq=False, repr=False)
class RunTransformer(EncodeTexts, saved_as="RunTransformer"):
    """Embeds by a sentence-transformers model."""

    name: str
    model: Model = field(repr=False)
    quantize: bool = True
    prefix: str = ""
    query_prefix: str = ""
    language: str | None = field(default=None, repr=False)
    """The only one that the model suits, where that is known."""

    @property
    def width(self) -> int:
        return self.model.width

    def encode(self, texts: list[str]) -> Array:
        return content_of(self.model).embed(texts, self.prefix, self.quantize)

    def for_queries(self) -> Self:
        return replace(self, prefix=self.query_prefix)

    def matches(self, other: AnyEncode) -> bool:
        return isinstance(other, RunTransformer) and are_same(self.model, other.model)

    @property
    def only_language(self) -> str | None:
        return self.language

    def check_language(self, language: str) -> None:
        if self.language not in (None, language):
            raise InputError(
                f"{self.name} is for {language_name(self.language or '')}, and would mislead on "
                f"{language_name(language)}. Use a multilingual model, as in "
                + instead(f'lx.Encoder.load("{_MULTILINGUAL}")', option("vectors", _MULTILINGUAL))
                + "."
            )

    def _checked(self) -> dict[str, Any]:
        for name in ("prefix", "query_prefix"):
            if not isinstance(given := getattr(self, name), str):
                raise InputTypeError(f"{name} must be a text, not {given!r}.")
        return {"quantize": flag("quantize", self.quantize)}


@dataclass(frozen=True, eq=False, repr=False)
class CallFunction(EncodeTexts, saved_as="CallFunction"):
    """Embeds by a user's function, which no file holds. Without a name, the rows came ready-made."""

    name: str = ""
    dimensions: int = field(default=0, repr=False, compare=False)
    """0 until the function has answered."""
    batch_size: int = field(default=64, repr=False, compare=False)
    function: Function | None = field(default=None, repr=False)
    query_function: Function | None = field(default=None, repr=False)

    unsaved = ("function", "query_function")

    @property
    def width(self) -> int:
        return self.dimensions or self.encode(["text"]).shape[1]

    def fit_apply(self, data: Strings) -> tuple[Self, Embedded]:
        embedded = self.apply(data)
        return replace(self, dimensions=embedded.matrix.shape[1]), embedded

    def encode(self, texts: list[str]) -> Array:
        if self.function is None:
            raise self._missing()
        parts, width, who = [], self.dimensions, f"What {self.name}() returns"
        with progress.task("Embedding", len(texts)) as advance:
            for batch in batched(texts, self.batch_size, strict=False):
                parts.append(checked_rows(self.function(list(batch)), len(batch), width, who))
                width = parts[0].shape[1]
                advance(len(batch))
        return np.concatenate(parts)

    def for_queries(self) -> Self:
        return replace(self, function=self.query_function or self.function)

    def matches(self, other: AnyEncode) -> bool:
        if not isinstance(other, CallFunction) or self.dimensions != other.dimensions:
            return False
        if self.function and other.function:
            return self.function in (other.function, other.query_function)
        return not (self.name and other.name) or self.name == other.name

    @property
    def _has_code(self) -> bool:
        return self.function is not None

    def _loaded(self) -> Self:
        if (given := _supplied.get()) is None:
            return self
        if self.name not in ("", given.name):
            warn(
                f"These vectors were made by {visible(self.name)}(), and new texts will go "
                f"through {given.name}(). Unless that is the same model, the results mean nothing."
            )
        return replace(given, dimensions=self.dimensions)  # type: ignore[return-value]

    def _missing(self) -> Exception:
        if not self.name:
            return MissingModelError(
                "These embeddings were made elsewhere, so lexloom cannot embed new texts. Give their "
                "embeddings too, as in "
                + instead(
                    "lx.DocumentVectors.from_array(matrix, texts)", option("vectors", "ROWS.npy")
                )
                + "."
            )
        return MissingModelError(
            f"This was made with the function {visible(self.name)}(), and a file holds no code. "
            "Give it again, as in "
            + instead(
                "lx.load(path, vectors=lx.Encoder(function))", option("vectors", "FILE.py:FUNCTION")
            )
            + "."
        )

    def _checked(self) -> dict[str, Any]:
        return {"batch_size": whole_number("batch_size", self.batch_size)}

    def _validate(self) -> None:
        super()._validate()
        require(self.dimensions >= 0)


@contextmanager
def supplying(step: CallFunction | None) -> Iterator[None]:
    """Give its function to each such step in the files that this thread opens."""
    token = _supplied.set(step)
    try:
        yield
    finally:
        _supplied.reset(token)


def checked_rows(given: Any, count: int | None, width: int, who: str) -> Array:
    """Copy a user's embeddings as single precision. `count` and `width`, if known, must hold."""
    given = given.toarray() if hasattr(given, "toarray") else given
    try:
        if isinstance(given, Iterator) or getattr(given, "dtype", None) == np.dtype(object):
            given = list(given)  # A generator of rows, or a column that has one in each cell.
        with np.errstate(over="ignore"):
            rows = np.asarray(given).astype(np.float32, order="C", casting="same_kind")
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputTypeError(
            f"{who} must be a table of numbers with a row for each text, not this "
            f"{type(given).__name__} ({error!s:.120})."
        ) from error
    if rows.ndim != 2 or not rows.shape[1] or count not in (None, len(rows)):
        texts = "each text" if count is None else f"each of the {counted(count, 'text')}"
        raise InputError(f"{who} must have a row for {texts}, but its shape is {rows.shape}.")
    if width not in (0, rows.shape[1]):
        raise InputError(f"{who} has {rows.shape[1]:,} dimensions, where {width:,} are expected.")
    if not (is_finite := np.isfinite(rows).all(axis=1)).all():
        raise InputError(f"{who} holds NaN or infinity, in row {is_finite.argmin():,}.")
    return rows
