"""The verbs of `Tokens` that list entities, noun phrases and relations."""

from collections.abc import Iterable, Mapping

import pandas as pd

from lexloom.annotate.quoting import relation_table, span_table
from lexloom.annotate.syntax.noun_phrases import noun_phrases
from lexloom.core.messages.errors import InputError
from lexloom.core.metadata.documents import Documents
from lexloom.core.text.annotations import ENTITIES, HEAD, SENTENCES
from lexloom.core.text.stream import Stream
from lexloom.explore.frequencies import term_column
from lexloom.objects.token_verbs import TokenVerbs
from lexloom.recipe.language_steps import in_sentences
from lexloom.recipe.phrase_steps import JoinPhrases


class MentionVerbs(TokenVerbs):
    """Each reads whole English sentences as they were typed, whatever was dropped or respelled."""

    _documents: Documents

    def entities(self, *, extra: Mapping[str, Iterable[str]] | None = None) -> pd.DataFrame:
        """List the people, organizations, places, dates, money and percentages that are named.

        `extra` lists more names for each type, which may be new. They win over what else is found.
        `token_start` and `token_end` slice the document's list of tokens.

        >>> text = "Jane Smith paid $40 for an Echo Dot in Paris."
        >>> lx.Corpus(text).tokenize().entities(extra={"product": ["Echo Dot"]})
           document        text     type  start  end  token_start  token_end
        0         0  Jane Smith   person      0   10            0          2
        1         0         $40    money     16   19            3          5
        2         0    Echo Dot  product     27   35            7          9
        3         0       Paris    place     39   44           10         11
        """
        from lexloom.annotate.entities.mentions import checked_lists, find_entities

        lists, own = checked_lists(extra), self._located()
        stream, layer = own, own.annotations.layers.get(ENTITIES)
        if layer is None or lists:
            stream = self._ready_for("entities", "Call it before {}.")._stream
            stream = stream if SENTENCES in stream.annotations.layers else in_sentences(stream)
            layer = find_entities(stream, lists)
        return span_table(stream, layer, own, self._documents.index)

    def noun_phrases(self) -> pd.DataFrame:
        """List each noun, name and pronoun with the words that lead up to it, and its `head` word.

        >>> lx.Corpus("She sold the old red barn.").tokenize().noun_phrases().iloc[:, [1, 2, 7]]
                       text     type  head
        0               She  pronoun   She
        1  the old red barn     noun  barn
        """
        stream = self._parsed("noun_phrases")
        layer, heads = noun_phrases(stream)
        assert stream.originals is not None
        table = span_table(stream, layer, self._located(), self._documents.index)
        return table.assign(head=term_column(stream.originals, stream.ids[heads]))

    def relations(self) -> pd.DataFrame:
        """List what the sentences state or deny. Questions and conditions give no rows.

        >>> lx.Corpus("The firm did not buy the mill.").tokenize().relations()
           document  sentence   subject    predicate    object  negated
        0         0         0  The firm  did not buy  the mill     True
        """
        if self._recipe.find(JoinPhrases):  # A phrase may hide a denial.
            raise InputError("relations() needs single words. Call it before join_phrases().")
        return relation_table(self._parsed("relations"), self._documents.index)

    def _parsed(self, verb: str) -> Stream:
        """Give the tokens located and parsed."""
        if HEAD in (own := self._located()).annotations.columns:
            return own
        return self._ready_for(verb, "Call parse() before {}.").parse()._stream

    def _located(self) -> Stream:
        raise NotImplementedError
