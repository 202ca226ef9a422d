"""One writer at a time, among threads and processes. A lock ends with the process that holds it."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import local
from typing import TYPE_CHECKING

from lexloom.core.files.remote import identity, is_url

if TYPE_CHECKING:
    from filelock import BaseFileLock

PATIENCE = 2.0
"""Seconds of waiting after which the user is told."""
_NO_LOCKS = {errno.ENOSYS, errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP}


class _Held(local):
    def __init__(self) -> None:
        self.files: set[tuple[int, Path]] = set()


_held = _Held()


def companion(location: str, suffix: str) -> Path:
    """Name a hidden file that belongs to an output, by whichever spelling that is reached.

    That of a store's file is in the temporary folder, so it holds only on this computer.
    """
    import hashlib
    import tempfile
    import unicodedata

    if is_url(location):
        user = os.getuid() if hasattr(os, "getuid") else ""
        folder, name = tempfile.gettempdir(), f"{user} {identity(location)}"
    else:
        folder, name = os.path.split(os.path.realpath(location))
    # Many file systems ignore case and composition, and a name may be too long to add to.
    digest = hashlib.sha256(os.fsencode(unicodedata.normalize("NFC", name).casefold()))
    return Path(folder, f".lexloom-{digest.hexdigest()[:16]}{suffix}")


@contextmanager
def locked(location: str, shown: object) -> Iterator[None]:
    """Wait for the other writers of a path, and keep them out. A thread may do so twice over."""
    key = os.getpid(), companion(location, ".lock")
    if key in _held.files:
        yield
        return
    release = take_lock(location, PATIENCE)
    if release is None:
        import logging

        logging.getLogger("lexloom").warning("Waiting for another run that is writing %s.", shown)
        release = take_lock(location, -1)
        assert release
    try:
        _held.files.add(key)
        yield
    finally:
        _held.files.discard(key)
        release()


def take_lock(location: str, seconds: float) -> Callable[[], None] | None:
    """Lock a path within `seconds` (-1 is no limit), and give the call that releases it."""
    from filelock import FileLock, SoftFileLease, Timeout

    path = companion(location, ".lock")
    # In a shared folder, the next run may be another user's.
    lock: BaseFileLock = FileLock(path, mode=0o666, thread_local=False, fallback_to_soft=False)

    def release() -> None:
        # A waiter notices that its file was deleted, but only if that came before the release.
        if os.name != "nt":  # There the release deletes it.
            with suppress(OSError):
                path.unlink()
        lock.release()

    with suppress(Timeout):
        try:
            lock.acquire(seconds)
            return release
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        # Some network drives have no locks. A lease runs out once its holder stops renewing it.
        path.unlink(missing_ok=True)
        lock = SoftFileLease(path.with_suffix(".lease"), thread_local=False)
        lock.acquire(seconds)
        return lock.release
    return None
