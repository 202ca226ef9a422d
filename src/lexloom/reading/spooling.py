"""Standard input and other pipes as files, for work that reads them more than once."""

import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from lexloom.core.files.remote import is_url
from lexloom.core.files.scratch import Scratch, using_temporary_folder
from lexloom.reading.decoding import GZIP_MAGIC, STANDARD_INPUT, accessing
from lexloom.reading.documents import Reading
from lexloom.reading.finding import File

_copies: list[Scratch] = []
"""A pipe cannot be read again, so its copy stays until the process ends."""


def spooled(reading: Reading, most: int | None) -> Reading:
    """Take in each pipe: up to `most` bytes in memory, and more in a temporary file."""

    def taken_in(file: File) -> File:
        if file.content is not None or not file.named or is_url(file.absolute):
            return file
        with accessing(file.shown):
            if file.absolute == STANDARD_INPUT:
                return _from_pipe(file, sys.stdin.buffer, most)
            if not Path(file.absolute).is_fifo():
                return file
            with Path(file.absolute).open("rb") as pipe:
                return _from_pipe(file, pipe, most)

    return replace(reading, files=tuple(map(taken_in, reading.files)))


def _from_pipe(file: File, pipe: BinaryIO, most: int | None) -> File:
    start = pipe.read(-1 if most is None else max(most + 1, len(GZIP_MAGIC)))
    is_packed = start.startswith(GZIP_MAGIC)
    if (most is None or len(start) <= most) and not is_packed:
        return file._replace(content=start)
    scratch = Scratch()
    path = scratch.path / ("input.gz" if is_packed else "input")
    try:
        with using_temporary_folder(), path.open("wb") as copy:
            copy.write(start)
            shutil.copyfileobj(pipe, copy, 1 << 20)
    except BaseException:
        scratch.remove()
        raise
    _copies.append(scratch)
    return file._replace(absolute=str(path), is_piped=True)
