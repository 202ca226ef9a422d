"""Where a corpus comes from: the user's files, or the bundled sample."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from lexloom.core.messages.errors import InputError
from lexloom.objects.corpus import Corpus
from lexloom.reading.documents import Reading, read_documents
from lexloom.reading.finding import Source
from lexloom.reading.options import Header
from lexloom.recipe.file_format import kind_in


def read(
    source: Source,
    text: str | Sequence[str] | None = None,
    *,
    format: str | None = None,
    header: Header = "auto",
    delimiter: str | None = None,
    encoding: str | None = None,
    errors: str = "strict",
    language: str | None = None,
    name_pattern: str | re.Pattern[str] | None = None,
    sheet: str | None = None,
    unit: str = "file",
    whole_page: bool = False,
) -> Corpus:
    """Read a file, a folder, a glob, a list of them, or `-` for standard input.

    A text file, web page, PDF or Word file is one document, or several with `unit="line"`,
    `"paragraph"` or, for a chat, `"message"`. In a table each row is one: `text` names the column
    that holds it, or several to join. The other columns become metadata, as do subfolders and the
    named groups of `name_pattern`. `sheet` names an Excel sheet, and `whole_page` keeps a web
    page's menus. Anything that is guessed or passed over is named in a `LexloomWarning`, and
    `format`, `header`, `delimiter` and `encoding` overrule the guesses.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "reviews.csv")
    ...     _ = path.write_text("stars,review\\n5,Works well.\\n1,It broke.\\n")
    ...     corpus = lx.read(path, text="review")
    >>> corpus.to_list(), corpus.meta["stars"].tolist()
    (['Works well.', 'It broke.'], [5, 1])
    """
    is_saved = isinstance(source, str | os.PathLike) and str(source).endswith(".lexloom")
    if is_saved and (kind := kind_in(str(source))):
        raise InputError(f"{source} holds a saved {kind}. Open it with lx.load().")
    reading = Reading.checked(
        source,
        text=text,
        format=format,
        header=header,
        delimiter=delimiter,
        encoding=encoding,
        errors=errors,
        name_pattern=name_pattern,
        sheet=sheet,
        unit=unit,
        whole_page=whole_page,
    )
    return corpus_of(reading, language)


def corpus_of(reading: Reading, language: str | None) -> Corpus:
    """Read files that have been listed."""
    found = reading.documents()
    corpus = Corpus(found.texts, names=found.names, meta=found.meta, language=language)
    documents = replace(corpus._documents, files=tuple(found.paths), originals=found.originals)
    return corpus._but(_documents=documents)


def sample() -> Corpus:
    """Give a small corpus of short English texts, each labelled with its `subject`.

    >>> list(lx.sample().meta.columns)
    ['subject']
    """
    found = read_documents(Path(__file__).with_name("sample.csv"), text="text", encoding="utf-8")
    assert found.meta is not None
    names = found.meta["name"].tolist()
    return Corpus(found.texts, names=names, meta=found.meta[["subject"]])._read_from(found.paths)
