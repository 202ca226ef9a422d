"""A classifier from what its labels mean, with no examples."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lexloom.compare.dense import unit_vectors
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.options import word_list
from lexloom.core.messages.wording import shorten, visible
from lexloom.learn.calibration import Calibration
from lexloom.learn.committee import Member
from lexloom.learn.linear import as_outputs, outputs_for
from lexloom.objects.encoders import BaseEncoder
from lexloom.objects.vectors import Vectors
from lexloom.recipe.blocks import Block, Blocks
from lexloom.supervised.candidates import VECTORS
from lexloom.supervised.labels import as_codes

# Cosines times this gave the likeliest labels on questions, posts and reviews, by two encoders.
_SHARPNESS = 16.0
_AS_SPACE = re.compile(r"[_.]+|(?<=[a-z])(?=[A-Z])")


def described(descriptions: Any, vectors: Any) -> dict[str, Any]:
    """Give the attributes of a classifier that picks the label whose description is nearest."""
    if not isinstance(vectors, BaseEncoder | None):
        raise InputTypeError("vectors must be an encoder, such as lx.Encoder.load().")
    if not isinstance(descriptions, Mapping | pd.Series):
        descriptions = {
            it: _AS_SPACE.sub(" ", it) for it in word_list("descriptions", descriptions)
        }
    given = {
        label: word_list(f"The description of {label!r}", it) for label, it in descriptions.items()
    }
    if len(given) < 2:
        raise InputError("A classifier needs descriptions of two labels or more.")
    codes, classes = as_codes(pd.Series(list(given), dtype=object))
    encoder = Vectors.pretrained() if vectors is None else vectors
    embedded = encoder.embed([text.replace("_", " ") for own in given.values() for text in own])
    sums = np.zeros((len(classes), embedded.shape[1]), np.float32)
    np.add.at(sums, codes.repeat(list(map(len, given.values()))), unit_vectors(embedded.matrix))
    if not (is_filled := sums.any(axis=1)).all():
        label = visible(shorten(classes[int(is_filled.argmin())]))
        raise InputError(
            f'The description of "{label}" has no word with a vector. Say what it means.'
        )
    return {
        "_name": "descriptions",
        "_blocks": Blocks((Block(VECTORS, embedded.recipe),)),
        "_members": (Member("svm", 0.5),),  # For `retrain`.
        "_choice": pd.DataFrame(
            {"model": ["nearest description"], "features": VECTORS, "share": 1.0}
        ),
        "_weights": (np.ascontiguousarray(as_outputs(unit_vectors(sums).T)),),
        "_biases": np.zeros(outputs_for(len(classes))),
        "_voters": None,
        "_voter_names": None,
        "_examples": 0,
        "_classes": classes,
        "_sizes": np.ones(len(classes), np.int64),
        "_calibration": Calibration(_SHARPNESS),
        "_is_balanced": False,
    }
