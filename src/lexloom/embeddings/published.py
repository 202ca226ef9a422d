"""Word vectors that anyone can get again: the pretrained ones, and those on Hugging Face."""

from dataclasses import dataclass
from pathlib import Path

from lexloom.core.messages.errors import InputError
from lexloom.core.savable import require
from lexloom.embeddings.formats.loaded import Loaded
from lexloom.embeddings.formats.subword_models import read_model
from lexloom.embeddings.table import WordTable
from lexloom.models.published import Published, content_of
from lexloom.models.references import Reference
from lexloom.models.sources import WORDLLAMA


@dataclass(frozen=True, eq=False)
class PublishedTable(Published[WordTable], saved_as="PublishedTable"):
    """A static model of sub-words. Its files are the weights and the tokenizer."""

    width: int

    @property
    def language(self) -> str | None:
        """The only language that the vectors suit, where that is known."""
        return _language_of(self.reference)

    def _read(self, files: list[Path]) -> WordTable:
        return WordTable.of(read_model(*files), self.language)

    def _check(self, content: WordTable) -> None:
        if content.width != self.width:
            raise InputError(
                f"This is damaged: it has vectors of {self.width:,} dimensions, and its model "
                f"{self.reference.source} has {content.width:,}. Save it again from its source."
            )

    def _validate(self) -> None:
        suffixes = [Path(name).suffix for name in self.reference.hashes]
        require(suffixes == [".safetensors", ".json"] and self.width > 0)


Table = WordTable | PublishedTable


def table_of(loaded: Loaded) -> Table:
    """Give what was read, as a reference if it is published."""
    if (reference := loaded.reference) is None:
        return WordTable.of(loaded)
    table = WordTable.of(loaded, _language_of(reference))
    return PublishedTable(reference, table.width).holding(table)


def are_equal(one: Table, other: Table) -> bool:
    """Tell whether two tables give the same vectors. Equal references need no model for that."""
    if isinstance(one, PublishedTable) and isinstance(other, PublishedTable):  # noqa: SIM102
        if one.reference.identity == other.reference.identity:
            return one.width == other.width
    return content_of(one).equals(content_of(other))


def _language_of(reference: Reference) -> str | None:
    return "en" if reference.source == WORDLLAMA.name else None
