"""Any lexloom recipe as a scikit-learn transformer."""

from collections.abc import Callable, Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from lexloom.core.compute.arrays import Array
from lexloom.core.messages.errors import InputError, InputTypeError
from lexloom.core.text.inputs import Texts
from lexloom.objects.corpus import Corpus
from lexloom.objects.matrix import TermMatrix
from lexloom.objects.preparation import last, term_matrix, text_stages, token_stages
from lexloom.objects.refit import refit
from lexloom.recipe.base import Recipe

_TOKEN_OPTIONS = (
    *("style", "pattern", "lemmatize", "stem", "words", "lower", "stopwords"),
    *("ngrams", "across_gaps", "char_ngrams"),
)
_MATRIX_OPTIONS = (
    *("binary", "vocabulary", "min_docs", "max_docs", "min_share", "max_share", "max_terms"),
    *("weighting", "tf", "idf", "norm"),
)


class TextVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """Turns texts into a sparse matrix with lexloom's verbs, which its parameters are named after.

    `clean` lists options of `Corpus.clean`. `stopwords` is True for the language's list, a list's
    name, or words. `stem` is True or an algorithm. `ngrams` and `char_ngrams` are a length or a
    pair of them. `weighting` is "tfidf" or "count".

    `recipe` takes the place of all the other parameters: it is a term matrix's `.recipe`, which
    is learned anew, or a function from a `Corpus` to a `TermMatrix`.

    >>> vectorizer = TextVectorizer(lemmatize=True, stopwords=True).fit(["The geese were flying."])
    >>> vectorizer.get_feature_names_out().tolist()
    ['fly', 'goose']
    """

    def __init__(
        self,
        recipe: Recipe | Callable[[Corpus], TermMatrix] | None = None,
        *,
        language: str | None = None,
        clean: Iterable[str] = (),
        style: str = "unicode",
        pattern: str | None = None,
        words: bool = True,
        lower: bool = True,
        lemmatize: bool = False,
        stem: bool | str | None = False,
        stopwords: bool | str | Iterable[str] | None = False,
        ngrams: int | tuple[int, int] = 1,
        across_gaps: bool | str = False,
        char_ngrams: int | tuple[int, int] | None = None,
        binary: bool = False,
        vocabulary: Iterable[str] | None = None,
        min_docs: int | None = None,
        max_docs: int | None = None,
        min_share: float | None = None,
        max_share: float | None = None,
        max_terms: int | None = None,
        weighting: str = "tfidf",
        tf: str = "count",
        idf: str | None = "smooth",
        norm: str | None = "l2",
    ) -> None:
        self.recipe, self.language, self.clean = recipe, language, clean
        self.style, self.pattern, self.words, self.lower = style, pattern, words, lower
        self.lemmatize, self.stem, self.stopwords = lemmatize, stem, stopwords
        self.ngrams, self.across_gaps, self.char_ngrams = ngrams, across_gaps, char_ngrams
        self.binary, self.vocabulary, self.max_terms = binary, vocabulary, max_terms
        self.min_docs, self.max_docs = min_docs, max_docs
        self.min_share, self.max_share = min_share, max_share
        self.weighting, self.tf, self.idf, self.norm = weighting, tf, idf, norm

    def fit(self, texts: Texts, y: Any = None) -> Self:
        """Learn the terms and their weights. They end up in `recipe_`."""
        self._fit(texts)
        return self

    def fit_transform(self, texts: Texts, y: Any = None) -> Any:
        """Learn, and give the matrix of the same texts."""
        return self._fit(texts).matrix

    def transform(self, texts: Texts) -> Any:
        """Give the matrix of new texts."""
        check_is_fitted(self)
        return self._empty.transform(_one_column(texts)).matrix

    def get_feature_names_out(self, input_features: Any = None) -> Array:
        """Give the term of each column."""
        check_is_fitted(self)
        return np.array(self._empty.terms, object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _fit(self, texts: Texts) -> TermMatrix:
        texts = _one_column(texts)
        matrix = self._follow_options(texts) if self.recipe is None else self._follow_recipe(texts)
        # Only what was learned is kept, so a pickled pipeline holds nothing of the texts.
        self._empty, self.recipe_ = matrix._learned(), matrix.recipe
        return matrix

    def _follow_recipe(self, texts: Texts) -> TermMatrix:
        defaults = TextVectorizer(self.recipe, language=self.language).get_params(deep=False)
        for name, default in defaults.items():
            if name != "recipe" and not np.array_equal(
                np.array(getattr(self, name), object), default
            ):
                raise InputError(f"recipe takes the place of {name}. Leave out one of the two.")
        if isinstance(self.recipe, Recipe):
            return refit(self.recipe, texts)
        corpus = Corpus(texts, language=self.language)
        matrix = self.recipe(corpus) if callable(self.recipe) else None
        if not isinstance(matrix, TermMatrix) or len(matrix) != len(corpus):
            raise InputTypeError(
                "recipe must be a term matrix's .recipe, or a function that turns a corpus "
                "into a TermMatrix with a row for each document."
            )
        return matrix

    def _follow_options(self, texts: Texts) -> TermMatrix:
        corpus = last(text_stages(Corpus(texts, language=self.language), clean=self.clean))
        tokens = last(token_stages(corpus, **self._options(_TOKEN_OPTIONS)))
        return term_matrix(tokens, **self._options(_MATRIX_OPTIONS))

    def _options(self, names: Iterable[str]) -> dict[str, Any]:
        return {name: getattr(self, name) for name in names}


def _one_column(texts: Texts) -> Texts:
    """Accept the table of one column that `ColumnTransformer` gives for a list of one name."""
    is_column = len(getattr(texts, "shape", ())) == 2 and texts.shape[1] == 1
    return np.asarray(texts)[:, 0] if is_column else texts
