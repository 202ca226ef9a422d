"""A section is a function from a `Study` to a `Section`, a template, and a line in `page.py`."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Section:
    """A heading, and a template with the values that it shows as `values`."""

    heading: str
    template: str
    values: Mapping[str, object]
    code: str = ""
    """The Python that gives the section's figures, after that of the sections before it."""

    @property
    def anchor(self) -> str:
        return self.heading.lower().replace(" ", "-")
