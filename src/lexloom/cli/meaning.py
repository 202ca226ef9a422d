"""The flags that choose an encoder, and how it is saved."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import BadParameter, Option

import lexloom as lx
from lexloom.cli.steps import Steps
from lexloom.core.files.paths import as_path
from lexloom.core.messages.progress import task

if TYPE_CHECKING:
    from lexloom.objects.comparable import Comparable
    from lexloom.objects.corpus import Corpus
    from lexloom.objects.document_vectors import DocumentVectors
    from lexloom.objects.encoders import BaseEncoder
    from lexloom.scale.scans import Scan

Bundle = Annotated[
    bool, Option("--bundle", help="Put a published model in the saved file, not only its name.")
]


def check_bundle(bundle: bool, saves: bool) -> None:
    """Refuse --bundle where no object is saved."""
    if bundle and not saves:
        raise BadParameter("It is for a saved file. Add -o FILE.lexloom.", param_hint="--bundle")


@dataclass(frozen=True)
class Meaning:
    """Whether documents are compared by meaning, and with which vectors."""

    semantic: Annotated[
        bool, Option("--semantic", help="Compare by meaning, with pretrained word vectors.")
    ] = False
    vectors: Annotated[
        str | None,
        Option(metavar="SOURCE", help="Use these word vectors: a file, folder or model2vec name."),
    ] = None

    def __bool__(self) -> bool:
        return self.semantic or self.vectors is not None

    @property
    def files(self) -> tuple[Path, ...]:
        return (as_path(self.vectors),) if self.vectors and os.path.isfile(self.vectors) else ()  # noqa: PTH113

    def load(self) -> "BaseEncoder":
        with task("Loading vectors"):
            return (
                lx.Vectors.pretrained() if self.vectors is None else lx.Vectors.load(self.vectors)
            )

    def embed(
        self, corpus: "Corpus | Scan", steps: Steps, weights: str = "mean"
    ) -> "DocumentVectors":
        """Embed the texts as the vectors prefer, unless flags say how to cut them."""
        vectors = self.load()
        with task("Embedding"):
            return vectors.embed(corpus if steps.is_plain else steps.apply(corpus), weights=weights)

    def compare(self, corpus: "Corpus", steps: Steps) -> "Comparable":
        """Give document vectors if they were asked for, or else TF-IDF."""
        if self:
            return self.embed(corpus, steps)
        with task("Building the matrix"):
            return steps.apply(corpus).count().tfidf()
