"""Static models of sub-words: a safetensors table beside a Hugging Face tokenizer."""

from pathlib import Path

import numpy as np

from lexloom.core.compute.arrays import Array, check_memory
from lexloom.core.messages.errors import InputError, missing_extra
from lexloom.core.text.strings import Strings
from lexloom.embeddings.formats.loaded import Loaded, as_matrix
from lexloom.embeddings.subwords import Tokenizer

WEIGHTS, TOKENIZER = "model.safetensors", "tokenizer.json"
PLACES = ("", "0_StaticEmbedding/")  # model2vec's own, and sentence-transformers'.
FILES = [place + file for place in PLACES for file in (WEIGHTS, TOKENIZER)]
_TABLES = ("embeddings", "embedding.weight")


def find_model(folder: Path) -> tuple[Path, Path] | None:
    """Give the weights and the tokenizer in a model's folder, if it has both."""
    pairs = ((folder / place / WEIGHTS, folder / place / TOKENIZER) for place in PLACES)
    return next((pair for pair in pairs if all(map(Path.is_file, pair))), None)


def read_model(weights: Path, tokenizer: Path) -> Loaded:
    """Read a model, with its weight and shared row for each token folded into the matrix."""
    try:
        import tokenizers  # noqa: F401
        from safetensors import safe_open
    except ImportError:
        raise missing_extra("semantic", "These vectors", "safetensors tokenizers") from None
    reading = tokenizer
    try:
        parsed = Tokenizer(tokenizer.read_text("utf-8-sig"))
        ids = parsed.vocabulary()
        reading = weights
        with safe_open(weights, "numpy") as file:
            names = {*_TABLES, "weights", "mapping"}.intersection(file.keys())
            tensors = {name: file.get_tensor(name) for name in names}
    except Exception as error:  # Neither library raises anything narrower.
        raise InputError(
            f"Cannot read {reading} ({error.__cause__ or error}). Get a new copy."
        ) from error
    matrix = _folded(tensors, max(ids.values(), default=0) + 1, weights)
    words = [""] * len(matrix)
    for word, index in ids.items():
        words[index] = word
    files = (str(weights.absolute()), str(tokenizer.absolute()))
    return Loaded(Strings.from_list(words), matrix, tokenizer=parsed, files=files)


def _folded(tensors: dict[str, Array], tokens: int, path: Path) -> Array:
    table = next((tensors[name] for name in _TABLES if name in tensors), None)
    if table is None:
        raise InputError(
            f"{path} is not a static model with one vector for each token. "
            "For a transformer, use lx.Encoder.load()."
        )
    matrix = as_matrix(table, path)
    mapping, weights = tensors.get("mapping"), tensors.get("weights")
    misfit = InputError(f"{path} does not fit its tokenizer's {tokens:,} tokens. Get a new copy.")
    if any(
        part is not None and (part.ndim != 1 or len(part) < tokens) for part in (mapping, weights)
    ):
        raise misfit
    if mapping is not None:
        if mapping.dtype.kind not in "iu" or mapping.min() < 0 or mapping.max() >= len(matrix):
            raise misfit
        check_memory(tokens * matrix[0].nbytes, f"Reading {path}", "Choose a smaller model.")
        matrix = matrix[mapping[:tokens]]
    if len(matrix) < tokens:
        raise misfit
    if weights is None:
        return matrix[:tokens]
    with np.errstate(over="ignore", invalid="ignore"):
        return as_matrix(matrix[:tokens] * weights[:tokens, None].astype(np.float32), path)
