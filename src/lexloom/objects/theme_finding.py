"""From a matrix, vectors or a corpus to themes: with seed words, and with a number of them chosen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from lexloom.core.messages.errors import InputError, InputTypeError, listing, warn
from lexloom.core.messages.options import whole_number, word_list
from lexloom.core.messages.progress import task
from lexloom.core.messages.spelling import keyword
from lexloom.core.messages.wording import visible
from lexloom.explore.sampling import evenly_spaced
from lexloom.objects.themes import Themes
from lexloom.recipe.theme_steps import ThemeStep

_TRIED = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25)
_DOCUMENTS_FOR_TRIALS = 5000
_PREMIUM = 0.2


def find_themes(
    kind: type[ThemeStep[Any]], source: Any, k: object, seeds: Any, seed: int
) -> Themes:
    """Fit a kind of themes on a weighted matrix or on document vectors."""
    named = _named_seeds(seeds)
    is_auto = isinstance(k, str) and k == "auto"
    size = 1 if is_auto else whole_number("k", k, 1, 'Or pass "auto".')
    if not is_auto and size < len(named):
        raise InputError(
            f"{len(named):,} seeded themes need " + keyword("k") + " at least as high."
        )
    step = kind.of(k=size, seed=seed, seeds=tuple(", ".join(words) for _, words in named))
    step = replace(step, anchors=_anchors(source, named) if named else None)
    step = replace(step, k=_best_number(step, source)) if is_auto else step
    with task(f"Finding {step.k:,} {step.verb.removesuffix('s')}s"):
        themes = source._named(Themes._fitted(step, source))
    return themes.rename({place: name for place, (name, _) in enumerate(named) if name})  # type: ignore[no-any-return]


def _named_seeds(seeds: Any) -> list[tuple[str, tuple[str, ...]]]:
    if seeds is None:
        return []
    if not isinstance(seeds, Mapping | list | tuple):
        raise InputTypeError(
            'seeds must give each theme its words, as in {"post": ["late", "parcel"]}.'
        )
    pairs = seeds.items() if isinstance(seeds, Mapping) else (("", words) for words in seeds)
    named = [(str(name), word_list("seeds", words)) for name, words in pairs]
    if not all(words for _, words in named):
        raise InputError("Each seeded theme needs a word or more.")
    return named


def _anchors(source: Any, named: list[tuple[str, tuple[str, ...]]]) -> Any:
    """Send each theme's words through the recipe, so that they are stemmed or embedded as texts are."""
    is_cut = source.recipe.replayed[0].takes == "lists"
    words = [word for _, own in named for word in own]
    alone = source.transform([[word] for word in words] if is_cut else words)
    is_known = dict(zip(words, alone._is_filled, strict=True))
    for _, own in named:
        if not any(map(is_known.get, own)):
            raise InputError(
                f"None of these seed words is among the terms: {visible(listing(own))}. "
                "Use words of the texts, and no stop words."
            )
    if unknown := [word for word in is_known if not is_known[word]]:
        warn(f"These seed words are not among the terms: {visible(listing(unknown))}.")
    texts = [list(own) if is_cut else "\n\n".join(own) for _, own in named]
    return source.transform(texts)._theme_data


def _best_number(step: ThemeStep[Any], source: Any) -> int:
    """Try numbers of themes on a sample. Take the one whose terms go together best."""
    some = source._take(evenly_spaced(len(source), _DOCUMENTS_FOR_TRIALS))
    least, filled = max(len(step.seeds), 1), int(some._is_filled.sum())
    tried = [k for k in _TRIED if least <= k <= 1.2 * filled**0.5] or [least]
    scores = []
    with task("Choosing the number of themes", len(tried)) as advance:
        for k in tried:
            scores.append(_quality(some._named(Themes._fitted(replace(step, k=k), some))))
            advance(1)
    return tried[int(np.argmax(scores))]


def _quality(themes: Themes) -> float:
    """Give the mean coherence, times the share of top terms that repeat no other theme's.

    A few broad themes cohere most easily, so more of them get a small premium.
    """
    coherence = np.nan_to_num(themes._npmi(smoothing=1)).mean()
    distinct = 1 - themes.top_terms()["term"].duplicated().mean()
    return float(np.nan_to_num(coherence * distinct * themes._step.k**_PREMIUM))
