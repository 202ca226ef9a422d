"""From the ids of equally long texts to a vector for each token, on ONNX Runtime."""

from collections.abc import Callable, Mapping
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import missing_extra
from lexloom.embeddings.neural.design import SCORE, Design

WEIGHTS = "model.safetensors"
EXPORT = ("onnx/model.onnx", "onnx/model.onnx_data")
"""A graph that comes with a model, and its weights if they lie apart."""

Network = Callable[[Array, Array], Array]
"""Takes ids and their segments, as texts by tokens. A cross-encoder gives a score for each text."""

_FARTHEST = 128


def require_runtime() -> None:
    """Refuse to go on, or to download anything, without the extra."""
    try:
        import onnx  # noqa: F401
        import onnxruntime  # noqa: F401
        import safetensors  # noqa: F401
        import tokenizers  # noqa: F401
    except ImportError:
        packages = "huggingface-hub onnx onnxruntime safetensors tokenizers"
        raise missing_extra("neural", "Transformers", packages) from None


def network_of(design: Design, weights: Mapping[str, Array], quantize: bool) -> Network:
    """Run the model's own graph if `weights` holds that, or else one that is built here."""
    require_runtime()
    return _exported(weights) if EXPORT[0] in weights else _built(design, weights, quantize)


def _options() -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Batches run side by side, and a kept pool hangs after fork.
    options.log_severity_level = 4
    return options


def _session(graph: bytes, options: Any) -> Any:
    import onnxruntime

    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _exported(files: Mapping[str, Array]) -> Network:
    options = _options()
    if (data := files.get(EXPORT[1])) is not None:
        name = PurePosixPath(EXPORT[1]).name
        options.add_external_initializers_from_files_in_memory([name], [data], [len(data)])
    session = _session(files[EXPORT[0]].tobytes(), options)
    wanted, output = [it.name for it in session.get_inputs()], session.get_outputs()[0].name

    def run(ids: Array, segments: Array) -> Array:
        given = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": segments,
            "position_ids": np.ones_like(ids).cumsum(axis=1) - 1,
        }
        return session.run([output], {name: given[name] for name in wanted})[0]  # type: ignore[no-any-return]

    return run


def _built(design: Design, weights: Mapping[str, Array], quantize: bool) -> Network:
    import onnxruntime

    from lexloom.embeddings.neural.graph import build

    options = _options()
    # It would only fuse each sum with its normalization, into an operator that is slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = _session(build(design, weights, quantize), options)
    words = weights["embeddings.word_embeddings.weight"]
    places = weights["embeddings.position_embeddings.weight"][design.first_position :]
    kinds = weights.get("embeddings.token_type_embeddings.weight")

    def run(ids: Array, segments: Array) -> Array:
        added = places[: ids.shape[1]]
        given = {"tokens": words[ids] + (added if kinds is None else added + kinds[segments[0]])}
        if design.family == "mpnet":
            table = weights["encoder.relative_attention_bias.weight"]
            given["distances"] = _by_distance(table, ids.shape[1])
        tokens: Array = session.run(None, given)[0]
        return _score(tokens[:, 0], weights) if design.pooling == SCORE else tokens

    return run


def _score(first: Array, weights: Mapping[str, Array]) -> Array:
    is_pooled = "classifier.weight" in weights
    inner, last = (
        ("pooler.dense", "classifier") if is_pooled else ("classifier.dense", "classifier.out_proj")
    )
    hidden = np.tanh(
        first.astype(np.float64) @ weights[f"{inner}.weight"].T + weights[f"{inner}.bias"]
    )
    return hidden @ weights[f"{last}.weight"].T + weights[f"{last}.bias"]  # type: ignore[no-any-return]


def _by_distance(table: Array, length: int) -> Array:
    """Give MPNet's bias for each head and pair of tokens. Far distances share a row of `table`."""
    ahead = np.arange(length) - np.arange(length)[:, np.newaxis]
    side, distance = len(table) // 2, np.abs(ahead)
    exact = side // 2
    far = np.log2(np.maximum(distance, exact) / exact) / np.log2(_FARTHEST / exact) * (side - exact)
    rows = np.minimum(np.minimum(distance, exact) + far.astype(np.int64), side - 1)
    return np.ascontiguousarray(table[rows + side * (ahead > 0)].transpose(2, 0, 1))[np.newaxis]
