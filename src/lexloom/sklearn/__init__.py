"""Transformers for scikit-learn.

`CountVectorizer` and `TfidfVectorizer` take the place of scikit-learn's own and give the same
results. `TextVectorizer` runs any lexloom recipe.
"""

from lexloom.sklearn.drop_ins import CountVectorizer, TfidfVectorizer
from lexloom.sklearn.text_vectorizer import TextVectorizer

__all__ = ["CountVectorizer", "TextVectorizer", "TfidfVectorizer"]
