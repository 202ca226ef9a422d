"""One short text as Python strings, on its way through the steps that have `apply_to_one`.

Setting up a stream's arrays takes ten times as long as a query's few words do.
"""

from typing import NamedTuple

LONGEST = 4000
"""A text of more characters goes through the arrays."""


class ShortText(NamedTuple):
    """Tokens as they were typed. As in a stream, steps change only what each distinct one has."""

    tokens: list[str]
    forms: dict[str, str] | None
    """The spelling of each distinct token that is kept. `None` keeps all as they are."""
    language: str
    is_stemmed: bool = False
    cut: tuple[list[str], list[int]] | None = None
    """All that the tokenizer found, blank lines too, and the kind of each. N-grams have none."""

    def entries(self) -> dict[str, str]:
        """Give the spelling of each distinct token that is kept."""
        return {token: token for token in self.tokens} if self.forms is None else self.forms

    def kept(self) -> list[str]:
        """Spell the tokens that are kept."""
        forms = self.forms
        return self.tokens if forms is None else [forms[it] for it in self.tokens if it in forms]

    def with_forms(self, forms: dict[str, str]) -> ShortText:
        """Respell or drop tokens."""
        return ShortText(self.tokens, forms, self.language, self.is_stemmed, self.cut)

    def with_tokens(self, tokens: list[str]) -> ShortText:
        """Give other tokens, such as n-grams."""
        return ShortText(tokens, None, self.language, self.is_stemmed)


def one_short_text(texts: object) -> str | None:
    """Give the text, if `texts` is one short text or a list of just that."""
    text = texts[0] if isinstance(texts, list) and len(texts) == 1 else texts
    return text if isinstance(text, str) and len(text) <= LONGEST else None
