"""The values that `Corpus.measure` gives each document."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from lexloom.annotate.quality.rules import checked_limits
from lexloom.core.messages.errors import InputError, InputTypeError, listing, warn
from lexloom.core.messages.options import one_of
from lexloom.core.metadata.documents import Documents
from lexloom.core.metadata.series import as_series
from lexloom.objects.collection import Collection
from lexloom.recipe.document_steps import Measure

MEASURES = {
    "language": "languages",
    "quality": "quality",
    "sentiment": "sentiment",
    "statistics": "statistics",
}
"""The verb that gives each one's table, with a row for each document that depends on it alone."""

_EXAMPLE = "as in measure(size=lambda corpus: [len(text) for text in corpus])"


def measure_step(tables: Iterable[object], own: Mapping[str, object]) -> Measure:
    """Check the arguments of `measure`."""
    if any(map(callable, tables)):
        raise InputTypeError(f"Give your function the name of its column, {_EXAMPLE}.")
    own, limits = dict(own), None
    if isinstance(changes := own.get("quality"), Mapping):
        tables, limits = [*tables, "quality"], checked_limits(changes)
        del own["quality"]
    names = dict.fromkeys(one_of("A measure", name, MEASURES) for name in tables)
    if not names and not own:
        raise InputError(f"Name what to measure: {listing(MEASURES)}, or your own, {_EXAMPLE}.")
    functions = tuple(filter(callable, own.values()))
    for name in (name for name, function in own.items() if not callable(function)):
        raise InputTypeError(
            f"{name} must be a function, {_EXAMPLE}. For values that you have, use with_meta()."
        )
    return Measure(tuple(names), tuple(own), functions, limits or None)


def measured[Measured: Collection](corpus: Measured, step: Measure) -> Measured:
    """Add the step's columns. Each function sees those that came before it."""
    for name in step.columns:
        if corpus._documents.is_given(name):
            raise InputError(
                f'The metadata already has a column "{name}". Give the measure another name.'
            )
    for table in step.tables:
        options = step.limits or {} if table == "quality" else {}
        columns = dict(getattr(corpus, MEASURES[table])(**options).items())
        corpus = corpus._but(_documents=with_measures(corpus._documents, columns))
    for name, function in zip(step.columns, step.functions, strict=True):
        values = _checked(name, function(corpus) if len(corpus) else [], corpus._documents.index)
        corpus = corpus._but(_documents=corpus._documents.with_measures({name: values}))
    return corpus._but(_recipe=corpus.recipe.then(step.record()))


def with_measures(documents: Documents, columns: Mapping[str, Any]) -> Documents:
    """Add columns, which give way to the user's own by taking an underscore."""
    named = {}
    for wanted, values in columns.items():
        name = wanted
        while documents.is_given(name):
            name = f"_{name}"
        if name != wanted:
            warn(f'The metadata has its own column "{wanted}", so the measure is "{name}".')
        named[name] = values
    return documents.with_measures(named)


def _checked(name: str, given: Any, names: pd.Index) -> pd.Series:
    role = f'What the function for "{name}" gives'
    try:
        values = as_series(given, len(names), role)
    except InputTypeError as error:
        raise InputTypeError(f"{error} It is given a whole Corpus, {_EXAMPLE}.") from None
    order = given.index if isinstance(given, pd.Series) else names
    if not (order.equals(names) or order.equals(values.index)) and names.isin(order).all():
        raise InputError(f"{role} is in another order than the documents. Do not sort it.")
    if values.dtype == object and len({isinstance(it, str) for it in values.dropna()}) > 1:
        raise InputError(f"{role} mixes text with other values. For a missing one, give None.")
    return values
