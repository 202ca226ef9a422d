"""The terms under which a search finds a word: its own spelling in full, and looser ones in part.

Documents and queries get the same terms, so the spelling that was asked for shares the most.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import regex

from lexloom.cleaning.accents import ANY_ACCENT, unaccented
from lexloom.core.compute.arrays import Array
from lexloom.core.text.characters import count_characters
from lexloom.core.text.stream import AFFIX, JOINER
from lexloom.core.text.strings import Strings
from lexloom.language.case import lower_word
from lexloom.language.shapes import is_one_word
from lexloom.language.stems import stem_word
from lexloom.segment import stretches
from lexloom.segment.styles import UNSPACED

QUARTER, HALF, MOST, FULL = 1, 2, 3, 4
"""What a term counts for. Counts are whole numbers, so a plain word counts 4."""

WEIGHTS = bytes(HALF if role == stretches.UNSPACED else FULL for role in range(256))
"""What a token of each role counts for. One character of a word says less than two do."""

Weighed = list[tuple[str, int]]

# Korean writes particles onto its words, and Japanese writes katakana words onto each other.
_GLUED = r"\p{Hangul}\p{WB=Katakana}"
_MARKS = f"[{ANY_ACCENT}{_GLUED}.]"
_JOINING = "-\u2010\u2011&"
_SIGNS = {".": stretches.OPENS, **dict.fromkeys(_JOINING, stretches.JOINS)}
_OPERATORS = ("AND", "OR")  # In a query these are seldom acronyms.
_SHORT_KOREAN = 3

_is_marked = regex.compile(_MARKS, regex.V1).search
_is_unspaced = regex.compile(rf"[{UNSPACED}--\p{{WB=Katakana}}]", regex.V1).match
_glued_runs = regex.compile(f"([{_GLUED}]+)").split
# U.S.A and Node.js, but not two sentences with no space between them.
_is_dotted = re.compile(
    r"(?:[^\W\d_]+\.)+(?:[a-z]{1,4}|[A-Z]{1,4}|(?<=[A-Z]{2}\.)[A-Z][a-z]{2})"
).fullmatch
_parts = re.compile(f"[{_JOINING}]").split


@dataclass(frozen=True)
class Spellings:
    """The rules for one index."""

    language: str
    stemmer: str | None
    stopwords: frozenset[str]
    acronyms: frozenset[str]
    """The words that are something else in capitals."""

    @staticmethod
    def may_have_role(tokens: Strings, kinds: Array) -> Array:
        """Mark all the tokens for which `role` may not be 0."""
        is_not_small = count_characters(tokens, r"[^\p{Ll}0-9]") > count_characters(
            tokens, r"\p{Ll}"
        )
        return (kinds > 0) | is_not_small | (count_characters(tokens, _MARKS) > 0)

    def role(self, token: str, kind: int) -> int:
        """Say what a token is to `find_stretches`."""
        if kind in (JOINER, AFFIX):
            return stretches.JOINS if kind == JOINER else _SIGNS.get(token, stretches.CLOSES)
        role = stretches.CAPITALS if token.isupper() else 0
        if token in self._capitals:
            role |= stretches.ACRONYM
        if token.isascii():
            return role | stretches.MARKED if "." in token and _is_dotted(token) else role
        if not is_one_word(token):
            return role
        if _is_unspaced(token):
            return stretches.UNSPACED
        return role | stretches.MARKED if _is_marked(token) else role

    def terms(self, stretch: str, kind: int) -> Weighed:
        """Give the terms of a stretch, and what each counts for.

        >>> rules = Spellings("en", "english", frozenset(), frozenset())
        >>> rules.terms("Cafés", stretches.WORD), rules.terms("C++", stretches.WORD)
        ([('café', 4), ('cafe', 2), ('cafés', 1)], [('c++', 4), ('c', 2)])
        """
        if kind == stretches.PAIR:
            return [(stretch, FULL)]
        form = lower_word(stretch, self.language)
        if kind == stretches.COMPOUND:
            return self._of_compound(form)
        word = stretch.strip(".+#")
        terms = self._of_word(word, form.strip(".+#")) if is_one_word(word) else []
        if acronym := self._capitals.get(word):
            is_doubtful = kind == stretches.SHOUTED or word in _OPERATORS
            terms.append((acronym, QUARTER if is_doubtful else FULL))
        if word == stretch or not is_one_word(word):
            return terms
        return [(form, FULL), *((term, -(-weight // 2)) for term, weight in terms)]

    @cached_property
    def _capitals(self) -> dict[str, str]:
        """The acronym for each way in which one is typed."""
        typed = (it.upper() for word in self.acronyms for it in (word, word.replace("i", "İ")))
        words = (it for it in typed if it.isupper() and len(it) > 1)
        words = (it for it in words if lower_word(it, self.language) in self.acronyms)
        return {word + ending: word for word in words for ending in ("", "'s", "’s")}

    def _of_word(self, word: str, form: str) -> Weighed:
        if form in self.stopwords:
            return []
        stem, bare = self._stem(form), unaccented(form)
        terms = [(stem, FULL)]
        if _is_dotted(word):  # U.S.A is USA, and ASP.NET has .NET.
            terms.append((form[form.rindex(".") :], HALF))
            bare = bare.replace(".", "")
        if bare != form:
            loose = self._stem(bare)
            # Some stemmers take accents off, and then only the form itself can tell the two apart.
            if loose == stem:
                terms = [(stem, MOST), (form, HALF)]
            else:
                terms.append((loose, HALF))
                if form != stem:
                    terms.append((form, QUARTER))
        if not form.isascii() and len(runs := _glued_runs(form)) > 1:
            terms += self._of_glued(form, runs)
        return terms

    def _of_glued(self, form: str, runs: list[str]) -> Weighed:
        """Give pairs of syllables. `runs` alternates between other scripts and the glued ones."""
        pieces = [self._stem(run) for run in runs[::2] if run]
        pieces += [one + other for run in runs[1::2] for one, other in pairwise(run)]
        terms = [(piece, HALF) for piece in pieces if piece != form]
        may_be_one_syllable = 1 < len(form) <= _SHORT_KOREAN and "가" <= form[0] <= "힣"
        return [*terms, (form[0], QUARTER)] if may_be_one_syllable else terms

    def _of_compound(self, form: str) -> Weighed:
        """Give the parts written as one. In `anti-IL-6`, two that end in a number are a name too."""
        parts = _parts(unaccented(form))
        terms = [(self._stem("".join(parts)), HALF)]
        if len(parts) > 2:
            terms += [(one + other, HALF) for one, other in pairwise(parts) if other.isdigit()]
        # The parts themselves tell this spelling from the joined one, unless they are dropped.
        return terms if self.stopwords.isdisjoint(parts) else [*terms, ("-".join(parts), HALF)]

    def _stem(self, form: str) -> str:
        return stem_word(form, self.stemmer) if self.stemmer else form
