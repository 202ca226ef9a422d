"""Standard input as a file, for work that reads it more than once."""

import atexit
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from lexloom.reading.decoding import GZIP_MAGIC, STANDARD_INPUT, accessing
from lexloom.reading.documents import Reading
from lexloom.reading.finding import File


def spooled(reading: Reading, most: int | None) -> Reading:
    """Take in standard input: up to `most` bytes in memory, and more in a temporary file."""

    def taken_in(file: File) -> File:
        if file.absolute != STANDARD_INPUT or file.content is not None:
            return file
        with accessing(file.shown):
            start = sys.stdin.buffer.read(-1 if most is None else most + 1)
            is_packed = start.startswith(GZIP_MAGIC)
            if (most is None or len(start) <= most) and not is_packed:
                return file._replace(content=start)
            folder = tempfile.mkdtemp(prefix="lexloom-")
            atexit.register(shutil.rmtree, folder, ignore_errors=True)
            path = Path(folder, "input.gz" if is_packed else "input")
            with path.open("wb") as copy:
                copy.write(start)
                shutil.copyfileobj(sys.stdin.buffer, copy, 1 << 20)
        return file._replace(absolute=str(path))

    return replace(reading, files=tuple(map(taken_in, reading.files)))
