"""Texts with their names and metadata."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from inspect import signature
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from lexloom.annotate.languages import identified, is_auto, main_language, other_language
from lexloom.compare.joins import Duplicates
from lexloom.core.compute.arrays import Array, lengths_of
from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import InputError, InputTypeError, listing, suggestion, warn
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents, beside, join_documents
from lexloom.core.metadata.groups import find_groups
from lexloom.core.metadata.provenance import as_sources, known_sources
from lexloom.core.savable import require
from lexloom.core.text.characters import character_spans
from lexloom.core.text.inputs import Texts, as_strings
from lexloom.core.text.strings import Strings
from lexloom.explore.statistics import document_statistics
from lexloom.language.codes import check_assumed, language_code
from lexloom.objects.collection import PREVIEW_ROWS
from lexloom.objects.deduplicating import Deduplicable
from lexloom.objects.measures import measure_step, measured, with_measures
from lexloom.objects.opinion_verbs import OpinionVerbs
from lexloom.objects.own_rows import Tabular
from lexloom.objects.preparing_verbs import PreparingVerbs, with_parts_rewritten
from lexloom.objects.replay import Streamed, TextSource
from lexloom.objects.tokens import Tokens
from lexloom.recipe.base import AnyStep, Cut, Pick, Recipe
from lexloom.recipe.document_steps import (
    Chunks,
    DropDuplicates,
    DropHeldOut,
    Group,
    Measure,
    Screen,
    Segment,
    Sentences,
    WithMeta,
)
from lexloom.recipe.text_steps import Clean, Redact, Replace
from lexloom.recipe.token_steps import Tokenize
from lexloom.segment.tokenizer import warn_if_marks_are_cut

if TYPE_CHECKING:
    from lexloom.objects.matrix import TermMatrix
    from lexloom.objects.themes import Themes

_BLOCK = 256
_COUNT_OPTIONS = list(signature(Tokens.count).parameters)[1:]
_COUNT_HINTS = {
    "min_df": " Use min_docs or min_share.",
    "max_df": " Use max_docs or max_share.",
    "max_features": " Use max_terms.",
    "ngram_range": " Use tokenize().words().lower().ngrams(1, 2).count().",
    "stop_words": " Use tokenize().words().lower().drop_stopwords().count().",
}


class Corpus(TextSource, Deduplicable, OpinionVerbs, PreparingVerbs, Tabular, saved_as="Corpus"):
    """Texts, each with a name and a row of metadata.

    `texts` is a `str`, any iterable of `str`, a pandas or Polars Series, or an Arrow array.
    A missing value is an empty document.

    >>> corpus = lx.Corpus(["Red fox.", "Red hen."], names=["a", "b"], meta={"legs": [4, 2]})
    >>> corpus["b"]
    'Red hen.'
    """

    _texts: Strings
    _language: str
    _is_assumed: bool = False
    """Whether English stands for a language that nobody gave."""

    def __init__(
        self, texts: Texts, *, names: Any = None, meta: Any = None, language: str | None = None
    ) -> None:
        if isinstance(texts, Corpus):
            self.__dict__.update(texts.__getstate__())
            strings = texts._texts
            language = language or (None if texts._is_assumed else texts._language)
            names = texts._documents.names if names is None else names
            originals = texts._documents.originals if meta is None else None
            filled = texts._documents.measured if meta is None else ()
            meta = texts._documents.columns if meta is None else meta
        else:
            _warn_if_path(texts)
            strings = as_strings(texts)
        documents = Documents.checked(len(strings), names, meta)
        language = main_language(strings) if is_auto(language) else language
        self.__dict__.update(
            _texts=strings,
            _language="en" if language is None else language_code(language),
            _is_assumed=language is None,
            _documents=replace(
                documents,
                files=texts._inputs(),
                sources=texts._documents.sources,
                originals=originals,
                measured=filled,
            )
            if isinstance(texts, Corpus)
            else documents,
            _recipe=texts._recipe if isinstance(texts, Corpus) else Recipe(),
        )

    @property
    def language(self) -> str:
        """The language's code, which chooses stop words, stems, lemmas and abbreviations."""
        return self._language

    def __getitem__(self, name: Any) -> str:
        return self._texts[self._position(name)]

    def __iter__(self) -> Iterator[str]:
        for first in range(0, len(self), _BLOCK):
            yield from self._texts.between(first, min(first + _BLOCK, len(self))).to_list()

    def to_list(self) -> list[str]:
        """Give the texts."""
        return self._texts.to_list()

    def to_pandas(self) -> pd.DataFrame:
        """Give a table of the texts and their metadata, indexed by name.

        >>> lx.Corpus(["Red fox."], meta={"legs": [4]}).to_pandas()
               text  legs
        0  Red fox.     4
        """
        table = beside(self._documents.table, {"text": self._texts.to_arrow().to_pandas()})
        return table.set_axis(self._index()).copy()

    def export(self, path: PathLike) -> None:
        """Write the names, texts and metadata as CSV, TSV, Excel, JSON (Lines) or Parquet."""
        from lexloom.reading.writing import write_table

        write_table(self._exported(), path, inputs=self._inputs())

    def group(self, by: Any, *, period: str | None = None) -> Corpus:
        """Join the texts of each group, with a blank line between them.

        >>> lx.Corpus(["a", "b", "c"]).group(["x", "y", "x"])["x"]
        'a\\n\\nc'
        """
        groups = find_groups(self._documents, by, period)
        return self._but(
            _texts=self._texts.join(*groups.members(), "\n\n"),
            _documents=groups.documents(self._documents),
            _recipe=self._recipe.then(Group.of(by=by, period=period)),
        )

    def clean(
        self,
        *,
        html: bool = False,
        urls: bool = False,
        emails: bool = False,
        digits: bool = False,
        punctuation: bool = False,
        accents: bool = False,
        gutenberg: bool = False,
        mail: bool = False,
        mojibake: bool = False,
        spaces: bool = True,
    ) -> Corpus:
        """Remove what is switched on, and tidy spaces. Line breaks and inner apostrophes stay.

        `mojibake` mends `cafÃ©`. `spaces=False` leaves spaces and indentation as they are.

        >>> lx.Corpus("<b>Don't</b>  pay 20!").clean(html=True, digits=True, punctuation=True)[0]
        "Don't pay"
        """
        return self._then(
            Clean.of(
                html=html,
                urls=urls,
                emails=emails,
                digits=digits,
                punctuation=punctuation,
                accents=accents,
                gutenberg=gutenberg,
                mail=mail,
                mojibake=mojibake,
                spaces=spaces,
            )
        )

    def sentences(self, *, abbreviations: Iterable[str] = ()) -> Corpus:
        """Cut each text into sentences, which are exact slices. `meta["document"]` names their source.

        >>> lx.Corpus("“It rained.” We stayed in.").sentences().to_list()
        ['“It rained.”', 'We stayed in.']
        """
        return self._then(Sentences.of(abbreviations=abbreviations))

    def topics(
        self, k: int | str = 10, *, seeds: Any = None, vectors: Any = None, seed: int = 0
    ) -> "Themes":
        """Find what the texts are about. `k` may be "auto", and `seeds` steers some topics by words.

        Short texts are a mix of their sentences' clusters: by `vectors`, which are the pretrained
        ones where those are installed, or with False by words. Long texts get `count().topics()`.

        >>> lx.sample().topics(6, seeds={"food": ["dough", "oven"]}).labels[0]
        'food'
        """
        from lexloom.objects.subjects import subjects_of

        return subjects_of(self, vectors, k=k, seeds=seeds, seed=seed)

    def languages(self) -> pd.DataFrame:
        """Give each text's `language` and `language_confidence`; missing where too little tells.

        >>> lx.Corpus(["Das ist sehr gut.", "C'est très bien.", "👍 10/10"]).languages()["language"].tolist()
        ['de', 'fr', nan]
        """
        codes, chances = identified(self._texts)
        columns = {"language": pd.array(codes, dtype=str), "language_confidence": chances}
        return pd.DataFrame(columns, self._index())

    @cached_property
    def _other_language(self) -> str | None:
        """The language that the texts are clearly in, where English was only assumed."""
        return other_language(self._texts) if self._is_assumed else None

    def chunks(self, words: int = 1000, *, overlap: int = 0, sentences: bool = False) -> Corpus:
        """Cut each text into pieces of so many words, each of which repeats `overlap` of the last.

        With `sentences`, both numbers are limits, and cuts lie between sentences.
        The metadata's `document` names the source, of which a chunk is `[start:end]`.

        >>> lx.Corpus("Stop. Do not take it. Ask.").chunks(5, overlap=4, sentences=True).to_pandas()
                            text  document  start  end
        0  Stop. Do not take it.         0      0   21
        1   Do not take it. Ask.         0      6   26
        """
        return self._then(Chunks.of(words=words, overlap=overlap, sentences=sentences))

    def drop_duplicates(
        self, threshold: float | None = None, *, against: Texts | None = None
    ) -> Corpus:
        """Drop each document that is a duplicate of an earlier one that is kept.

        With `against`, drop instead each that is a duplicate of one of those texts, or holds one.

        >>> lx.Corpus(["Red fox.", "Red hen.", "red hen"]).drop_duplicates(against="red fox").names
        [1, 2]
        """
        if against is None:
            return super().drop_duplicates(threshold)
        return self._then(held_out_step(threshold, against))

    def segment(self, pattern: str | re.Pattern[str], *, keep_match: bool = True) -> Corpus:
        """Start a new document at each match of a regular expression, where `^` is a line's start.

        Named groups become metadata, and `meta["document"]` names the source. Text before the
        first match is a document too.

        >>> talk = lx.Corpus("ANN: Ready?\\nBO: Yes.")
        >>> talk.segment(r"^(?P<speaker>[A-Z]+):", keep_match=False).to_pandas()
             text  document speaker
        0  Ready?         0     ANN
        1    Yes.         0      BO
        """
        step = Segment.of(pattern=pattern, keep_match=keep_match)
        if len(self) and not any(map(step.compiled.search, self)):
            warn(f"The pattern {step.pattern} matches in no text, so each stays whole.")
        return self._then(step)

    def summaries(self, sentences: int = 3, *, by: Any = None, period: str | None = None) -> Corpus:
        """Keep the most representative sentences of each text, or of each group, in their order.

        >>> lx.Corpus("Bees make honey. It rained. Bees love honey and flowers.").summaries(1)[0]
        'Bees make honey.'
        """
        from lexloom.recipe.summary_steps import Summaries

        corpus = self if by is None and period is None else self.group(by, period=period)
        leads = corpus._recipe.find(Group) is None
        check_assumed("summaries", self._other_language)
        return corpus._then(Summaries.of(sentences=sentences, language=self._language, leads=leads))

    def tokenize(
        self, style: str = "unicode", *, pattern: str | re.Pattern[str] | None = None
    ) -> Tokens:
        """Cut the texts into tokens, by a style or by the matches of a Python regular expression.

        The styles are unicode, treebank, wordpunct, tweet and whitespace.

        >>> lx.Corpus("We don’t know…").tokenize().to_lists()
        [['We', 'don’t', 'know', '…']]
        """
        return self._tokenized(Tokenize.for_language(self._language, style, pattern))

    def _tokenized(self, step: Tokenize) -> Tokens:
        if step.pattern:
            warn_if_marks_are_cut(self._texts, step.pattern)
        return Tokens._assemble(
            _stream=step.apply(self._texts),
            _is_assumed=self._is_assumed,
            _documents=self._documents.without_originals(),
            _recipe=self._recipe.then(step),
        )

    def count(self, **options: Any) -> "TermMatrix":
        """Count lower-cased words: short for `.tokenize().words().lower().count(...)`.

        >>> lx.Corpus(["Red fox.", "Red hen."]).count().to_pandas()
           fox  hen  red
        0    1    0    1
        1    0    1    1
        """
        check_count_options(options)
        return self.tokenize().words().lower().count(**options)

    def statistics(self) -> pd.DataFrame:
        """Measure each text: `tokens, types, sentences, diversity, reading_ease`.

        Diversity is the mean share of distinct words in every run of 50, and so is missing for a
        shorter text. Reading ease is Flesch's, for English: higher is easier.

        >>> lx.Corpus("The cat sat. The cat slept.").statistics().round(1)
           tokens  types  sentences  diversity  reading_ease
        0       6      4          2        NaN         119.2
        """
        from lexloom.segment.sentences import find_sentences

        sentences = lengths_of(find_sentences(self._texts, self._language)[2])
        return pd.DataFrame(
            document_statistics(self.tokenize().words().lower()._stream, sentences), self._index()
        )

    def entities(self, *, extra: Mapping[str, Iterable[str]] | None = None) -> pd.DataFrame:
        """List who and what is named: short for `.tokenize().entities(...)`."""
        return self.tokenize().entities(extra=extra)

    def noun_phrases(self) -> pd.DataFrame:
        """List the noun phrases: short for `.tokenize().noun_phrases()`."""
        return self.tokenize().noun_phrases()

    def relations(self) -> pd.DataFrame:
        """List who did what: short for `.tokenize().relations()`."""
        return self.tokenize().relations()

    def measure(
        self, /, *tables: str, **own: Callable[[Corpus], Any] | Mapping[str, Any]
    ) -> Corpus:
        """Add the columns of named tables, such as "statistics", and your own, to the metadata.

        Each of `own` takes a `Corpus` and gives one value a document, which must depend on that
        document alone. A function is never saved. `quality={"min_words": 20}` changes a limit.

        >>> corpus = lx.Corpus(["Red fox.", "Ox."]).measure(size=lambda texts: map(len, texts))
        >>> corpus.measure("statistics").filter("tokens > 1").meta[["size", "tokens"]]
           size  tokens
        0     8       2
        """
        return self._then(measure_step(tables, own))

    def _duplicates(self, threshold: float | None) -> Duplicates:
        from lexloom.compare.near_copies import NearCopies

        return NearCopies(self._texts, DropDuplicates.of(threshold=threshold).overlap)

    def _then(self, step: AnyStep) -> Corpus:
        """Do any step that gives a corpus again. A scan does this to each of its batches."""
        match step:
            case Screen():
                dropped = step.faults(self._texts, self._language).index
                return self._take(np.delete(np.arange(len(self)), dropped), step.record())
            case Pick():
                return self._pick(step)
            case Measure():
                return measured(self, step)
            case WithMeta():
                return self._but(_documents=step.apply(self._documents))
            case Segment():
                texts, documents = _segmented(self, step)
            case Chunks():
                spans, owners = step.spans(self._texts, self._language)
                texts = Strings.from_spans(self._texts.data, *spans.T)
                starts, ends = character_spans(self._texts, spans, owners).T
                documents = with_measures(self._pieces(owners), {"start": starts, "end": ends})
            case Cut():
                texts, owners = step.apply((self._texts, self._language))
                documents = self._pieces(owners)
            case Redact() | Replace():
                texts, documents = (
                    step.apply(self._texts),
                    with_parts_rewritten(self._documents, step),
                )
            case _:
                texts, documents = step.apply(self._texts), self._documents
        return self._but(_texts=texts, _documents=documents, _recipe=self._recipe.then(step))

    def _pieces(self, owners: Array) -> Documents:
        sources = as_sources(self._texts, known_sources(self._documents))
        return self._documents.pieces(owners, sources)

    def _content_at(self, rows: Array) -> dict[str, object]:
        return {"_texts": self._texts.take(rows)}

    def _source(self) -> tuple[Strings, Recipe]:
        return self._texts, self._recipe

    def _headline(self) -> str:
        size = len(self._texts.data)
        amount = f"{size / 1e6:,.1f} MB" if size >= 1e5 else counted(size, "byte")
        return f"Corpus of {counted(len(self), 'document')}, {amount}, language {self._language}"

    def _preview(self) -> pd.DataFrame:
        return self.head(PREVIEW_ROWS).to_pandas().iloc[:, :6]

    def _validate(self) -> None:
        require(len(self._texts) == len(self) and self._language == language_code(self._language))
        require(all(step.gives == "texts" for step in self._recipe.replayed))


def _segmented(corpus: Corpus, step: Segment) -> tuple[Strings, Documents]:
    """Each piece is a text of its own, so only an earlier cut's sources hold for it."""
    texts, owners, groups = step.sections(corpus._texts)
    known = known_sources(corpus._documents)
    documents = corpus._documents.pieces(owners, np.zeros(len(corpus), np.int64))
    for name in groups.keys() & set(documents.table):
        raise InputError(f'The metadata has a column "{name}". Give that group another name.')
    sources = as_sources(texts, None if known is None else known[owners])
    columns = {name: pd.Series(values, dtype="string") for name, values in groups.items()}
    return texts, replace(documents.with_columns(columns), sources=sources)


def held_out_step(threshold: float | None, against: Any) -> DropHeldOut:
    """Check the arguments of `drop_duplicates(against=...)`. A scan of those texts is read whole."""
    held = Corpus(against.collect() if isinstance(against, Streamed) else against)
    names = Strings.from_list(held._documents.index.astype(str).tolist())
    return DropHeldOut.of(threshold=threshold, held_out=held._texts, names=names)


def _warn_if_path(texts: Texts) -> None:
    is_name = isinstance(texts, str) and len(texts) < 260 and any(map(str.isalpha, texts))
    if is_name and os.path.exists(texts):  # noqa: PTH110 - Path's raises on a name that is too long.
        warn(
            f'Took "{texts}" for one text, though it is also a path. To read what is there, '
            "use lx.read(). If it is a text, put it in a list."
        )


def check_count_options(options: Iterable[str]) -> None:
    """Refuse a name that `Tokens.count` does not have."""
    for name in sorted(set(options) - set(_COUNT_OPTIONS)):
        hint = _COUNT_HINTS.get(name) or suggestion(name, _COUNT_OPTIONS)
        raise InputTypeError(f"count() has no option {name}.{hint}")


def concat(corpora: Iterable[Corpus]) -> Corpus:
    """Put corpora end to end. Numbers that clash as names start anew; other names get a prefix.

    >>> lx.concat([lx.Corpus(["a"]), lx.Corpus(["b", "c"])]).names
    [0, 1, 2]
    """
    parts = list(corpora) if isinstance(corpora, Iterable) else [None]
    if not all(isinstance(part, Corpus) for part in parts):
        raise InputTypeError("concat() takes a list of corpora, as in lx.concat([first, second]).")
    if not parts:
        raise InputError("concat() needs at least one corpus.")
    languages = sorted({part.language for part in parts})
    if len(languages) > 1:
        raise InputError(
            f"The corpora are in different languages: {listing(languages)}. "
            "Choose one with lx.Corpus(corpus, language=...)."
        )
    if any(part.recipe.replayed != parts[0].recipe.replayed for part in parts):
        raise InputError("The corpora were cleaned in different ways. Join them first, then clean.")
    return parts[0]._but(
        _texts=Strings.concat([part._texts for part in parts]),
        _is_assumed=any(part._is_assumed for part in parts),
        _documents=join_documents([part._documents for part in parts]),
        _recipe=Recipe(tuple(parts[0].recipe.replayed)),
    )
