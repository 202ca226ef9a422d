"""Search by BM25."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from lexloom.compare.fusion import DEPTH, fused_by_rank, fused_by_score
from lexloom.compare.spaces import SparseSpace, neighbour_table
from lexloom.core.compute.arrays import Array
from lexloom.core.files.paths import PathLike
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.messages.options import flag, k_or_top, number, one_of, whole_number
from lexloom.core.messages.spelling import instead, keyword, option
from lexloom.core.messages.wording import counted
from lexloom.core.metadata.documents import Documents, join_documents
from lexloom.core.metadata.provenance import known_sources
from lexloom.core.savable import require
from lexloom.core.sparse.csr import Counts, Rows
from lexloom.core.text.inputs import Texts
from lexloom.core.text.phrases import spelled
from lexloom.core.text.strings import Strings
from lexloom.explore.hits import Hits
from lexloom.features.merging import merge_counts, without_unused
from lexloom.language.codes import check_assumed
from lexloom.language.stems import has_stemmer
from lexloom.language.stoplists import ALSO_NAMES, has_stopwords
from lexloom.objects.corpus import Corpus
from lexloom.objects.document_vectors import DocumentVectors
from lexloom.objects.encoders import BaseEncoder
from lexloom.objects.relevance import grades_of, scored
from lexloom.objects.replay import TextSource, prepare, replay
from lexloom.objects.reranking import CANDIDATES, cross_encoder, reranked
from lexloom.objects.tokens import Tokens
from lexloom.recipe.base import AnyStep, Pick, Recipe
from lexloom.recipe.matrix_steps import Bm25, Count, NoTermsError
from lexloom.recipe.search_steps import CountSpellings
from lexloom.recipe.token_steps import DropStopwords, Tokenize, stages
from lexloom.segment.unspaced import UNSPACED_LANGUAGES


class Index(TextSource, saved_as="Index"):
    """Documents that can be searched by their words, and the texts themselves.

    By default words are stemmed and stop words dropped, where the language has those. A word is
    also found without its accents or hyphens, and the spelling that was asked for ranks higher.
    `stopwords` can also be False, a list's name or your own words. For any other preparation,
    give `Tokens` in place of texts. With `vectors`, it also searches by meaning.

    >>> index = lx.Index(["The battery died.", "Batteries included!", "A red hen."])
    >>> index.search("dying batteries", snippets=True).round(2)
       query  rank  document  score                    snippet
    0      0     1         0   1.45  The **battery** **died**.
    1      0     2         1   0.47    **Batteries** included!
    """

    _texts: Strings
    _counts: Counts
    _meanings: DocumentVectors | None
    _meaning_weight: float | None = None
    """The vectors' default weight in a fused score. Without one, ranks are fused."""

    def __init__(
        self,
        texts: Texts,
        *,
        names: Any = None,
        meta: Any = None,
        language: str | None = None,
        stopwords: bool | str | Iterable[str] | None = True,
        stem: bool = True,
        k1: float = Bm25.k1,
        b: float = Bm25.b,
        vectors: BaseEncoder | DocumentVectors | None = None,
    ) -> None:
        weighting = Bm25.of(k1=k1, b=b)
        if not isinstance(texts, Tokens):
            tokens, count = _for_search(
                Corpus(texts, names=names, meta=meta, language=language), stopwords, stem
            )
        elif (
            names is meta is language is None
            and stopwords is stem is True
            and isinstance(texts._texts, Strings)
        ):
            tokens, count = texts, Count()
        else:
            raise InputError(
                "An index takes tokens as they are, and only those that were cut from texts."
            )
        if not isinstance(vectors, BaseEncoder | DocumentVectors | None):
            raise InputTypeError("vectors must be an encoder, such as lx.Vectors.pretrained().")
        counts, weighting = tokens._counted(count), replace(weighting, unit=count.unit)
        meanings = None if vectors is None else _meanings_of(tokens, vectors)
        self.__dict__.update(
            _meanings=meanings,
            _meaning_weight=None if meanings is None else meanings._encode.search_weight,
            _texts=tokens._texts,
            _counts=counts._counts,
            _documents=tokens._documents,
            _recipe=counts.recipe.then(weighting.fit(counts._counts)),
        )
        self._space.coarse  # noqa: B018 - Built now, so that the first search is as quick as any.

    def __getitem__(self, name: Any) -> str:
        return self._texts[self._position(name)]

    @k_or_top
    def search(
        self,
        queries: Texts,
        *,
        k: int = 10,
        where: Any = None,
        by: str | None = None,
        meaning: float | None = None,
        snippets: bool | tuple[str, str] = False,
        explain: bool = False,
        rerank: bool | PathLike = False,
    ) -> pd.DataFrame:
        """List the `k` best documents for each query: `query, rank, document, score`.

        `where` limits the documents, and takes whatever `filter` does.
        `by` is "words", "meaning" or "both", which is the default if the index has vectors.
        `meaning`, from 0 to 1, is the vectors' weight in the score of "both".
        `snippets` adds an excerpt whose matches stand between `**`, or between a pair of marks.
        `explain` adds `terms`, a dict of what each word of the query gave to its BM25 score.
        `rerank` has a cross-encoder score the best hits: the default, which is downloaded once, or
        one by its name or folder.
        """
        k, allowed = whole_number("k", k), self._allowed(where)
        model = None
        if rerank is not False:
            source = (
                os.fspath(rerank)
                if isinstance(rerank, str | os.PathLike)
                else flag("rerank", rerank)
            )
            model = cross_encoder(source, self._language) if source else None
        given = list(queries) if hasattr(queries, "__next__") else queries
        queries = _texts_of(given)
        (counts, asked), unit = replay(self._steps_to_counts, queries), self._count.unit
        rows = counts.rows.with_values(counts.rows.values / unit)
        depth = max(k, CANDIDATES) if model else k
        best = self._best(given, SparseSpace(rows), counts.lengths, depth, allowed, by, meaning)
        if model:
            best = reranked(best, replay((), queries)[0], self._texts, model, k)
        table = neighbour_table(best, asked.index, self._documents.index)
        if snippets is False and not flag("explain", explain):
            return table
        hits = Hits(best, rows, self._space.rows)
        if explain:
            stream, _ = self._count.counted(replay(self._token_steps, queries)[0])
            table["terms"] = pd.Series(
                hits.contributions(stream, self._count.columns_of(stream)), dtype=object
            )
        if snippets is not False:
            table["snippet"] = pd.Series(self._snippets(hits, _marks(snippets)), dtype=str)
        return table

    @k_or_top
    def evaluate(
        self,
        queries: Texts,
        relevant: Any,
        *,
        k: int = 10,
        column: str | None = "auto",
        **options: Any,
    ) -> pd.Series:
        """Score the first `k` hits of `search`, with its options: `ndcg, recall, mrr, queries`.

        `relevant` has for each query its documents' names, or a dict of their grades. In an index of
        chunks those are the documents that were cut. `column` names other metadata to go by, and
        `None` the chunks' own names.

        >>> index = lx.Index(["red fox", "red hen", "old hen"], names=["a", "b", "c"])
        >>> index.evaluate(["fox", "old hen"], [["a"], ["b"]]).round(2).to_dict()
        {'ndcg': 0.82, 'recall': 1.0, 'mrr': 0.75, 'queries': 2.0}
        """
        names = list(queries) if isinstance(queries, Mapping) else None
        texts = queries.values() if isinstance(queries, Mapping) else queries
        documents, asked = self._documents, Corpus(texts, names=names)
        if column == "auto":
            is_cut = known_sources(documents) is not None and "document" in documents.table
            column = "document" if is_cut else None
        labels = (
            pd.Series(documents.index) if column is None else documents.column(column, "column")
        )
        grades = grades_of(relevant, asked._documents.index)
        unnamed = self._but(_documents=replace(documents, names=None))
        unnamed.__dict__["_space"] = self._space
        asked = asked._but(_documents=Documents(len(asked)), _language=self._language)
        return scored(
            grades,
            labels,
            lambda depth: unnamed.search(asked, k=depth, **options),
            whole_number("k", k),
        )

    def add(self, texts: Texts, *, names: Any = None, meta: Any = None) -> Index:
        """Give an index with more documents, which searches just as one built from all of them.

        >>> lx.Index(["red fox"]).add("red hen").search("hen").document.tolist()
        [1]
        """
        given = texts if isinstance(texts, DocumentVectors) else None
        corpus = Corpus(_texts_of(texts), names=names, meta=meta)
        data, documents, steps = prepare(self._token_steps, corpus)
        texts = data
        for step in steps:
            data = step.apply(data)
            texts = data if isinstance(data, Strings) else texts
        try:
            count, counts = self._count.fit_apply(data)
        except NoTermsError:
            count, counts = self._count, self._count.apply(data)
        parts = [(spelled(self._count.terms), self._counts), (spelled(count.terms), counts)]
        index = self._with(*merge_counts(parts), Strings.concat([self._texts, texts]))
        if self._meanings is not None:
            index = index._but(
                _meanings=self._meanings._extended(corpus if given is None else given)
            )
        return index._but(_documents=self._joined(documents, names is None))

    @property
    def _language(self) -> str:
        step = self._recipe.find(Tokenize)
        assert step
        return step.language

    @cached_property
    def _count(self) -> Count:
        step = self._recipe.find(Count)
        assert step
        return step

    @cached_property
    def _steps_to_counts(self) -> list[AnyStep]:
        return self._recipe.replayed[:-1]

    @cached_property
    def _token_steps(self) -> list[AnyStep]:
        return self._recipe.replayed[:-2]

    @cached_property
    def _space(self) -> SparseSpace:
        return SparseSpace(self._recipe.replayed[-1].apply(self._counts))

    def _best(
        self,
        queries: Texts,
        words: SparseSpace,
        lengths: Array,
        k: int,
        allowed: Array | None,
        by: str | None,
        meaning: float | None,
    ) -> Rows:
        if meaning is None and (by == "words" or (by is None and self._meanings is None)):
            return self._space.nearest(words, k, allowed)
        by = one_of("by", by or "both", ("words", "meaning", "both"))
        if meaning is not None and by != "both":
            raise InputError(
                option("meaning")
                + f' weighs two scores, but a search by "{by}" has one. Leave out either.'
            )
        weight = self._meaning_weight if meaning is None else number("meaning", meaning, 0, 1)
        if self._meanings is None:
            raise InputError(
                "This index has no vectors. Build it with "
                + instead("vectors=lx.Vectors.pretrained()", keyword("semantic"))
                + "."
            )
        meanings = self._meanings._asked(queries)._space
        if by == "meaning":
            return self._meanings._space.nearest(meanings, k, allowed)
        if weight is not None:
            spaces = self._space, self._meanings._space
            own = lengths / self._count.unit if meaning is None else None
            return fused_by_score(spaces, (words, meanings), weight, k, allowed, own)
        depth = max(k, DEPTH)
        return fused_by_rank(
            [
                self._space.nearest(words, depth, allowed),
                self._meanings._space.nearest(meanings, depth, allowed),
            ],
            k,
        )

    def _with(self, terms: Strings, counts: Counts, texts: Strings) -> Index:
        """Give the index of other documents, with all its statistics learned from them."""
        count = replace(self._count, terms=terms, frequency=counts.frequency, documents=len(texts))
        weighting = self._recipe.find(Bm25)
        assert weighting
        recipe = Recipe((*self._recipe.steps[:-2], count, weighting.fit(counts)))
        return self._but(_texts=texts, _counts=counts, _recipe=recipe)

    def _take(self, rows: Array, step: Pick | None = None) -> Index:
        terms, counts = without_unused(spelled(self._count.terms), self._counts.take(rows))
        meanings = None if self._meanings is None else self._meanings._take(rows, step)
        index = self._with(terms, counts, self._texts.take(rows))
        recipe = index._recipe.only_in(index._texts)
        return index._but(_documents=self._documents.take(rows), _meanings=meanings, _recipe=recipe)

    def _joined(self, more: Documents, may_renumber: bool) -> Documents:
        """Add documents without renaming any that the index has. Unnamed ones are numbered on."""
        old = self._documents
        if (
            may_renumber
            and more.index.inferred_type == "integer"
            and len(more.index.intersection(old.index))
        ):
            more = replace(more, names=None)
        if more.names is None and old.names is not None:
            is_numbered = len(self) and old.index.inferred_type == "integer"
            start = int(old.index.max()) + 1 if is_numbered else len(self)
            more = replace(more, names=pd.RangeIndex(start, start + more.count))
        if more.names is not None and more.count:
            if len(taken := more.index.intersection(old.index)):
                raise InputError(
                    f"The index already has a document named {taken.tolist()[0]!r}. Rename the new one."
                )
            names = old.index.append(more.index)
            names = names.astype(str) if names.inferred_type == "mixed-integer" else names
            return replace(
                join_documents([old, more]), names=Documents.checked(len(names), names).names
            )
        return join_documents([old, more])

    def _allowed(self, where: Any) -> Array | None:
        if where is None:
            return None
        allowed = np.zeros(len(self), bool)
        allowed[self._documents.rows_where(where)] = True
        return allowed

    def _snippets(self, hits: Hits, marks: tuple[str, str]) -> list[str]:
        documents = np.unique(hits.best.columns)
        texts = self._texts.take(documents)
        *_, stream = stages(self._token_steps, texts, with_spans=True)
        stream, _ = self._count.counted(stream)
        return hits.snippets(documents, texts, stream, self._count.columns_of(stream), marks)

    def _source(self) -> tuple[Strings, Recipe]:
        return self._texts, Recipe(
            tuple(step for step in self._token_steps if step.gives == "texts")
        )

    def _headline(self) -> str:
        size = f"{counted(len(self), 'document')} and {counted(len(self._count.terms), 'term')}"
        return f"Index of {size}: {self._recipe}"

    def _preview(self) -> pd.DataFrame:
        return pd.DataFrame()

    def _validate(self) -> None:
        *_, count, weighting = self._recipe.replayed
        require(
            isinstance(count, Count)
            and isinstance(weighting, Bm25)
            and self._token_steps[0].takes == "texts"
        )
        require(
            self._counts.rows.shape == (len(self), len(self._count.terms))
            and len(self._texts) == len(self)
        )
        assert isinstance(weighting, Bm25)
        require(self._meanings is None or len(self._meanings) == len(self))
        require(self._meaning_weight is None or 0 <= self._meaning_weight <= 1)
        weighting.check_width(len(self._count.terms))


def _for_search(
    corpus: Corpus, stopwords: bool | str | Iterable[str] | None, stem: bool
) -> tuple[Tokens, Count]:
    # In a script without spaces, characters and their pairs also find a word that is cut otherwise.
    language = corpus.language
    tokens = corpus._tokenized(Tokenize(language=language)).words().lower()
    check_assumed("Index", corpus._other_language if stem or stopwords is True else None)
    if not isinstance(stopwords, bool | None):
        tokens = tokens.drop_stopwords(stopwords)
    elif stopwords and has_stopwords(language) and language not in UNSPACED_LANGUAGES:
        tokens = tokens.drop_stopwords(keep=ALSO_NAMES if language == "en" else ())
    tokens = tokens.stem() if flag("stem", stem) and has_stemmer(language) else tokens
    stop = tokens.recipe.find(DropStopwords)
    dropped = stop.resolved if stop else ()
    # A user's own words are dropped in any case.
    acronyms = (*dropped, *stop.keep) if stop and not isinstance(stop.words, tuple) else ()
    stemmer = tokens._stream.stemmer
    return tokens, CountSpellings(
        language=language, stemmer=stemmer, stopwords=dropped, acronyms=acronyms
    )


def _meanings_of(tokens: Tokens, vectors: BaseEncoder | DocumentVectors) -> DocumentVectors:
    if isinstance(vectors, BaseEncoder):
        return vectors.embed(_plain_corpus(tokens))
    are_named_alike = vectors._documents.names is None or vectors._index().equals(tokens._index())
    if len(vectors) != len(tokens) or not are_named_alike:
        raise InputError(
            f"The vectors are not those of these {counted(len(tokens), 'document')}: "
            "give a row for each, in the same order."
        )
    return vectors._but(_documents=Documents(len(vectors)), _texts=None)


def _texts_of(given: Texts) -> Texts:
    """Give the texts that come with embeddings from elsewhere, or other texts as they are."""
    if not isinstance(given, DocumentVectors):
        return given
    if not isinstance(given._texts, Strings):
        raise InputError("An index needs the texts too: use from_array(matrix, texts).")
    cleaning = tuple(step for step in given.recipe.replayed if step.gives == "texts")
    return Corpus._assemble(
        _texts=given._texts,
        _language=given._language,
        _documents=given._documents,
        _recipe=Recipe(cleaning),
    )


def _plain_corpus(tokens: Tokens) -> Corpus:
    """Give the texts of tokens, without names or metadata."""
    texts, cleaning = tokens._source()
    return Corpus._assemble(
        _texts=texts,
        _language=tokens._stream.language,
        _is_assumed=tokens._is_assumed,
        _documents=Documents(len(texts)),
        _recipe=cleaning,
    )


def _marks(snippets: object) -> tuple[str, str]:
    match snippets:
        case True:
            return "**", "**"
        case (str(opening), str(closing)):
            return opening, closing
    raise InputTypeError(
        f'snippets must be True, False or two marks such as ("[", "]"), not {snippets!r}.'
    )
