"""Finding a transformer on the Hugging Face Hub or in a folder, and reading it."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.files.paths import PathLike, as_path
from lexloom.core.messages.errors import InputError, MissingFileError
from lexloom.core.savable import require
from lexloom.embeddings.neural.design import (
    SETTINGS,
    design_of,
    is_transformer,
    read_settings,
    unsupported,
)
from lexloom.embeddings.neural.network import EXPORT, WEIGHTS, require_runtime
from lexloom.embeddings.neural.transformer import Transformer
from lexloom.models.published import Published, content_of
from lexloom.models.references import Reference
from lexloom.models.sources import HUB_PREFIX, Repository, hub_name

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CROSS_ENCODER = "cross-encoder/ms-marco-MiniLM-L6-v2"

_PINNED = {
    ENCODER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    CROSS_ENCODER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
}
_TOKENIZER = "tokenizer.json"
_ENGLISH = re.compile(
    r"(sentence-transformers|Xenova)/(all|multi-qa)-.*|intfloat/e5-.*|cross-encoder/ms-marco-.*"
    r"|.*-english\b.*|BAAI/.*-en\b.*"
)
_AS_IN_BERT = {
    r"^(bert|roberta|mpnet)\.": "",
    r"attn\.q\.": "self.query.",
    r"attn\.k\.": "self.key.",
    r"attn\.v\.": "self.value.",
    r"attn\.o\.": "output.dense.",
    r"attention\.LayerNorm": "attention.output.LayerNorm",
}


@dataclass(frozen=True, eq=False)
class PublishedTransformer(Published[Transformer], saved_as="PublishedTransformer"):
    """A transformer on the Hub."""

    width: int
    scores: bool

    def _read(self, files: list[Path]) -> Transformer:
        named = dict(zip(self.reference.hashes, files, strict=True))
        return _read(named, self.reference.source, self.scores)

    def _check(self, content: Transformer) -> None:
        if content.width != self.width:
            raise InputError("This is damaged: its model has another width. Save it again.")

    def _validate(self) -> None:
        names = self.reference.hashes.keys()
        require(self.width > 0 and _TOKENIZER in names and names & {WEIGHTS, EXPORT[0]})


Model = Transformer | PublishedTransformer


class Home:
    """Where a model lies. Opening one on the Hub fetches only its settings."""

    def __init__(self, source: PathLike, revision: str | None = None) -> None:
        self.hub = hub_name(source, any_owner=True)
        if self.hub:
            self.name, revision = self.hub, revision or _PINNED.get(self.hub)
            self.folder = Repository(self.hub).download(SETTINGS, revision)
        else:
            self.folder = as_path(source).absolute()
            self.name = self.folder.name
            if not self.folder.is_dir():
                raise MissingFileError(
                    f"There is no folder {source}. Give a model's folder, or its name on "
                    f'Hugging Face, such as "{ENCODER}".'
                )
            if revision is not None:
                raise InputError(f"{source} is a folder, which has no revisions. Leave that out.")
        self.files = self._present(SETTINGS)
        self.settings: dict[str, Any] = read_settings(self.files)

    @property
    def language(self) -> str | None:
        """The only language that the model suits, where its name tells that."""
        return "en" if self.hub and _ENGLISH.fullmatch(self.hub) else None

    def load(self, scores: bool) -> Model:
        """Read a sentence model, or with `scores` a cross-encoder. One on the Hub is referred to."""
        require_runtime()
        design = design_of(self.settings, self.name, scores)
        if not (tokenizer := self._fetched([_TOKENIZER])):
            raise unsupported(self.name, f"it has no {_TOKENIZER}")
        weights = self._fetched([WEIGHTS] if design.family else []) or self._fetched(EXPORT)
        if not weights:
            lacks = f"neither {WEIGHTS} nor" if design.family else "an unknown architecture, and no"
            raise unsupported(self.name, f"it has {lacks} {EXPORT[0]}")
        self.files |= tokenizer | weights
        model = _read(self.files, self.name, scores)
        source, paths = HUB_PREFIX + self.name, self.files.values()
        if self.hub and (reference := Reference.of(source, self.folder.name, self.folder, paths)):
            return PublishedTransformer(reference, model.width, scores).holding(model)
        return model

    def _fetched(self, names: Iterable[str]) -> dict[str, Path]:
        names = list(names)
        if self.hub and names and names[0] not in self._present(names):
            Repository(self.hub).download(names, self.folder.name)
        return self._present(names)

    def _present(self, names: Iterable[str]) -> dict[str, Path]:
        return {name: self.folder / name for name in names if (self.folder / name).is_file()}


def names_transformer(source: str) -> bool:
    """Tell whether a folder or a name on the Hub is a transformer's, and not that of word vectors."""
    return bool(hub_name(source) or os.path.isdir(source)) and is_transformer(Home(source).settings)  # noqa: PTH112


def are_same(one: Model, other: Model) -> bool:
    """Tell whether two models give the same vectors. Two references need no model for that."""
    if isinstance(one, PublishedTransformer) and isinstance(other, PublishedTransformer):
        return one.reference.identity == other.reference.identity
    first, second = content_of(one), content_of(other)
    return first is second or (
        first.design == second.design
        and first.weights.keys() == second.weights.keys()
        and all(np.array_equal(first.weights[it], second.weights[it]) for it in first.weights)
    )


def _read(files: Mapping[str, Path], name: str, scores: bool) -> Transformer:
    require_runtime()
    design = design_of(read_settings(files), name, scores)
    if WEIGHTS in files:
        weights = _tensors(files[WEIGHTS])
    else:
        weights = {it: np.fromfile(files[it], np.uint8) for it in EXPORT if it in files}
    return Transformer(design, np.fromfile(files[_TOKENIZER], np.uint8), weights)


def _tensors(path: Path) -> dict[str, Array]:
    from safetensors.numpy import load_file

    try:
        tensors = load_file(path)  # NumPy knows bfloat16 once onnx is imported.
    except Exception as error:  # It raises nothing narrower.
        raise InputError(f"Cannot read {path} ({error}). Get a new copy.") from error
    weights = {}
    for name, tensor in sorted(tensors.items()):
        for pattern, replacement in _AS_IN_BERT.items():
            name = re.sub(pattern, replacement, name)
        weights[name] = tensor.astype(np.float32, copy=False)
    return weights
