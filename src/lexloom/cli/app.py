"""The list of commands, and how each of them ends."""

import atexit
import gc
import os
import signal
import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import NoReturn

import click

from lexloom import __version__
from lexloom.cli import messages
from lexloom.cli.parameters import command_of
from lexloom.core.messages.errors import LexloomError

COMMANDS = {
    "analyze": "analyze",
    "prepare": "prepare",
    "tokenize": "tokenize",
    "freq": "freq",
    "keyness": "keyness",
    "collocations": "collocations",
    "lookup": "lookup",
    "entities": "annotate",
    "relations": "annotate",
    "languages": "languages",
    **dict.fromkeys(("sentiment", "aspects", "keyphrases"), "opinions"),
    "vectorize": "vectorize",
    "similar": "similar",
    "duplicates": "similar",
    "index": "search",
    "search": "search",
    "kwic": "kwic",
    "topics": "topics",
    "embed": "vectors",
    "word2vec": "vectors",
    **dict.fromkeys(("train", "predict", "shares"), "classify"),
    "compile": "compile",
}
"""Each command's module in `commands`."""


def app_of(names: Iterable[str] = COMMANDS) -> click.Group:
    """Build the program with some commands. All of them would slow the start of each."""

    @click.group(
        cls=_Commands,
        commands=[
            command_of(getattr(import_module(f"lexloom.cli.commands.{COMMANDS[name]}"), name))
            for name in names
        ],
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    @click.version_option(__version__, message="lexloom %(version)s", help="Show the version.")
    @click.pass_context
    def app(context: click.Context) -> None:
        """Turn raw text into data: tokens, counts, term matrices and reports.

        Start with `lexloom analyze`, which reports on a bundled sample, then give it a path.
        """
        for parameter in app.commands[str(context.invoked_subcommand)].params:
            context.ensure_object(set).update(parameter.opts, parameter.secondary_opts)

    return app


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)  # In our order, not the alphabet's.

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
        except KeyboardInterrupt:  # Click would print "Aborted!", with the status of a failure.
            sys.exit(130)


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit with its status."""
    if arguments is None:  # The process is ours alone.
        # Searching pandas' and Numba's objects for cycles would take a quarter of a short run.
        gc.set_threshold(1_000_000)
        atexit.register(gc.freeze)
        # Python's default is to die at once, which would leave temporary files behind.
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    for name, mode in (("stdin", "r"), ("stdout", "w")):
        if getattr(sys, name) is None:  # Closed, or a Windows program without a console.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    messages.tolerate_any_encoding()
    flags: set[str] = set()  # Those of the running command, which `_root` fills in.
    with _clean_ending(flags), messages.notes_shown(flags):
        # `lx.read` expands wildcards itself; Click would also expand a --pattern on Windows.
        first = (sys.argv[1:] if arguments is None else arguments)[:1]
        app = app_of([name for name in first if name in COMMANDS] or COMMANDS)
        app(arguments, prog_name="lexloom", obj=flags, windows_expand_args=False)


@contextmanager
def _clean_ending(flags: Collection[str]) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        sys.exit(130)
    except LexloomError as error:
        _fail(messages.worded(error, flags))
    except MemoryError:
        _fail("There is not enough memory for this. Close other programs, or give fewer documents.")
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))


def _fail(message: str) -> NoReturn:
    messages.say(f"Error: {message}")
    sys.exit(1)
