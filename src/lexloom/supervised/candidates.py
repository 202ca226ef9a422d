"""The features and models that are tried. The rules here look only at sizes; validation picks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import (
    InputTypeError,
    MissingExtraError,
    listing,
    suggestion,
    warn,
)
from lexloom.core.messages.options import number, one_of, whole_number
from lexloom.core.messages.spelling import Message, keyword
from lexloom.core.messages.wording import counted
from lexloom.core.sparse.csr import Rows
from lexloom.core.text.stream import Stream
from lexloom.language.stoplists import has_stopwords
from lexloom.learn.committee import Member
from lexloom.learn.descent import MANY_CLASSES
from lexloom.learn.linear import outputs_for
from lexloom.objects.encoders import BaseEncoder
from lexloom.objects.vectors import Vectors
from lexloom.recipe.base import AnyStep, Recipe
from lexloom.recipe.block_steps import Edge, Printable
from lexloom.recipe.blocks import Block, Blocks
from lexloom.recipe.matrix_steps import Count, Tfidf
from lexloom.recipe.token_steps import CharNgrams, DropStopwords, Lower, Ngrams, Words
from lexloom.recipe.vector_steps import Embed

CLASSIFIERS = ("auto", "nb", "knn", "svm", "logistic")
REGRESSORS = ("auto", "ridge", "knn")
TFIDF = Tfidf("sublinear")
VECTORS = "vectors"

_SETTINGS = {
    "nb": ("alpha", 1.0),
    "knn": ("k", 5),
    "svm": ("C", 1.0),
    "logistic": ("C", 10.0),
    "ridge": ("alpha", 1.0),
}
_PRESENCE = Tfidf("binary", None)
# Limits on the work, in tokens.
_MOST_FOR_RARE_PHRASES = (500_000, 4_000_000)  # Those in one document, and those in two.
_MOST_FOR_CHARACTERS = 1_000_000
_MOST_FOR_TRIPLES = 12_000_000
_LONGEST_SHORT_TEXT = 40
_MOST_WEIGHTS = 50_000_000
_MOST_FOR_VECTORS = 20_000  # Documents.
_MOST_FOR_SOFTMAX = 3000
_FEW_A_CLASS = 50

_SHORT = {"phrases": 1.0, "characters": 1.0, "opening": 0.4, "first words": 0.3, "ending": 0.3}
_CANDIDATES: tuple[tuple[str, float, dict[str, float]], ...] = (
    ("nb-svm", 2.0, {"phrases": 1.0, "opening": 0.4, "first words": 0.4, "ending": 0.35}),
    ("svm", 0.7, _SHORT),
    ("svm", 1.0, {"characters": 1.0}),
    ("svm", 0.5, {"words": 1.0}),
    ("complement nb", 0.2, {"weighted phrases": 1.0}),
    ("complement nb", 0.3, {"words": 1.0}),
    ("nb", 1.0, {"common words": 1.0}),
)
_FOR_MANY_CLASSES = (
    ("svm", 0.5, {"words": 1.0, "phrases": 0.5, "characters": 1.0}),
    _CANDIDATES[5],
)
_FOR_SEVERAL_LABELS = _CANDIDATES[:4]
_FOR_MANY_LABELS = (("svm", 0.2, {"words": 1.0}),)
_MOST_FOR_A_BLEND = 300_000  # Documents times labels.
_WITH_WORDS = {VECTORS: 1.0, "words": 0.5, "characters": 0.7, "opening": 0.3}
_EXPECTED_OF_VECTORS = 2  # Of each of two models, in times all the models of words together.
_REGRESSIONS: tuple[tuple[str, float, dict[str, float]], ...] = (
    ("ridge", 0.5, _SHORT),
    ("ridge", 1.0, {"weighted phrases": 1.0}),
    ("ridge", 0.2, {"words": 1.0, "characters": 1.0}),
)


def named_member(model: str, regression: bool, settings: dict[str, Any]) -> Member | None:
    """Check a user's model and settings. `auto` gives `None`."""
    one_of("model", model, REGRESSORS if regression else CLASSIFIERS)
    name, default = _SETTINGS.get(model, ("", 0))
    for unknown in sorted(settings.keys() - {name}):
        owners = [f'"{owner}"' for owner, (own, _) in _SETTINGS.items() if own == unknown]
        hint = f" It belongs to model {listing(owners)}." if owners else suggestion(unknown, [name])
        raise InputTypeError(f'The model "{model}" has no setting ' + keyword(unknown) + f".{hint}")
    if model == "auto":
        return None
    value = settings.get(name, default)
    value = whole_number(name, value) if name == "k" else number(name, value, 1e-10)
    return Member(model, 0.5 / value if model == "ridge" else float(value))


def plain_blocks(start: Sequence[AnyStep], model: str) -> Blocks:
    """Give the features that a named model gets for raw texts."""
    pairs = () if model in ("knn", "nb") else (Ngrams(1, 2, True),)
    weighting = () if model == "nb" else (TFIDF,)
    steps = (*start, Printable() if pairs else Words(), Lower(), *pairs, Count(), *weighting)
    return Blocks((Block("phrases" if pairs else "words", Recipe(steps)),))


def automatic_blocks(start: Sequence[AnyStep], tokens: Stream, classes: int) -> Blocks:
    """Give all the features that are affordable for so many tokens and classes."""
    size, outputs = len(tokens.ids), outputs_for(classes)
    most = _MOST_WEIGHTS // outputs
    limit = most if size > most // 4 else None
    least = 1 + sum(size > bound for bound in _MOST_FOR_RARE_PHRASES) * (len(tokens) >= 1000)
    common = Count(min_docs=least if least > 1 else None, max_terms=limit)
    longest = 3 if outputs <= 4 and _MOST_FOR_RARE_PHRASES[0] < size <= _MOST_FOR_TRIPLES else 2
    phrases = (Ngrams(1, longest, True), common)
    chains: dict[str, tuple[AnyStep, ...]] = {
        "words": (Count(max_terms=limit), TFIDF),
        "phrases": (*phrases, _PRESENCE),
        "weighted phrases": (*phrases, TFIDF),
    }
    if size <= _MOST_FOR_CHARACTERS:
        chains["characters"] = (CharNgrams(2, 5), Count(max_terms=limit), TFIDF)
    if np.median(np.diff(tokens.offsets)) <= _LONGEST_SHORT_TEXT:
        chains["opening"] = (Edge(3), Ngrams(1, 3, True), Count(max_terms=limit), _PRESENCE)
        if has_stopwords(tokens.language):
            stop = DropStopwords().fit(tokens)
            chains["first words"] = (Words(), stop, Edge(2), Count(max_terms=limit), _PRESENCE)
    else:
        # Where long texts are few, habits tell more than subjects.
        if size <= _MOST_FOR_CHARACTERS:
            chains["common words"] = (Count(max_terms=200),)
        chains["ending"] = (Edge(25, at_end=True), Ngrams(1, 2, True), common, _PRESENCE)
    return Blocks(
        tuple(
            Block(name, Recipe((*start, Printable(), Lower(), *steps)))
            for name, steps in chains.items()
        )
    )


def for_texts(blocks: Blocks, targets: Array, classes: int) -> tuple[Blocks, list[Member]]:
    """Give the models to try on `automatic_blocks` and any vectors, and the blocks that they read."""
    names = [block.name for block in blocks.parts]
    tried = _CANDIDATES if classes else _REGRESSIONS
    if targets.ndim == 2:
        tried = _FOR_SEVERAL_LABELS if targets.size <= _MOST_FOR_A_BLEND else _FOR_MANY_LABELS
    elif classes > MANY_CLASSES:
        tried = _FOR_MANY_CLASSES
    # Without characters, this SVM would only repeat the work of the first.
    is_short = not classes or bool({"characters", "opening"} & set(names))
    mixes = [
        (kind, setting, mix, 1.0)
        for kind, setting, mix in tried
        if mix.keys() & names and (is_short or mix is not _SHORT)
    ]
    if VECTORS in names:
        kind, expected = "svm" if classes else "ridge", len(mixes) * _EXPECTED_OF_VECTORS
        is_few = (
            targets.ndim == 1 and 2 < classes <= MANY_CLASSES and len(targets) <= _MOST_FOR_SOFTMAX
        )
        # Among many classes that lie close together, one softmax does better than each against the rest.
        alone = ("logistic", 10.0) if is_few else (kind, 0.5)
        mixes += [(*alone, {VECTORS: 1.0}, expected), (kind, 0.5, _WITH_WORDS, expected)]
    used = [name for name in names if any(name in mix for _, _, mix, _ in mixes)]
    members = [
        Member(kind, setting, tuple(mix.get(name, 0.0) for name in used), expected)
        for kind, setting, mix, expected in mixes
    ]
    return Blocks(tuple(block for block in blocks.parts if block.name in used)), members


def vector_block(encoder: BaseEncoder, cleaning: list[AnyStep], language: str) -> Block:
    """Give the features of an encoder."""
    return Block(VECTORS, Recipe((*encoder._preparation(cleaning, language), encoder._step)))


def pretrained_block(cleaning: list[AnyStep], tokens: Stream, classes: int) -> Block | None:
    """Give the pretrained vectors as features, where the data is small enough to gain by them."""
    is_small = len(tokens) <= _MOST_FOR_VECTORS and len(tokens.ids) <= _MOST_FOR_CHARACTERS
    if not is_small or classes > MANY_CLASSES or tokens.language != "en":
        return None
    try:
        block = vector_block(Vectors.pretrained(), cleaning, "en")
    except MissingExtraError:
        if len(tokens) <= _FEW_A_CLASS * max(classes, 2):
            warn(
                f"With only {counted(len(tokens), 'example')}, pretrained vectors often add ten "
                'points of accuracy. Run pip install ".[semantic]" in the lexloom folder, and '
                "they are tried. To learn from words alone, pass "
                + Message("vectors=False", "--no-vectors", "--no-vectors")
                + "."
            )
        return None
    *steps, embed = block.steps
    assert isinstance(embed, Embed)
    return Block(VECTORS, Recipe((*steps, replace(embed, checks_words=True))))


def for_rows(rows: Rows, classes: int, is_dense: bool, is_multilabel: bool) -> list[Member]:
    """Give the models to try on a user's own features, which are scaled to a mean length of 1."""
    energy = float(np.square(rows.values, dtype=np.float64).sum()) / len(rows)
    mix = (energy**-0.5 if energy else 1.0,)
    if not classes:
        return [Member("ridge", cost, mix) for cost in (0.2, 2.0)]
    if is_dense or rows.values.min(initial=0) < 0:
        return [Member("svm", cost, mix) for cost in (0.3, 3.0)]
    svms = [Member("nb-svm", 1.0, mix), Member("svm", 0.7, mix)]
    return svms if is_multilabel else [*svms, Member("complement nb", 0.3, mix)]


def setting_of(member: Member) -> str:
    """Spell a member's setting as a user would give it."""
    name = _SETTINGS.get(member.kind, ("C" if "svm" in member.kind else "alpha",))[0]
    return f"{name}={0.5 / member.setting if member.kind == 'ridge' else member.setting:g}"
