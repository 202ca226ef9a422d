"""Sentences with entities as other people would type them, and with other names in them."""

from itertools import accumulate

from lexloom.annotate.entities.recognizer import ORGANIZATION, PERSON, PLACE
from training import name_lists
from training.entity_sets import Example
from training.recutting import default_pieces


def replaced(example, pieces):
    """Put a list of words in each word's place."""
    starts = [0, *accumulate(map(len, pieces))]
    spans = [it._replace(start=starts[it.start], end=starts[it.end]) for it in example.spans]
    return Example([word for own in pieces for word in own], spans)


class Varier:
    """Gives a sentence as it is, or by chance in another form."""

    def __init__(self, examples, random):
        self.random, (places, people, companies) = random, name_lists.listed()
        names = {PERSON: set(), ORGANIZATION: set(), PLACE: set()}
        for words, spans in examples:
            for start, end, types, is_exact in spans:
                if is_exact and len(types) == 1 and words[start][0].isupper():
                    names[types[0]].add(tuple(words[start:end]))
        names[ORGANIZATION] |= {
            tuple((it.title() if it.isupper() else it).split())
            for it in companies[::2] + list(map(name_lists.short_name, companies))
        } - {()}
        self.names = {kind: sorted(own) for kind, own in names.items()}
        self.names[PERSON] += [(it.title(),) for it in people["name"][people["list"] != "all.last"]]
        self.names[PLACE] += [tuple(it.split()) for it in places["name"][places["size"] > 1]]

    def __call__(self, example):
        if self.random.random() < 0.2:
            example = self.with_other_names(example)
        if self.random.random() < 0.6:
            example = replaced(example, list(map(default_pieces, example.words)))
        if self.random.random() < 0.08:
            example = _without_commas(example)
        draw = self.random.random()
        if draw < 0.2:
            respell = str.lower if draw < 0.14 else str.upper if draw < 0.18 else _as_headline
            example = example._replace(words=list(map(respell, example.words)))
        return example

    def with_other_names(self, example):
        pieces = [(word,) for word in example.words]
        for start, end, types, is_exact in example.spans:
            if is_exact and len(types) == 1 and self.random.random() < 0.7:
                name = self.random.choice(self.names[types[0]])
                pieces[start:end] = [name, *[()] * (end - start - 1)]
        return replaced(example, pieces)


def _without_commas(example):
    inside = {place for span in example.spans for place in range(span.start, span.end)}
    is_kept = [word not in ",.:" or place in inside for place, word in enumerate(example.words)]
    pieces = [(word,) * kept for word, kept in zip(example.words, is_kept, strict=True)]
    return replaced(example, pieces) if any(pieces) else example


def _as_headline(word):
    return word[:1].upper() + word[1:] if len(word) > 3 else word
