"""The names that `documents` takes from here."""

from lexloom.reading.formats import EXTRA_READERS
from lexloom.reading.pdfs import read_pdf

__all__ = ["EXTRA_READERS", "read_pdf"]
