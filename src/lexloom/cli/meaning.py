"""The flags that choose an encoder, and how it is saved."""

import os
import re
import runpy
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from click import BadParameter

import lexloom as lx
from lexloom.cli.parameters import Option
from lexloom.cli.saved import load_as
from lexloom.cli.source import Source
from lexloom.cli.steps import Steps
from lexloom.core.files.paths import as_path, suffix_of
from lexloom.core.messages.errors import InputError, MissingFileError, suggestion
from lexloom.core.messages.progress import task

if TYPE_CHECKING:
    from lexloom.objects.comparable import Comparable
    from lexloom.objects.corpus import Corpus
    from lexloom.objects.document_vectors import DocumentVectors
    from lexloom.objects.encoders import BaseEncoder
    from lexloom.objects.text_encoder import Encoder
    from lexloom.scale.scans import Scan

_FUNCTION = re.compile(r"(.+\.py):(\w+)")

Bundle = Annotated[
    bool, Option("--bundle", help="Put a published model in the saved file, not only its name.")
]


def check_bundle(bundle: bool, saves: bool) -> None:
    """Refuse --bundle where no object is saved."""
    if bundle and not saves:
        raise BadParameter("It is for a saved file. Add -o FILE.lexloom.", param_hint="--bundle")


OwnFunction = Annotated[
    str | None,
    Option(
        "--vectors",
        metavar="SOURCE",
        help="Its FILE.py:FUNCTION again, or these texts' rows in a .npy.",
    ),
]


@dataclass(frozen=True)
class Meaning:
    """Whether documents are compared by meaning, and with which vectors."""

    semantic: Annotated[
        bool, Option("--semantic", help="Compare by meaning, with pretrained word vectors.")
    ] = False
    neural: Annotated[
        bool, Option("--neural", help="Compare by a transformer: better, slower, downloaded once.")
    ] = False
    vectors: Annotated[
        str | None,
        Option(
            metavar="SOURCE",
            help="Use these: word vectors, a model's name or folder, FILE.py:FUNCTION, or rows in a .npy.",
        ),
    ] = None

    def __bool__(self) -> bool:
        return self.semantic or self.neural or self.vectors is not None

    @property
    def files(self) -> tuple[Path, ...]:
        own = _FUNCTION.fullmatch(self.vectors or "")
        path = own[1] if own else self.vectors
        return (as_path(path),) if path and os.path.isfile(path) else ()  # noqa: PTH113

    @property
    def is_function(self) -> bool:
        """Whether --vectors names the user's own code."""
        return bool(_FUNCTION.fullmatch(self.vectors or ""))

    @property
    def is_ready_made(self) -> bool:
        """Whether --vectors names the documents' own rows, and no encoder."""
        return self.vectors is not None and suffix_of(self.vectors) == ".npy"

    def load(self) -> "BaseEncoder":
        from lexloom.embeddings.neural.loading import names_transformer
        from lexloom.recipe.file_format import holds

        source = self.vectors
        if source is None:
            return lx.Encoder.load() if self.neural else _word_vectors(None)
        if self.is_ready_made:
            raise InputError(
                f"{source} has rows for some texts, and cannot embed others. Name the model that "
                "made them, or a function as in --vectors FILE.py:FUNCTION."
            )
        if self.is_function:
            return own_function(source)
        if holds(source, lx.Encoder):
            return load_as(lx.Encoder, source)
        is_neural = self.neural or names_transformer(source)
        return lx.Encoder.load(source) if is_neural else _word_vectors(source)

    def embed(
        self, corpus: "Corpus | Scan", steps: Steps, weights: str = "mean"
    ) -> "DocumentVectors":
        """Embed the texts as the vectors prefer, unless flags say how to cut them."""
        if self.vectors and self.is_ready_made:
            return lx.DocumentVectors.from_array(_rows_in(self.vectors), corpus)
        vectors = self.load()
        return vectors.embed(corpus if steps.is_plain else steps.apply(corpus), weights=weights)

    def compare(self, corpus: "Corpus", steps: Steps) -> "Comparable":
        """Give document vectors if they were asked for, or else TF-IDF."""
        if self:
            return self.embed(corpus, steps)
        with task("Building the matrix"):
            return steps.apply(corpus).count().tfidf()


def given_again(vectors: str, source: Source) -> "Encoder":
    """Give a saved model its function, or one that looks the texts up among the rows of a .npy."""
    if suffix_of(vectors) != ".npy":
        return own_function(vectors)
    corpus = (own := source.for_saved()).corpus(own.listed())
    rows = dict(
        zip(corpus, lx.DocumentVectors.from_array(_rows_in(vectors), corpus).matrix, strict=True)
    )
    return lx.Encoder(lambda texts: [rows[text] for text in texts])


def own_function(source: str) -> "Encoder":
    """Run the user's Python file, and wrap the function that FILE.py:FUNCTION names."""
    if not (found := _FUNCTION.fullmatch(source)):
        raise BadParameter(
            "A saved file finds its own model. This is only for FILE.py:FUNCTION, or rows in a .npy.",
            param_hint="--vectors",
        )
    path = as_path(found[1])
    if not path.is_file():
        raise MissingFileError(f"There is no file {path}. Check the name and the folder.")
    sys.path.insert(0, str(path.absolute().parent))  # As when Python runs it.
    defined = runpy.run_path(str(path))
    if (function := defined.get(found[2])) is None:
        raise InputError(f"{path} defines no {found[2]}.{suggestion(found[2], defined)}")
    return function if isinstance(function, lx.Encoder) else lx.Encoder(function)


def _word_vectors(source: str | None) -> "BaseEncoder":
    with task("Loading vectors"):
        return lx.Vectors.pretrained() if source is None else lx.Vectors.load(source)


def _rows_in(path: str) -> Any:
    import numpy as np

    try:
        return np.load(as_path(path), mmap_mode="r")
    except (OSError, ValueError, EOFError) as error:
        raise InputError(f"Cannot read {path} as an array of numbers ({error}).") from error
