"""Keeping compiled kernels on disk.

Numba's own cache misses a change in a helper or constant of another file, and runs whatever it
finds. Here a file starts with a digest of its code and of every source that the code came from.
"""

import hashlib
import os
import re
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba

from lexloom.core.compute.numba_internals import cache_folder, use_store
from lexloom.core.compute.pauses import NOTICE
from lexloom.core.release import __version__

_ROOT = Path(__file__).parents[3]
_IMPORT = re.compile(r"^ *(?:from|import) (lexloom[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
_DIGEST_SIZE = hashlib.sha256().digest_size
_PATIENCE, _MOMENT = 30, 0.25  # Seconds of waiting for another process, which may be stopped.


def keep_on_disk(compiled: Any) -> None:
    """Have one of lexloom's compiled functions load its code, and save it if a folder is writable."""
    if compiled.__module__.startswith("lexloom."):
        use_store(compiled, _CheckedStore(compiled.__module__, compiled.__name__))


def kept(make: Callable[[str], bytes], release: str) -> Callable[[str], bytes]:
    """Keep on disk what a slow function makes of a text, as long as `release` and its source stay."""
    store = _CheckedStore(make.__module__, make.__name__)

    def read(text: str) -> bytes:
        if (made := store.read(key := f"{release} {text}")) is None:
            store.write(key, made := make(text))
        return made

    return read


class _CheckedStore:
    """A file for each signature. One that is stale, damaged or half written only costs time."""

    def __init__(self, module: str, name: str) -> None:
        # Read at import: lexloom may be upgraded while this process still runs the old code.
        self._name, self._sources = (module, name), _sources_of(module)
        self._turn = ExitStack()

    def read(self, key: str) -> bytes | None:
        """Give the code. If there is none, other processes that want it wait for our `write`."""
        if (code := self._find(key)) is None and (folder := kernel_folder()):
            self._wait_for_turn(folder / f"{self._file(key)}.lock")
            if (code := self._find(key)) is not None:
                self._turn.close()
        return code

    def _wait_for_turn(self, path: Path) -> None:
        from filelock import FileLock, Timeout

        self._turn.close()  # An earlier try may have been interrupted.
        lock = FileLock(path, mode=0o666, thread_local=False, fallback_to_soft=False)
        with suppress(OSError):
            for _ in range(int(_PATIENCE / _MOMENT)):
                with suppress(Timeout):
                    self._turn.enter_context(lock.acquire(_MOMENT))
                    return
                NOTICE.go_on()

    def _find(self, key: str) -> bytes | None:
        for path in (folder / self._file(key) for folder in _readable_folders()):
            with suppress(OSError):
                content = path.read_bytes()
                if content[:_DIGEST_SIZE] == self._digest(path, code := content[_DIGEST_SIZE:]):
                    return code
        return None

    def write(self, key: str, code: bytes) -> None:
        if folder := kernel_folder():
            with suppress(OSError):
                (path := folder / self._file(key)).write_bytes(self._digest(path, code) + code)
        self._turn.close()

    def _file(self, key: str) -> str:
        digest = hashlib.sha256(repr((self._name, key, sys.version_info[:2])).encode()).hexdigest()
        return f"{self._name[1]}-{digest[:16]}.kernel"

    def _digest(self, path: Path, code: bytes) -> bytes:
        origin = f"{path.name} {self._sources} {__version__} {numba.__version__}"
        return hashlib.sha256(origin.encode() + code).digest()


@cache
def kernel_folder() -> Path | None:
    """Give the folder for compiled code, if any is writable."""
    folder = cache_folder(keep_on_disk)
    return None if folder is None else Path(folder)


@cache
def _readable_folders() -> list[Path]:
    """Add the folder that `lexloom compile` filled, which in a shared install only its owner can write to."""
    here, named = Path(__file__).parent, os.environ.get("NUMBA_CACHE_DIR")
    shared = Path(named).glob(f"{here.name}_*") if named else [here / "__pycache__"]
    return list(dict.fromkeys(filter(None, [kernel_folder(), *shared])))


@cache
def _sources_of(module: str) -> str:
    """Give a digest of a module and of all that it imports from lexloom, however indirectly."""
    found, pending = {}, [module]
    while pending:
        if (name := pending.pop()) not in found:
            found[name], imports = _read(name)
            pending += imports
    return hashlib.sha256(b"".join(found[name] for name in sorted(found))).hexdigest()


@cache
def _read(module: str) -> tuple[bytes, list[str]]:
    """Give the digest of a module's source, and the modules that it imports."""
    try:
        source = (_package(module) or _place(module).with_suffix(".py")).read_bytes()
    except OSError:  # A bundled program has no sources. The release tells its code apart.
        return b"", []
    imports = []
    for parent, names in _IMPORT.findall(source.decode()):
        inside = re.findall(r"\w+", names) if _package(parent) else []
        imports += [parent, *(f"{parent}.{name}" for name in inside)]
    return hashlib.sha256(source).digest(), imports


@cache
def _package(module: str) -> Path | None:
    return _place(module) / "__init__.py" if _place(module).is_dir() else None


def _place(module: str) -> Path:
    return _ROOT.joinpath(*module.split("."))
