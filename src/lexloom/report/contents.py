"""The sections of a report, in their order."""

from collections.abc import Callable
from dataclasses import dataclass

from lexloom.core.messages.wording import counted, shorten
from lexloom.report.sections.aspects import aspects
from lexloom.report.sections.distinctive import document_terms, group_terms
from lexloom.report.sections.document_map import document_map
from lexloom.report.sections.duplicates import near_duplicates
from lexloom.report.sections.frequent import frequent_terms
from lexloom.report.sections.languages import languages
from lexloom.report.sections.method import method, preparing_code
from lexloom.report.sections.names import names
from lexloom.report.sections.sentiment import sentiment
from lexloom.report.sections.similarity import document_similarity, group_similarity
from lexloom.report.sections.themes import themes
from lexloom.report.sections.trends import trends
from lexloom.report.study import Study
from lexloom.report.views import Absent, Finding, Section

type Builder = Callable[[Study], Section | Absent | None]
"""It gives None where nobody would miss the section."""

_OPINIONS: tuple[Builder, ...] = (sentiment, aspects)
_SUBJECTS: tuple[Builder, ...] = (trends, names, group_terms, frequent_terms, languages)
_DETAILS: tuple[Builder, ...] = (
    document_map,
    group_similarity,
    document_similarity,
    near_duplicates,
    document_terms,
    method,
)
_IMPORTS = (("pd", "pandas"), ("lx", "lexloom"))


@dataclass(frozen=True)
class Contents:
    """All that a page or a workbook shows."""

    study: Study
    sections: list[Section]
    absent: list[Absent]

    @classmethod
    def of(cls, study: Study) -> Contents:
        """Work out every section that suits the data."""
        middle = _OPINIONS + _SUBJECTS if study.holds_opinions else _SUBJECTS + _OPINIONS
        built = [build(study) for build in (themes, *middle, *_DETAILS)]
        sections = [it for it in built if isinstance(it, Section)]
        return cls(study, sections, [it for it in built if isinstance(it, Absent)])

    @property
    def size(self) -> str:
        """Say how much was read."""
        study = self.study
        parts = [counted(len(study.corpus), "document"), counted(study.word_count, "word")]
        if study.groups is not None:
            groups = counted(len(study.groups.categories), "group")
            parts.append(f"{groups} by {shorten(study.label, 40)}")
        if study.timeline:
            parts.append(study.timeline.span)
        return ", ".join(parts)

    @property
    def findings(self) -> list[tuple[Finding, Section]]:
        """Each finding, with the section that bears it out."""
        return [(finding, section) for section in self.sections for finding in section.findings]

    @property
    def code(self) -> list[str]:
        """The lines of the script that computes the figures."""
        blocks = [f"# {it.heading}\n{it.code}" for it in self.sections if it.code]
        code = "\n\n".join(
            [f"corpus = {self.study.reading}\n{preparing_code(self.study)}", *blocks]
        )
        imports = [f"import {name} as {alias}" for alias, name in _IMPORTS if f"{alias}." in code]
        return [*imports, "", *code.split("\n")]
