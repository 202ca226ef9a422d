"""A corpus after each verb of its preparation. The recipes say what ran."""

from dataclasses import dataclass

from lexloom.objects.corpus import Corpus
from lexloom.objects.tokens import Tokens
from lexloom.recipe.token_steps import DropStopwords, Keep, Ngrams, Tokenize, TokenStep
from lexloom.report.code import steps_between


@dataclass(frozen=True)
class Stages:
    """Each is made from the one before. Words are made first, then dropped, then joined."""

    corpora: tuple[Corpus, ...]
    """The first is the corpus as it was read."""
    tokens: tuple[Tokens, ...]

    @property
    def texts(self) -> Corpus:
        """The cleaned corpus."""
        return self.corpora[-1]

    @property
    def words(self) -> Tokens:
        """Every word, stop words included."""
        return self._before(DropStopwords, Keep, Ngrams)[-1]

    @property
    def kept(self) -> Tokens:
        """The single words that are left to count."""
        return self._before(Ngrams)[-1]

    @property
    def terms(self) -> Tokens:
        """What documents are compared by: `kept`, or its n-grams."""
        return self.tokens[-1]

    def narrowed(self, *later: Tokens) -> Stages:
        """Add stages that drop more of `kept`, before any words are joined."""
        tokens = [*self._before(Ngrams), *later]
        if self.terms is not self.kept:
            tokens.append(self._continued(tokens[-1], self.kept))
        return Stages(self.corpora, tuple(tokens))

    def terms_of(self, corpus: Corpus) -> Tokens:
        """Make terms of other cleaned texts in the same way."""
        step = self.terms.recipe.find(Tokenize)
        assert step is not None
        return self._continued(corpus.tokenize(step.style, pattern=step.pattern), self.tokens[0])

    def _continued(self, tokens: Tokens, start: Tokens) -> Tokens:
        for step in steps_between(start, self.terms):
            assert isinstance(step, TokenStep)
            tokens = tokens._then(step)
        return tokens

    def _before(self, *kinds: type[TokenStep]) -> list[Tokens]:
        return [it for it in self.tokens if not any(isinstance(step, kinds) for step in it.recipe)]
