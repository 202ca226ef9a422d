import warnings
from types import SimpleNamespace

import pytest

from lexloom.reading.documents import read_documents


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file under the test's folder, and give its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read():
    """Read into plain lists, with all messages joined in `said`."""

    def run(source, **options):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            found = read_documents(source, **options)
        frame = found.meta
        meta = {} if frame is None else frame.astype(object).where(frame.notna(), None)
        return SimpleNamespace(
            texts=found.texts if isinstance(found.texts, list) else found.texts.to_pylist(),
            names=found.names,
            meta={name: column.tolist() for name, column in meta.items()},
            frame=frame,
            said="\n".join(str(warning.message) for warning in caught),
        )

    return run
