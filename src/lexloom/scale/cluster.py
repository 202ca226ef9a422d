"""Doing one piece of work on many parts, on a `dask.distributed` cluster."""

import ctypes
import logging
import os
import pickle
import secrets
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from lexloom.core.compute.threads import with_threads
from lexloom.core.messages.errors import ClusterError, InputTypeError, missing_extra, warn
from lexloom.core.messages.progress import task
from lexloom.core.messages.spelling import keyword
from lexloom.core.release import __version__
from lexloom.scale.folders import Folder
from lexloom.scale.runners import Runner, Sized, Sum, shown, with_notes

FAN_IN = 8
"""How many sums one task merges."""
CONNECT_SECONDS = 3
_TASKS_A_THREAD = 4
_MOST_ITEMS = 16


@contextmanager
def connected(client: Any) -> Iterator[Runner]:
    """Give the runner for a `Client`, a scheduler's address, or `None` for this process."""
    if client is None:
        yield Runner()
        return
    distributed = checked_client(client)
    own = _connect(distributed, client) if isinstance(client, str) else None
    try:
        yield Cluster(own or client)
    except distributed.KilledWorker as error:
        raise ClusterError(
            "Several workers died on the same batch, most likely for lack of memory. Give them "
            "more, or lower " + keyword("batch_bytes") + ". Running the job again resumes it."
        ) from error
    except (CancelledError, distributed.comm.CommClosedError) as error:
        raise ClusterError(
            "The connection to the scheduler was lost. Running the job again resumes it."
        ) from error
    finally:
        if own:
            own.close()


def checked_client(client: Any) -> Any:
    """Refuse what is no client or address, and give the `distributed` module."""
    try:
        import distributed
    except ImportError:
        raise missing_extra("dask", "Clusters", '"dask[distributed]"') from None
    if not isinstance(client, str | distributed.Client):
        raise InputTypeError(
            "client must be a dask.distributed.Client or a scheduler's address, "
            f"not {type(client).__name__}."
        )
    return distributed


def _connect(distributed: Any, address: str) -> Any:
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # We say it in one line.
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(
            f"No Dask scheduler answers at {address}. Check the address, such as "
            'tcp://host:8786, and that "dask scheduler" runs there.'
        ) from error


class Cluster(Runner):
    """A held value is a future. Dask does a task again if its worker dies."""

    is_remote = True

    def __init__(self, client: Any) -> None:
        self._client = client
        if client.status != "running":
            raise ClusterError("This Dask client is closed. Make a new one.")
        versions = client.get_versions(packages=["lexloom"])
        if not versions["workers"]:
            warn('The cluster has no workers, so this waits for one. Start it with "dask worker".')
        for name, facts in {"The scheduler": versions["scheduler"], **versions["workers"]}.items():
            if (theirs := facts["packages"]["lexloom"]) != __version__:
                raise ClusterError(
                    f"{name} has {f'lexloom {theirs}' if theirs else 'no lexloom'}. Install "
                    f"lexloom {__version__} on the scheduler and on every worker."
                )

    @property
    def width(self) -> int:
        return max(sum(map(int, self._client.nthreads().values())), 1)

    def hold(self, work: Callable[..., Any], *held: Any) -> Any:
        return self._submit("step", work, [held])[0]

    def share(self, value: Any) -> Any:
        # Dask's own choice, which takes a lambda or a notebook's function.
        import cloudpickle  # type: ignore[import-untyped]

        try:
            pickled = cloudpickle.dumps(value)
        except (TypeError, pickle.PicklingError) as error:
            raise InputTypeError(
                f"A function of yours cannot be sent to the workers: {error}. "
                "Have the function make that object itself."
            ) from error
        # Unlike a scattered value, one in the graph outlives the worker that first held it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.hold(pickle.loads, pickled)

    def fetch(self, held: Any) -> Any:
        return held.result()

    def call[Value](self, work: Callable[..., Value], *held: Any) -> Value:
        return shown([self.hold(with_notes, work, *held).result()])[0]  # type: ignore[no-any-return]

    def map[Value](
        self, label: str, work: Callable[..., Value], items: Sequence[Sized], *held: Any
    ) -> list[Value]:
        # These passes are light, so a task for each item would keep the scheduler as busy as a worker.
        tasks = _TASKS_A_THREAD * self.width
        size = min(max(len(items) // tasks, 1), _MOST_ITEMS)
        bundles = [_Bundle(items[start : start + size]) for start in range(0, len(items), size)]
        futures = self._submit(label, _each, [(work, _Sealed(it), *held) for it in bundles])
        self._wait(label, list(futures), bundles)
        return shown([result for some in self._client.gather(futures) for result in some])

    def hold_each(
        self, label: str, work: Callable[..., Any], items: Sequence[Sized], *held: Any
    ) -> list[Any]:
        futures = self._submit(label, work, [(_Sealed(item), *held) for item in items])
        self._wait(label, list(futures), items)
        return futures

    def add_up(
        self,
        label: str,
        work: Callable[..., Any],
        items: Sequence[Sized],
        new_sum: Callable[[], Sum],
        *held: Any,
    ) -> Any:
        level = leaves = self._submit(label, work, [(_Sealed(item), *held) for item in items])
        height = 0
        while len(level) > 1:
            height += 1  # Merging comes first, since it frees memory.
            groups = (level[start : start + FAN_IN] for start in range(0, len(level), FAN_IN))
            level = self._submit("merge", _merge, [(new_sum, *group) for group in groups], height)
        root = level[0]
        self._wait(label, leaves, items, [root] if height else [])
        return root

    def check_folder(self, folder: str, remedy: str) -> None:
        name = secrets.token_hex(8)
        Folder(folder).mark(name)
        try:
            seen = self._client.run(_sees, folder, name, on_error="return")
        finally:
            Folder(folder).remove(name)
        for worker, answer in seen.items():
            if answer is False or isinstance(answer, Exception):
                raise ClusterError(
                    f"The worker {worker} cannot see {folder}. This needs a folder that all machines "
                    f"share. {remedy}"
                )

    def _submit(
        self, label: str, work: Callable[..., Any], calls: list[tuple[Any, ...]], priority: int = 0
    ) -> list[Any]:
        """Keys that differ only in their number let Dask hand each call to the first idle worker."""
        name = f"lexloom_{label.lower().replace(' ', '_')}-{secrets.token_hex(16)}"
        # Dask would shuffle calls that come within a moment, and no merge could start until the end.
        submit = partial(self._client.submit, _on_worker, work, priority=priority, fifo_timeout=0)
        return [submit(*call, key=(name, number)) for number, call in enumerate(calls)]

    def _wait(
        self, label: str, futures: list[Any], items: Sequence[Sized], above: Sequence[Any] = ()
    ) -> None:
        """Show progress, and raise the first error. Empties `futures`, so that Dask may free them."""
        from distributed import as_completed

        sizes = {future.key: item.size for future, item in zip(futures, items, strict=True)}
        pending = as_completed([*futures, *above], loop=self._client.loop)
        futures.clear()
        try:
            with task(label, sum(sizes.values())) as advance:
                for future in pending:
                    if future.status in ("error", "cancelled"):
                        future.result()
                    advance(sizes.get(future.key, 0))
        except BaseException:
            if self._client.status == "running":
                self._client.cancel([*pending.futures, *above])
            raise


class _Sealed:
    """Keeps Dask from searching a part, with its thousands of files, for futures."""

    def __init__(self, value: object) -> None:
        self.value = value


class _Bundle:
    """Several items for one task."""

    def __init__(self, items: Sequence[Sized]) -> None:
        self.items, self.size = items, sum(item.size for item in items)


def _each(work: Callable[..., Any], bundle: _Bundle, *held: Any) -> list[Any]:
    return [with_notes(work, item, *held) for item in bundle.items]


def _on_worker[Value](work: Callable[..., Value], *arguments: Any) -> Value:
    _reuse_freed_memory()
    with with_threads(1):  # The worker's own threads fill its cores.
        return work(*(it.value if isinstance(it, _Sealed) else it for it in arguments))


@cache
def _reuse_freed_memory() -> None:
    """Dask's default has glibc hand every freed buffer back at once, which costs a third of the time."""
    if sys.platform == "linux" and os.environ.get("MALLOC_TRIM_THRESHOLD_") == "65536":
        trim_threshold, mmap_threshold = -1, -3
        mallopt = getattr(ctypes.CDLL(None), "mallopt", lambda *setting: 0)
        mallopt(mmap_threshold, 32 << 20)
        mallopt(trim_threshold, 128 << 20)


def _merge(new_sum: Callable[[], Sum], *values: Any) -> Any:
    total = new_sum()
    for value in values:
        total.add(value)
    return total.result()


def _sees(folder: str, name: str) -> bool:
    return name in Folder(folder).names()
