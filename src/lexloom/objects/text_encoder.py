"""Encoders of whole texts."""

from typing import Any

from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import InputTypeError
from lexloom.core.messages.wording import counted, visible
from lexloom.core.savable import require
from lexloom.embeddings.neural.design import prefixes_of
from lexloom.embeddings.neural.loading import ENCODER, Home
from lexloom.embeddings.neural.network import require_runtime
from lexloom.objects.encoders import BaseEncoder
from lexloom.recipe.encoder_steps import CallFunction, Function, RunTransformer
from lexloom.recipe.encoding import EncodeTexts


class Encoder(BaseEncoder, saved_as="Encoder"):
    """Turns whole texts into vectors: by a transformer, from `Encoder.load`, or by any function.

    The function takes a list of up to `batch_size` distinct texts, and gives a row for each.
    `queries` is another, for models that embed a search's queries otherwise.

    >>> sizes = lx.Encoder(lambda texts: [[len(text), text.count(" ")] for text in texts])
    >>> sizes.embed(["a red fox", "hen"]).matrix.tolist()
    [[9.0, 2.0], [3.0, 0.0]]
    """

    _encode: EncodeTexts

    def __init__(
        self, function: Function, *, queries: Function | None = None, batch_size: int = 64
    ) -> None:
        for given in (function, queries or function):
            if not callable(given):
                raise InputTypeError(
                    f"Encoder() takes a function from texts to rows, not {given!r:.60}. "
                    "For a model's name or folder, use lx.Encoder.load()."
                )
        name = getattr(function, "__name__", type(function).__name__)
        self.__dict__["_encode"] = CallFunction.of(
            name=name, batch_size=batch_size, function=function, query_function=queries
        )

    @classmethod
    def load(
        cls,
        source: PathLike | None = None,
        *,
        revision: str | None = None,
        quantize: bool = True,
        prefix: str | None = None,
        query_prefix: str | None = None,
    ) -> Encoder:
        """Run a sentence-transformers model, by its name on Hugging Face or from a folder.

        A named model is downloaded once, and the default is all-MiniLM-L6-v2. This needs the extra
        `[neural]`. `quantize` multiplies in 8 bits, which is faster and nearly exact. The prefixes
        replace the model's own, for documents and for queries.
        """
        require_runtime()
        home = Home(ENCODER if source is None else source, revision)
        model, own = home.load(scores=False), prefixes_of(home.settings, home.name)
        step = RunTransformer.of(
            name=home.name,
            model=model,
            quantize=quantize,
            prefix=own[0] if prefix is None else prefix,
            query_prefix=own[1] if query_prefix is None else query_prefix,
            language=home.language,
        )
        return cls._assemble(_encode=step, _files=tuple(map(str, home.files.values())))

    @property
    def _step(self) -> EncodeTexts:
        return self._encode

    def _headline(self) -> str:
        step: Any = self._encode
        size = "" if isinstance(step, CallFunction) else f" in {counted(step.width, 'dimension')}"
        return f"Encoder{size}: {visible(step.name)}"

    def _validate(self) -> None:
        require(isinstance(self._encode, RunTransformer | CallFunction))
