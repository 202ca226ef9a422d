"""The step that counts an index's words under all their spellings."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np

from lexloom.compare.spellings import FULL, WEIGHTS, Spellings, Weighed
from lexloom.core.compute.arrays import Array, lengths_of, offsets_of
from lexloom.core.text.expansion import expand
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import DROPPED, Stream
from lexloom.core.text.strings import Strings, gather
from lexloom.core.text.vocabulary import Vocabulary
from lexloom.recipe.matrix_steps import Count
from lexloom.recipe.short_route import ShortText
from lexloom.segment.stretches import CAPITALS, SHOUTED, find_stretches

_REMEMBERED = 1 << 14


@dataclass(frozen=True, eq=False, repr=False)
class CountSpellings(Count, saved_as="CountSpellings"):
    """Counts lower-cased words of the unicode style, and the other terms that `Spellings` gives.

    Its attributes say how the words were prepared, since those terms must be prepared alike.
    """

    language: str = field(default="en", repr=False)
    stemmer: str | None = field(default=None, repr=False)
    stopwords: tuple[str, ...] = field(default=(), repr=False)
    acronyms: tuple[str, ...] = field(default=(), repr=False)

    verb, unit = "count_spellings", FULL

    @cached_property
    def _rules(self) -> Spellings:
        lists = frozenset(self.stopwords), frozenset(self.acronyms)
        return Spellings(self.language, self.stemmer, *lists)

    def counted(self, data: Stream) -> tuple[Stream, Array]:
        assert data.originals is not None
        roles = self._roles(data)
        first, end, kinds, words = find_stretches(data.ids, data.offsets, roles).T
        typed = data.originals.join(*gather(data.ids, first, end), "")
        distinct, numbers = Vocabulary.of(typed, kinds.astype(np.uint8))
        terms, more, sizes = self._terms(distinct)
        weights = np.concatenate([np.frombuffer(WEIGHTS, np.uint8)[roles], more])
        entries = np.arange(len(data.forms), len(weights), dtype=np.int32)
        added, starts = expand(numbers, np.arange(len(numbers) + 1), offsets_of(sizes), entries)
        places = words.repeat(lengths_of(starts))
        ids = np.insert(data.ids, places, added)
        ids[(words + places.searchsorted(words, "right"))[kinds <= SHOUTED]] = entries[-1]
        spans = data.spans
        if spans is not None:
            own = np.column_stack([spans[first, 0], spans[end - 1, 1]])
            spans = np.insert(spans, places, own.repeat(lengths_of(starts), axis=0), axis=0)
        offsets = data.offsets + places.searchsorted(data.offsets)
        forms = Strings.concat([spelled(data.forms), terms])
        sources = distinct.strings.take(np.arange(len(sizes)).repeat(sizes))
        return data.made_of(forms, ids, offsets, spans).but(
            originals=Strings.concat([data.originals, sources, Strings.from_list([""])]),
            hidden=np.concatenate([data.hidden, (entries == entries[-1]) * np.uint8(DROPPED)]),
        ), weights

    def _terms(self, stretches: Vocabulary) -> tuple[Strings, Array, Array]:
        """Give all their terms, the weight of each, and how many each stretch has.

        The terms become entries, and so does a last, empty one that stands for no term.
        """
        terms, weights, sizes, terms_of = [], [], [], self._rules.terms
        for stretch, kind in zip(
            stretches.strings.to_list(), stretches.kinds.tolist(), strict=True
        ):
            found = terms_of(stretch, kind)
            sizes.append(len(found))
            for term, weight in found:
                terms.append(term)
                weights.append(weight)
        weighed = np.array([*weights, FULL], np.uint8)
        return Strings.from_list([*terms, ""]), weighed, np.array(sizes, np.int64)

    def _roles(self, data: Stream) -> Array:
        assert data.originals is not None
        roles = np.zeros(len(data.kinds), np.uint8)
        chosen = np.flatnonzero(Spellings.may_have_role(data.originals, data.kinds))
        tokens, kinds = data.originals.take(chosen).to_list(), data.kinds[chosen].tolist()
        roles[chosen] = list(map(self._rules.role, tokens, kinds, strict=True))
        return roles

    @cached_property
    def _remembering(self) -> tuple[Callable[[str, int], int], Callable[[str, int], Weighed]]:
        return lru_cache(_REMEMBERED)(self._rules.role), lru_cache(_REMEMBERED)(self._rules.terms)

    def counted_in_one(self, text: ShortText) -> dict[str, int]:
        assert text.cut
        (tokens, kinds), (role, terms_of) = text.cut, self._remembering
        roles, forms = list(map(role, tokens, kinds, strict=True)), text.entries()
        own = list(map(forms.get, tokens))
        times: dict[str, int] = {}
        if max(roles, default=0) > CAPITALS:
            ids, offsets = np.arange(len(roles), dtype=np.int32), np.array((0, len(roles)))
            found = find_stretches(ids, offsets, np.array(roles, np.uint8))
            for first, end, kind, word in found.tolist():
                if kind <= SHOUTED:
                    own[word] = None
                for term, weight in terms_of("".join(tokens[first:end]), kind):
                    times[term] = times.get(term, 0) + weight
        for form, own_role in zip(own, roles, strict=True):
            if form is not None:
                times[form] = times.get(form, 0) + WEIGHTS[own_role]
        return times
