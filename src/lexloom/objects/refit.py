"""Learning a recipe anew from other texts."""

from lexloom.core.messages.errors import InputError
from lexloom.core.text.inputs import Texts
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.replay import replay
from lexloom.recipe.base import Recipe
from lexloom.recipe.matrix_steps import Count, Weighting


def refit(recipe: Recipe, texts: Texts) -> TermMatrix:
    """Follow a term matrix's recipe on `texts`, and keep nothing that it had learned."""
    count, weighting = recipe.find(Count), recipe.find(Weighting)
    if count is None:
        raise InputError(f"The recipe {recipe} does not count. Give a term matrix's recipe.")
    before = recipe.replayed[: recipe.replayed.index(count)]
    stream, documents = replay(before, texts)
    count, counts = count.fit_apply(stream)
    steps = (*before, count) if weighting is None else (*before, count, weighting.fit(counts))
    return TermMatrix._assemble(
        _counts=counts, _dropped=counts.dropped, _documents=documents, _recipe=Recipe(steps)
    )
