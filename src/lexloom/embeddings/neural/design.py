"""What a model's small JSON files say of it. They are read before its weights are fetched."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexloom.core.messages.errors import InputError
from lexloom.core.savable import Savable, require

CONFIG, MODULES, PROMPTS = "config.json", "modules.json", "config_sentence_transformers.json"
_WRAPPER, _TOKENIZER = "sentence_bert_config.json", "tokenizer_config.json"
_POOLING = "1_Pooling/config.json"
SETTINGS = (CONFIG, MODULES, PROMPTS, _WRAPPER, _TOKENIZER, _POOLING)

SCORE = "score"
"""In place of a pooling: the model is a cross-encoder, which gives a pair of texts one number."""

_FAMILIES = ("bert", "roberta", "xlm-roberta", "camembert", "mpnet")
_POOLINGS = ("mean", "cls", "max", "lasttoken")
_LONGEST_WINDOW = 2048  # Attention takes memory by its square.


@dataclass(frozen=True)
class Design(Savable, saved_as="Design"):
    """The sizes and habits of a transformer."""

    family: str
    """Its `model_type` if lexloom can build its graph, or else empty."""
    width: int
    layers: int
    heads: int
    epsilon: float
    first_position: int
    window: int
    """The most tokens that it reads at once."""
    pooling: str
    pools_prefix: bool
    normalizes: bool
    lower_cases: bool

    def _validate(self) -> None:
        require(self.family in ("", *_FAMILIES) and self.pooling in (*_POOLINGS, SCORE))
        require(self.width > 0 and self.first_position >= 0 and 8 <= self.window <= _LONGEST_WINDOW)


def read_settings(files: Mapping[str, Path]) -> dict[str, Any]:
    """Parse those of `SETTINGS` that a model has."""
    settings = {}
    for name in files.keys() & SETTINGS:
        try:
            settings[name] = json.loads(files[name].read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            raise InputError(f"Cannot read {files[name]} ({error}). Get a new copy.") from error
    return settings


def is_transformer(settings: Mapping[str, Any]) -> bool:
    """Tell a transformer from a static model, which has one vector for each token."""
    config = settings.get(CONFIG)
    return isinstance(config, dict) and config.get("model_type", "model2vec") != "model2vec"


def design_of(settings: Mapping[str, Any], name: str, scores: bool) -> Design:
    """Describe a sentence model, or with `scores` a cross-encoder. Refuse anything else."""
    if not is_transformer(settings):
        raise InputError(
            f"{name} is not a transformer: it has no {CONFIG} that describes one. "
            "For word vectors and static models, use lx.Vectors.load()."
        )
    try:
        design = _described(settings, name, scores)
        design._validate()
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise unsupported(name, f"its settings are not as expected: {error!r:.80}") from error
    return design


def prefixes_of(settings: Mapping[str, Any], name: str) -> tuple[str, str]:
    """Give what the model wants before a document, and before a query."""
    own = settings.get(PROMPTS, {})
    prompts = {key: text for key, text in (own.get("prompts") or {}).items() if text}
    # E5 has them only in its card. Those of its models that take instructions have none for documents.
    names = f"{name} {settings[CONFIG].get('_name_or_path', '')}".lower()
    if not prompts and any(f"e5-{size}" in names for size in ("small", "base", "large")):
        return ("", "") if "instruct" in names else ("passage: ", "query: ")
    usual = prompts.get(own.get("default_prompt_name"), "")
    document = next(
        (prompts[it] for it in ("document", "passage", "corpus") if it in prompts), usual
    )
    return document, prompts.get("query", usual)


def unsupported(name: str, reason: str) -> InputError:
    """Build the error for a model that cannot be run."""
    return InputError(
        f"Cannot run {name}: {reason}. Choose another model, or run this one with its own "
        "library and wrap that in lx.Encoder(function)."
    )


def _described(settings: Mapping[str, Any], name: str, scores: bool) -> Design:
    config, wrapper = settings[CONFIG], settings.get(_WRAPPER, {})
    modules = [it["type"].rpartition(".")[2] for it in settings.get(MODULES, ())]
    pooling = settings.get(_POOLING, {})
    is_classifier = any("SequenceClassification" in it for it in config.get("architectures") or ())
    if scores:
        if not is_classifier or len(config.get("id2label", ())) != 1:
            raise InputError(f"{name} is not a cross-encoder that gives two texts one score.")
        mode = SCORE
    elif modules[:2] == ["Transformer", "Pooling"]:
        if others := set(modules[2:]) - {"Normalize"}:
            raise unsupported(name, f"it has a {min(others)} module")
        mode = _pooling_mode(pooling, name)
    elif not modules and config.get("_name_or_path", "").startswith("sentence-transformers/"):
        mode = "mean"  # An export for another runtime, which has lost its modules.
    else:
        kind = "it scores texts" if is_classifier else f"it has no {MODULES} with a pooling"
        raise unsupported(name, f"{kind}, so it is no sentence-transformers model")
    is_known = (
        config["model_type"] in _FAMILIES
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not (config.get("auto_map") or config.get("is_decoder"))
    )
    is_shifted = config["model_type"] in _FAMILIES[1:]
    first = config.get("pad_token_id", 1) + 1 if is_shifted else 0
    window = wrapper.get("max_seq_length") or settings.get(_TOKENIZER, {}).get("model_max_length")
    return Design(
        family=config["model_type"] if is_known else "",
        width=int(config.get("hidden_size") or config["dim"]),
        layers=int(config.get("num_hidden_layers", 0)),
        heads=int(config.get("num_attention_heads", 0)),
        epsilon=float(config.get("layer_norm_eps", 1e-12)),
        first_position=first,
        window=int(
            min(window or 512, config.get("max_position_embeddings", 512) - first, _LONGEST_WINDOW)
        ),
        pooling=mode,
        pools_prefix=bool(pooling.get("include_prompt", True)),
        normalizes=not scores and ("Normalize" in modules or not modules),
        lower_cases=bool(wrapper.get("do_lower_case")),
    )


def _pooling_mode(pooling: Mapping[str, Any], name: str) -> str:
    """Read the mode as sentence-transformers writes it now, or as the flags that it wrote before."""
    flags = (key for key, is_on in pooling.items() if key.startswith("pooling_mode_") and is_on)
    modes = pooling.get("pooling_mode") or [
        key.removeprefix("pooling_mode_").removesuffix("_tokens").removesuffix("_token")
        for key in flags
    ]
    mode = modes if isinstance(modes, str) else " and ".join(modes)
    if mode not in _POOLINGS:
        raise unsupported(name, f"it pools by {mode or 'an unknown rule'}")
    return mode
