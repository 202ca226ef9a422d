"""Keeping compiled kernels on disk. This is the one file that uses Numba's private interfaces.

Numba's own cache misses a change in a helper or constant of another file, and runs whatever it
finds. Here a file starts with a digest of its code and of every source that the code came from.
"""

import hashlib
import logging
import pickle
import re
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core import event, serialize
from numba.core.caching import FunctionCache, NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys

from lexloom.core.release import __version__

_ROOT = Path(__file__).parents[3]
_IMPORT = re.compile(r"^ *(?:from|import) (lexloom[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)
_DIGEST_SIZE = hashlib.sha256().digest_size


def keep_on_disk(dispatcher: Any) -> None:
    """Have one of lexloom's compiled functions load and save its code, if a folder is writable."""
    if dispatcher.__module__.startswith("lexloom.") and (folder := _folder()):
        dispatcher._cache = _CheckedCache(folder, dispatcher.__module__, dispatcher.__name__)


class _CheckedCache(NullCache):  # type: ignore[misc]
    """A file for each signature. One that is stale, damaged or half written only costs time."""

    def __init__(self, folder: Path, module: str, name: str) -> None:
        # Read at import: lexloom may be upgraded while this process still runs the old code.
        self._folder, self._name, self._sources = folder, (module, name), _sources_of(module)

    def load_overload(self, signature: Any, context: Any) -> Any:
        path = self._path(signature, context)
        try:
            content = path.read_bytes()
        except OSError:
            return None
        digest, code = content[:_DIGEST_SIZE], content[_DIGEST_SIZE:]
        if digest != self._digest(path, code):
            return None
        # Numba would first import all of its compiler, which is a quarter of a short run.
        rtsys.initialize(context)
        return CompileResult._rebuild(context, *pickle.loads(code))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # Addresses hold in this process alone.
            return
        path, code = (
            self._path(signature, compiled.target_context),
            serialize.dumps(compiled._reduce()),
        )
        with suppress(OSError):
            path.write_bytes(self._digest(path, code) + code)

    def _path(self, signature: Any, context: Any) -> Path:
        machine = context.codegen().magic_tuple(), numba.config.BOUNDSCHECK, sys.version_info[:2]
        key = hashlib.sha256(repr((self._name, signature, machine)).encode()).hexdigest()
        return self._folder / f"{self._name[1]}-{key[:16]}.kernel"

    def _digest(self, path: Path, code: bytes) -> bytes:
        origin = f"{path.name} {self._sources} {__version__} {numba.__version__}"
        return hashlib.sha256(origin.encode() + code).digest()


@cache
def _folder() -> Path | None:
    """Choose as Numba does: NUMBA_CACHE_DIR, or beside the source, or the user's cache folder."""
    try:
        return Path(FunctionCache(keep_on_disk).cache_path)
    except RuntimeError:
        return None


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


class _FirstRunNotice(event.Listener):  # type: ignore[misc]
    """Explains the pauses for compiling, once for each installation."""

    given = False

    def on_start(self, happening: Any) -> None:
        module = happening.data["dispatcher"].py_func.__module__ or ""
        if module.startswith("lexloom.") and not self.given:
            self.given = True
            if _is_first_run():
                logging.getLogger("lexloom").warning(
                    "Compiling lexloom for this computer. "
                    "Each feature takes a few seconds more on its first use."
                )

    def on_end(self, happening: Any) -> None:
        pass


def _is_first_run() -> bool:
    """Leave a mark among the compiled code, and tell whether there was none."""
    try:
        if folder := _folder():
            (folder / "announced").touch(exist_ok=False)
    except OSError as error:  # With no folder to write to, every run is the first.
        return not isinstance(error, FileExistsError)
    return True


event.register("numba:compile", _FirstRunNotice())
