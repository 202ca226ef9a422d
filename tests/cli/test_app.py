import os
import signal
import subprocess
import sys
import time

import pytest

import lexloom as lx
from lexloom.cli.app import COMMANDS

# `predict` takes its steps from the model.
NAMES = [name for name in COMMANDS if name not in ("predict", "shares", "prepare", "compile")]
WITHOUT_TERMS = {"languages", "entities", "relations", "sentiment", "aspects", "keyphrases"}
TERM_FLAGS = {"--ngrams", "--stopwords", "--pattern"}
OUTPUTS = {"analyze": "out.html", "index": "out.lexloom", "train": "out.lexloom"}


def test_version(run):
    assert run("--version") == (0, f"lexloom {lx.__version__}\n", "")


@pytest.mark.parametrize("name", NAMES)
def test_every_command_has_the_shared_flags(run, name):
    page = run(name, "--help").out
    for flag in ("--text", "--label", "--language", "--name-pattern", "--clean"):
        assert flag in page
    assert all((flag in page) == (name not in WITHOUT_TERMS) for flag in TERM_FLAGS)


def test_help_imports_nothing_heavy(start):
    _, imports = start("vectorize", "--help", env={"PYTHONPROFILEIMPORTTIME": "1"}).communicate()
    loaded = {line.split("|")[-1].strip() for line in imports.decode().splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "pandas", "pyarrow", "numba", "jinja2", "rich"}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (["missing.txt"], 1, "There is no file or folder missing.txt"),
        (["pets.csv", "--text", "reveiw"], 1, 'Did you mean "review"?'),
        (["pets.csv", "--text", "review", "--label", "knid"], 1, 'Did you mean "kind"?'),
        (["note.txt", "--name-pattern", "x"], 1, "--name-pattern needs named groups"),
        (["note.txt", "--pattern", "("], 1, "pattern"),
        (["note.txt", "--encoding", "nonesuch"], 1, "nonesuch"),
        (["note.txt", "--ngrams", "2-1"], 2, "--ngrams"),
        (["note.txt", "--stopwords", "stop.txt"], 1, "There is no file stop.txt"),
        (["note.txt", "--stopwords", "sklaern"], 2, "no file or stop list"),
        (["--text", "review"], 2, "Give a file or folder"),
    ],
)
def test_bad_input_is_one_message_and_no_output(run, folder, name, arguments, status, words):
    needs_label = name in ("train", "keyness")
    if needs_label and arguments[0] == "note.txt" and "--name-pattern" not in arguments:
        arguments = ["pets.csv", "--text", "review", "--label", "kind", *arguments[1:]]
    if name in WITHOUT_TERMS and TERM_FLAGS.intersection(arguments):
        status, words = 2, "No such option"
    if name == "lookup":
        arguments = [*arguments, "--category", "fox"]
    if name == "duplicates":
        arguments = [*arguments, "--cosine", "0.9"]
    if name in ("search", "kwic"):
        arguments, words = [*arguments, "fox"], words.replace("Give a file or folder", "Give ")
    outcome = run(name, *arguments, "-o", OUTPUTS.get(name, "out.csv"))
    assert (outcome.status, outcome.out) == (status, "")
    assert words in outcome.err
    assert outcome.err.count("Error:") == 1
    assert sorted(path.name for path in folder.iterdir()) == ["note.txt", "pets.csv"]


def test_running_out_of_memory_is_a_message(run, monkeypatch):
    def read(*arguments, **options):
        raise MemoryError

    monkeypatch.setattr("lexloom.objects.sources.corpus_of", read)
    outcome = run("freq", "note.txt")
    assert outcome.status == 1
    assert "not enough memory" in outcome.err


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and named pipes")
def test_ctrl_c_ends_quietly_and_keeps_the_earlier_output(start, folder):
    (folder / "out.csv").write_text("earlier")
    os.mkfifo("slow.txt")
    process = start("freq", "slow.txt", "-o", "out.csv", stdin=subprocess.DEVNULL)
    with (folder / "slow.txt").open("w"):  # Returns once the command has begun to read.
        time.sleep(1)  # Python misses a signal that comes just before it starts to wait.
        process.send_signal(signal.SIGINT)
        assert process.communicate(timeout=120) == (b"", b"")
    assert process.returncode == 130
    assert (folder / "out.csv").read_text() == "earlier"


@pytest.mark.skipif(sys.platform == "win32", reason="There, terminate() cannot be caught.")
def test_being_stopped_leaves_no_temporary_file(start, folder):
    (temporary := folder / "temporary").mkdir()
    (folder / "many.txt").write_text("red fox\n" * 100_000)
    arguments = ("vectorize", "many.txt", "--unit", "line", "--batch-bytes", "1000000")
    with start(*arguments, env={"TMPDIR": str(temporary)}) as process:
        process.stdout.read(1)  # The rest does not fit in the pipe, so it is still writing.
        assert list(temporary.iterdir())
        process.terminate()
        process.communicate()
    assert process.returncode == 143
    assert not list(temporary.iterdir())


@pytest.mark.parametrize("command", ["freq", "vectorize", "similar"])
def test_k_is_short_for_top_everywhere(run, command):
    assert run(command, "pets.csv", "-k", 1).rows == run(command, "pets.csv", "--top", 1).rows
