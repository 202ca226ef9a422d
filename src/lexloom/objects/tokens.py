"""Tokens, and the verbs that change them."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from lexloom.annotate.languages import SAMPLE, is_auto, main_language, other_language
from lexloom.core.compute.arrays import Array, check_indices, owners_of
from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import InputError
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents
from lexloom.core.savable import require
from lexloom.core.text.annotations import HEAD, RELATION, SENTENCES
from lexloom.core.text.characters import character_spans
from lexloom.core.text.phrases import spelled
from lexloom.core.text.stream import Stream
from lexloom.core.text.strings import Strings, gather
from lexloom.explore.frequencies import term_column
from lexloom.explore.sampling import evenly_spaced
from lexloom.language.codes import language_code
from lexloom.language.dependencies import RELATIONS
from lexloom.objects.collection import PREVIEW_ROWS
from lexloom.objects.emptied import left_none
from lexloom.objects.mention_verbs import MentionVerbs
from lexloom.objects.phrase_verbs import PhraseVerbs
from lexloom.recipe.base import AnyStep, Recipe
from lexloom.recipe.matrix_steps import Count, NoTermsError
from lexloom.recipe.token_steps import (
    FromLists,
    Tokenize,
    TokenStep,
    stages,
)
from lexloom.segment.tokenizer import as_token, located

if TYPE_CHECKING:
    from lexloom.objects.matrix import TermMatrix
    from lexloom.objects.vectors import Vectors


class Tokens(PhraseVerbs, MentionVerbs, saved_as="Tokens"):
    """The tokens of each document. `Corpus.tokenize` and `Tokens.from_lists` make them.

    >>> lx.Corpus("The soup was not good.").tokenize().words().lower().drop_stopwords().to_lists()
    [['soup', 'not', 'good']]
    """

    _ready: Stream | None = None
    """The tokens as they were given, if they were not cut from texts."""
    _is_assumed: bool = False
    """Whether English stands for a language that nobody gave."""

    @classmethod
    def from_lists(
        cls,
        lists: Iterable[Iterable[str]],
        *,
        names: Any = None,
        meta: Any = None,
        language: str | None = None,
    ) -> Tokens:
        """Take ready tokens, one list a document. They are never split again.

        >>> lx.Tokens.from_lists([["New York", "wins"]]).count().terms
        ['New York', 'wins']
        """
        stream = FromLists("en").apply(lists)
        language = main_language(_some_texts(stream)) if is_auto(language) else language
        step = FromLists(language_code("en" if language is None else language))
        stream = stream.but(language=step.language)
        documents = Documents.checked(len(stream), names, meta)
        return cls._assemble(
            _stream=stream,
            _ready=stream,
            _is_assumed=language is None,
            _documents=documents,
            _recipe=Recipe((step,)),
        )

    @property
    def lengths(self) -> pd.Series:
        """Each document's number of tokens."""
        return pd.Series(self._stream.tally(self._stream.hidden == 0), self._index(), name="tokens")

    def __getitem__(self, name: Any) -> list[str]:
        return self._stream.take(np.array([self._position(name)])).to_lists()[0]

    def __iter__(self) -> Iterator[list[str]]:
        return iter(self.to_lists())

    def to_lists(self) -> list[list[str]]:
        """Give each document's tokens."""
        return self._stream.to_lists()

    def tags(self) -> list[list[str]]:
        """Give the Penn tag of each token of `to_lists()`. `lx.explain_tag` says what one means."""
        if self._stream.tags is None:
            raise InputError("These tokens have no tags. Call tag() first, and not ngrams().")
        tagset = self._stream.tagset
        return self._stream.lists_of([tagset[tag] for tag in self._stream.tags.tolist()])

    def to_pandas(self) -> pd.DataFrame:
        """Give a row for each token. `text[start:end]` is what it was made from.

        Once tagged, it also has the `tag` and the number of the `sentence` in its document.
        Once parsed, it has its `id` in the sentence, from 1, its `head`'s and its `relation`.

        >>> lx.Corpus("Café, please").tokenize().words().lower().to_pandas()
           document   token  start  end
        0         0    café      0    4
        1         0  please      6   12
        """
        stream = self._located()
        kept = (stream.hidden == 0)[stream.ids]
        owners = owners_of(stream.offsets)[kept]
        table = {
            "document": self._documents.index[owners],
            "token": term_column(stream.forms, stream.ids[kept]),
        }
        if isinstance(self._texts, Strings) and stream.spans is not None:
            table["start"], table["end"] = character_spans(
                self._texts, stream.spans[kept], owners
            ).T
        else:
            table["start"] = table["end"] = pd.Series(pd.NA, range(len(owners)), "Int64")
        if sentences := stream.annotations.layers.get(SENTENCES):
            numbers = sentences.starts.searchsorted(kept.nonzero()[0], "right") - 1
            table["sentence"] = numbers - sentences.offsets[owners]
        if stream.tags is not None:
            tagset = Strings.from_list(stream.tagset)
            table["tag"] = term_column(tagset, stream.tags[stream.ids[kept]])
        if sentences and HEAD in (columns := stream.annotations.columns):
            table["id"] = places = kept.nonzero()[0] - sentences.starts[numbers] + 1
            table["head"] = np.where(columns[HEAD][kept], places + columns[HEAD][kept], 0)
            table["relation"] = term_column(Strings.from_list(RELATIONS), columns[RELATION][kept])
        return pd.DataFrame(table, copy=False)

    def export(self, path: PathLike) -> None:
        """Write the rows of `to_pandas` as a table, or the parsed sentences to a `.conllu` file."""
        from lexloom.objects.token_files import writer_of

        rows_of, write = writer_of(path, self._inputs())
        write([rows_of(self)])

    def count(
        self,
        *,
        binary: bool = False,
        vocabulary: Iterable[str] | None = None,
        min_docs: int | None = None,
        max_docs: int | None = None,
        min_share: float | None = None,
        max_share: float | None = None,
        max_terms: int | None = None,
    ) -> "TermMatrix":
        """Count each term in each document; with `binary`, only note that it is there.

        `vocabulary` fixes the columns and their order. Otherwise they are the terms that are in
        so many documents, or such a share of them, cut down to the `max_terms` most frequent.

        >>> lx.Corpus(["red fox", "red hen"]).tokenize().count(min_docs=2).terms
        ['red']
        """
        step = Count.of(
            binary=binary,
            vocabulary=vocabulary,
            min_docs=min_docs,
            max_docs=max_docs,
            min_share=min_share,
            max_share=max_share,
            max_terms=max_terms,
        )
        return self._counted(step.respelled(as_token(self._stream.source)))

    def _counted(self, step: Count) -> "TermMatrix":
        from lexloom.objects.matrix import TermMatrix

        if not len(self):
            raise InputError("The corpus is empty. Give it at least one document to count.")
        try:
            step, counts = step.fit_apply(self._stream)
        except NoTermsError:
            raise InputError(self._why_empty()) from None
        return TermMatrix._assemble(
            _counts=counts,
            _dropped=counts.dropped,
            _documents=self._documents,
            _recipe=self._recipe.without_excluded().then(step),
            _texts=self._texts,
        )

    def word2vec(
        self,
        *,
        dimensions: int = 100,
        window: int = 5,
        negative: int = 5,
        min_count: int = 5,
        epochs: int = 5,
        model: str = "skipgram",
        seed: int = 0,
        subsample: float = 1e-3,
        learning_rate: float | None = None,
    ) -> "Vectors":
        """Learn a vector for each word that occurs `min_count` times, by "skipgram" or "cbow".

        The result is repeatable only on one thread: call `lx.set_threads(1)` first.

        >>> lx.Corpus(["red fox", "red hen"]).tokenize().word2vec(min_count=1).words
        ['red', 'fox', 'hen']
        """
        from lexloom.objects.vectors import Vectors
        from lexloom.recipe.vector_steps import Word2vec

        step = Word2vec.of(
            dimensions=dimensions,
            window=window,
            negative=negative,
            min_count=min_count,
            epochs=epochs,
            model=model,
            seed=seed,
            subsample=subsample,
            learning_rate=learning_rate,
        )
        table, counts = step.apply(self._stream)
        recipe = Recipe((*self._recipe.without_excluded().replayed, step))
        return Vectors._assemble(
            _table=table, _counts=counts, _recipe=recipe, _files=self._inputs()
        )

    @property
    def _texts(self) -> Strings | Stream:
        """What the tokens were made from."""
        origin = self._ready if self._stream.source is None else self._stream.source.texts
        assert origin is not None
        return origin

    def _token_steps(self) -> list[AnyStep]:
        return [step for step in self._recipe.replayed if step.gives == "tokens"]

    @property
    def _other_language(self) -> str | None:
        return (
            other_language(_some_texts(self._stream if self._ready is None else self._ready))
            if self._is_assumed
            else None
        )

    def _then(self, step: TokenStep) -> Self:
        step, stream = step.fit_apply(self._stream)
        return self._but(_stream=stream, _recipe=self._recipe.then(step))

    def _located(self) -> Stream:
        """Give the stream with its spans, which it keeps from here on."""
        stream = self._stream
        if stream.originals is not None:
            stream = located(stream)
        elif stream.source and stream.spans is None:  # N-grams do not keep their words' places.
            *_, again = stages(self._recipe.replayed, self._texts, with_spans=True)
            stream = stream.annotated(spans=again.spans)
        self.__dict__["_stream"] = stream
        return stream

    def _why_empty(self) -> str:
        if isinstance(self._texts, Strings) and not self._texts.data.tobytes().strip():
            return "There are no terms to count: every document is empty. Check the text column."
        steps = self._token_steps()
        made = zip(steps, stages(steps, self._texts), strict=True)
        culprit = next(step for step, stream in made if not len(stream.kept()[0]))
        return "There are no terms to count: " + left_none(culprit)

    def _content_at(self, rows: Array) -> dict[str, object]:
        return {
            "_stream": self._stream.take(rows),
            "_ready": None if self._ready is None else self._ready.take(rows),
        }

    def _source(self) -> tuple[Any, Recipe]:
        cleaning = Recipe(tuple(step for step in self._recipe.replayed if step.gives == "texts"))
        return self._texts.to_lists() if isinstance(self._texts, Stream) else self._texts, cleaning

    def _headline(self) -> str:
        total = int(self._stream.tally(self._stream.hidden == 0).sum())
        return f"{counted(total, 'token')} in {counted(len(self), 'document')}: {self._recipe}"

    def _preview(self) -> pd.DataFrame:
        stream, lines = self._stream, []
        for start, end in pairwise(stream.offsets[: PREVIEW_ROWS + 1]):
            ids = stream.ids[start:end]
            lines.append(
                " | ".join(spelled(stream.forms.take(ids[stream.hidden[ids] == 0][:30])).to_list())
            )
        return pd.DataFrame({"tokens": lines}, self._index()[:PREVIEW_ROWS])

    def _validate(self) -> None:
        require((self._ready is None) != (self._stream.source is None))
        if HEAD in (columns := self._stream.annotations.columns):
            require(self._stream.tags is not None)
            check_indices(columns[RELATION], len(RELATIONS))
        require(len(self._stream) == len(self._texts) == len(self))
        first = Tokenize if isinstance(self._texts, Strings) else FromLists
        require(
            isinstance(self._token_steps()[0], first)
            and self._recipe.replayed[-1].gives == "tokens"
        )


def _some_texts(stream: Stream) -> Strings:
    """Give the texts of tokens, or else some of the documents with spaces between their tokens."""
    if stream.source:
        return stream.source.texts
    rows = evenly_spaced(len(stream), SAMPLE)
    starts, ends = stream.offsets[:-1][rows], stream.offsets[1:][rows]
    return spelled(stream.forms).join(
        *gather(stream.ids, starts, np.minimum(ends, starts + 300)), " "
    )
