"""Working out an entry's form, so that the order of `lower`, `stem`, `tag` and `lemmatize` is no trap."""

from lexloom.core.stream import Stream
from lexloom.core.strings import Strings
from lexloom.core.vocabulary import Vocabulary
from lexloom.language.case import lower
from lexloom.language.stems import stem_words


def respelled(stream: Stream) -> Stream:
    """Start from the lemmas or else the originals, then lower-case and stem if that was asked."""
    forms = stream.originals if stream.lemmas is None else stream.lemmas
    assert forms is not None
    if stream.lowered:
        forms = lower(forms, stream.language)
    if stream.stemmer:
        words, ids = Vocabulary.of(forms)
        forms = Strings.from_list(stem_words(words.strings.to_list(), stream.stemmer)).take(ids)
    return stream.but(forms=forms)
