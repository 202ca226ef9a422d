"""From what a user names to the reader that fits it."""

import os
from dataclasses import replace
from pathlib import Path

from lexloom.core.files.paths import PathLike, as_path
from lexloom.core.messages.errors import InputError, MissingFileError, missing_extra, suggestion
from lexloom.core.messages.options import whole_number
from lexloom.embeddings.formats import spacy_models, subword_models
from lexloom.embeddings.formats.loaded import Loaded
from lexloom.embeddings.formats.sniffing import read_file
from lexloom.models.references import Reference
from lexloom.models.sources import HUB_NAME, HUB_PREFIX, WORDLLAMA, Repository, hub_name


def read_vectors(source: PathLike, limit: int | None = None) -> Loaded:
    """Read a model's folder, a Hugging Face model, or up to `limit` words of a file."""
    limit = None if limit is None else whole_number("limit", limit)
    if name := hub_name(source):
        _refuse_limit(limit, name)
        folder = Repository(name).download(subword_models.FILES)
        return _published(_read_folder(folder, None), HUB_PREFIX + name, folder.name, folder)
    path = as_path(source)
    if not os.path.exists(path):  # noqa: PTH110 - Path's raises on a name that is too long.
        raise _missing(path)
    return _read_folder(path, limit) if path.is_dir() else read_file(path, limit)


def read_pretrained() -> Loaded:
    """Read the model that the `wordllama` package ships, without running any of its code."""
    for folder in WORDLLAMA.folders():
        weights = folder / "weights" / "l2_supercat_256.safetensors"
        tokenizer = folder / "tokenizers" / "l2_supercat_tokenizer_config.json"
        if weights.is_file() and tokenizer.is_file():
            loaded = subword_models.read_model(weights, tokenizer)
            return _published(loaded, WORDLLAMA.name, WORDLLAMA.revision(), folder)
    raise missing_extra("semantic", "Pretrained vectors", "wordllama")


def _published(loaded: Loaded, source: str, revision: str, folder: Path) -> Loaded:
    if loaded.tokenizer is None:  # Another program has put a spaCy model in the Hub's cache.
        return loaded
    reference = Reference.of(source, revision, folder.absolute(), map(Path, loaded.files))
    return replace(loaded, reference=reference)


def _missing(path: Path) -> MissingFileError:
    try:
        hint = suggestion(path.name, (entry.name for entry in path.parent.iterdir()))
    except OSError, ValueError:
        hint = ""
    if HUB_NAME.fullmatch(name := path.as_posix()):
        hint += f' For a Hugging Face model, write "{HUB_PREFIX}{name}".'
    return MissingFileError(f"There is no file or folder {path}.{hint}")


def _read_folder(folder: Path, limit: int | None) -> Loaded:
    if model := subword_models.find_model(folder):
        _refuse_limit(limit, folder)
        return subword_models.read_model(*model)
    if vocabulary := spacy_models.find_vocabulary(folder):
        if limit is not None:
            raise InputError(
                f"{folder} does not list its commonest words first, so a limit would keep "
                "arbitrary ones. Leave out limit."
            )
        return spacy_models.read_spacy(vocabulary)
    raise InputError(
        f"{folder} holds neither a spaCy model (vocab/key2row) nor a model2vec model "
        "(model.safetensors and tokenizer.json). For a file of vectors, give the file's own path."
    )


def _refuse_limit(limit: int | None, model: object) -> None:
    if limit is not None:
        raise InputError(
            f"{model} builds words from sub-words and needs them all. Leave out limit."
        )
