"""The verbs of `Corpus` that judge texts, and take out of them what must not be passed on."""

import re
from typing import Self

import numpy as np
import pandas as pd

from lexloom.annotate.quality.rules import checked_limits, quality_columns
from lexloom.annotate.quoting import as_column
from lexloom.core.messages.errors import InputError
from lexloom.core.metadata.documents import Documents
from lexloom.core.text.characters import character_spans
from lexloom.core.text.inputs import as_strings
from lexloom.core.text.strings import Strings
from lexloom.language.codes import check_assumed, require_english
from lexloom.objects.collection import Collection
from lexloom.recipe.base import AnyStep
from lexloom.recipe.text_steps import Clean, Redact, Replace


class PreparingVerbs(Collection):
    """Each looks at one text at a time, so a scan has it too."""

    _texts: Strings
    _language: str

    def quality(self, *, posts: bool = False, **limits: float | None) -> pd.DataFrame:
        """Give `quality`, which is "ok" or the first of Gopher's rules that fails, and each signal.

        The limits suit web pages, or with `posts` short texts. A rule's name changes its limit,
        and `None` switches it off.

        >>> corpus = lx.Corpus(["The bread of the day.", "buy now buy now buy now", "Ox."])
        >>> corpus.quality(min_words=3)[["quality", "words", "stop_words"]]
                  quality  words  stop_words
        0              ok      5         2.0
        1  min_stop_words      6         0.0
        2       min_words      1         0.0
        """
        limits = checked_limits({"posts": posts, **limits})
        columns = quality_columns(self._texts, self._language, limits)
        return pd.DataFrame(columns, self._index()).astype({"quality": str})

    def replace(self, pattern: str | re.Pattern[str], replacement: str) -> Self:
        r"""Rewrite each match of a regular expression, as `re.sub` does.

        >>> lx.Corpus("See case 4711.").replace(r"case \d+", "[CASE]")[0]
        'See [CASE].'
        """
        return self._then(Replace.of(pattern=pattern, replacement=replacement))

    def redact(
        self,
        *,
        emails: bool = True,
        phones: bool = True,
        cards: bool = True,
        ibans: bool = True,
        ips: bool = True,
        people: bool = False,
    ) -> Self:
        """Put marks in the place of personal data in the texts. This is not anonymization.

        >>> lx.Corpus("Order 4155550100: call 415-555-0100 or ann@example.org.").redact()[0]
        'Order 4155550100: call [PHONE] or [EMAIL].'
        """
        kinds = {"emails": emails, "phones": phones, "cards": cards, "ibans": ibans, "ips": ips}
        return self._then(self._redaction(**kinds, people=people))

    def redactions(self, **kinds: bool) -> pd.DataFrame:
        """List what `redact` takes out with the same options.

        >>> lx.Corpus("Mail ann@example.org.").redactions()
           document             text   type  start  end
        0         0  ann@example.org  email      5   20
        """
        spans, types = self._redaction(**kinds).find(self._texts)
        owners = self._texts.offsets.searchsorted(spans[:, 0], "right") - 1
        starts, ends = character_spans(self._texts, spans, owners).T
        return pd.DataFrame(
            {
                "document": self._documents.index[owners],
                "text": as_column(Strings.from_spans(self._texts.data, *spans.T)),
                "type": pd.array(np.array(Redact.types)[types], dtype=str),
                "start": starts,
                "end": ends,
            }
        )

    def _redaction(self, **kinds: bool) -> Redact:
        step = Redact.of(**kinds)
        if any(isinstance(it, Clean) and (it.punctuation or it.digits) for it in self._recipe):
            raise InputError(
                "Without their punctuation or digits, addresses and numbers cannot be found. "
                "Redact first, and clean those afterwards."
            )
        if step.people:
            require_english("redact", self._language)
            check_assumed("redact", self._other_language)
        return step

    @property
    def _other_language(self) -> str | None:
        raise NotImplementedError

    def _then(self, step: AnyStep) -> Self:
        raise NotImplementedError


def with_parts_rewritten(documents: Documents, step: Redact | Replace) -> Documents:
    """Do a step on the columns that the texts were joined from, which would give them away."""
    for name in documents.originals.joined if documents.originals else ():
        column = documents.table[name]
        before = as_strings(column.astype("string"))
        if (after := step.apply(before)) != before:
            documents = documents.with_columns({name: as_column(after).where(column.notna())})
    return documents
