import ast
import logging
import re
from pathlib import Path

import pytest

import lexloom as lx
from lexloom.cli.app import app_of
from lexloom.cli.messages import notes_shown, say, worded
from lexloom.core.messages.errors import InputError, warn
from lexloom.core.messages.spelling import option

SPELLERS = {"Message", "instead", "joined", "keyword", "option"}
NOT_SHOWN = ("cli/", "plot/", "report/", "sklearn/", "objects/hints.py")
"""These speak of flags themselves, write Python, or serve Python alone."""
PYTHON_ONLY = (
    "Use min_docs or",
    "Use max_docs or",
    "Use max_terms.",
    "judges the words of the texts",
    "where you make or read the corpus",
    "Use nearest(k=10)",
    "matrix's nearest(k=10)",
    "as in threshold=0.9",
    "lx.Corpus(corpus, language=...)",
    "Give a target, or top=.",
    "Group them with by=.",
    "For groups, use by=.",
    "period= needs it too",
    "(?:abbreviations=)?",
    "group({}, period={})",
    "test={} leaves",
    "sample({}, seed={})",
    "time= alone decides",
    "such as pattern= or min_length=",
    "(tag=) with no tag()",
    'Only model="knn"',
)
"""A part of each other message that names an option, and that no command can bring about."""
EMPTIED = "There are no terms to count: "
CHANGE = " left none. Change or leave out that step."


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("freq pets.csv", "To choose another, name it with --text."),
        ("freq pets.csv --sheet a", '--sheet "a" is for Excel files'),
        ("freq pets.csv --unit line", '--unit "line" cuts up text files'),
        ("freq pets.csv --name-pattern a", r'to make columns, as in "(?P<year>\d+)-'),
        ("freq pets.csv --name-pattern (?P<a>z)", "--name-pattern matches no file."),
        ("freq pets.csv --encoding utf-32", "line 1. If only that line is damaged, give --errors"),
        ("freq pets.csv --encoding utf-32", 'as in --encoding "cp1252".'),
        ("vectorize pets.csv --min-docs 4 --max-terms 3", "--min-docs 4, --max-terms 3 leaves no"),
        ("vectorize pets.csv --min-docs 4 --batch-bytes 99", ": --min-docs 4 leaves no terms"),
        ("vectorize pets.csv --min-share 2", "--min-share must be a number, from 0 to 1, not 2.0."),
        ("vectorize pets.csv --min-share 2", "For a number of documents, use --min-docs."),
        ("vectorize pets.csv --norm a", "--norm cannot be 'a'. Choose 'none', 'l1', 'l2'."),
        ("freq pets.csv --stemmer a", "--stemmer cannot be 'a'."),
        ("freq pets.csv --style a", "--style cannot be 'a'."),
        ("freq pets.csv --style tweet --pattern a", "Give --style or --pattern, not both."),
        ("freq pets.csv --language de --keep-tag noun", "--stem and --lemmatize work in other"),
        ("tokenize pets.csv --tag --ngrams 2", "--tag works on single words. Leave out --ngrams"),
        ("topics pets.csv -k 900", "Lower -k, or cut long texts up with --chunks."),
        ("vectorize pets.csv --tf a", "--tf cannot be 'a'."),
        ("vectorize note.txt --vocabulary pets.csv --max-docs 1", "so leave out --max-docs."),
        ("vectorize note.txt --ngrams 9", f"{EMPTIED}--ngrams 9{CHANGE}"),
        ("vectorize note.txt --ngrams 9-10", f"{EMPTIED}--ngrams 9-10{CHANGE}"),
        ("vectorize note.txt --min-length 9", f"{EMPTIED}--min-length 9{CHANGE}"),
        ("vectorize note.txt --keep-tag VBG,RB", f"{EMPTIED}--keep-tag VBG,RB{CHANGE}"),
        ("vectorize note.txt --pattern text=1", f"{EMPTIED}--pattern 'text=1'{CHANGE}"),
        ("vectorize note.txt --drop the,red,fox,and,hen", f"--stopwords or --drop{CHANGE}"),
        ("word2vec note.txt -o v.txt --min-count 9", "too small for --min-count 9: of its"),
        ("search note.txt fox --by meaning", "Build it with --semantic."),
        ("search note.txt fox --by words --meaning 1", "--meaning weighs two scores"),
        ("train pets.csv --label kind --time kind", "--time needs numbers"),
    ],
)
def test_options_are_flags(run, arguments, message):
    assert message in run(*arguments.split()).err


@pytest.mark.parametrize("name", ["text=", "min_docs", "a (tf=2) {} b", "{0} {text}"])
def test_users_words_stay(run, folder, name):
    (folder / f"{name} .csv").write_text(f"{name},b\nthe red fox,the red hen\n")
    assert run("freq", f"{name} .csv").err.endswith(
        f'Cannot tell which column of {name} .csv holds the texts: "{name}", "b". '
        f'Name one, as in --text "{name}".\n'
    )
    assert f"Its columns: {name}, b." in run("freq", f"{name} .csv", "--text", "z").err


def test_braces_in_a_note_are_the_users(run, folder):
    (folder / "a.json").write_text('{"{}": [{"text": "red fox"}], "page": 1}')
    assert 'under "{}" in a.json, not "page".' in run("freq", "a.json").err


def test_a_flag_that_the_command_lacks_is_not_named(run, monkeypatch):
    def refuse(*arguments, **options):
        raise InputError("Lower " + option("min_docs", 2) + ".")

    monkeypatch.setattr(lx.Corpus, "tokenize", refuse)
    assert run("vectorize", "note.txt").err == "Error: Lower --min-docs 2.\n"
    assert run("freq", "note.txt").err == "Error: Lower min_docs=2.\n"


def test_other_warnings_are_shown_as_they_are():
    assert worded(UserWarning("Pass text=."), {"--text"}) == "Pass text=."
    assert worded(UserWarning(), {"--text"}) == ""


def _literals(node):
    """Yield the strings that are not docstrings and not handed to a speller."""
    match node:
        case ast.Expr(ast.Constant()):
            pass
        case ast.Call(ast.Name(name)) if name in SPELLERS:
            pass
        case ast.Constant(str(text)):
            yield text
        case ast.JoinedStr(parts):
            inside = {it.func.id for it in ast.walk(node) if _is_plain_call(it)}
            assert not inside & SPELLERS, f"An f-string loses the flag: {ast.unparse(node)}"
            yield "".join(it.value if isinstance(it, ast.Constant) else "{}" for it in parts)
        case _:
            for child in ast.iter_child_nodes(node):
                yield from _literals(child)


def _is_plain_call(node):
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name)


def test_no_message_spells_an_option_by_hand():
    """Use `option` or `keyword`. If no command can bring the message about, list it above."""
    commands = app_of().commands.values()
    flags = {flag for command in commands for it in command.params for flag in it.opts}
    names = {flag.lstrip("-").replace("-", "_") for flag in flags if flag[0] == "-"}
    # Only an equals sign tells a name of one word from English.
    by_hand = re.compile(
        "|".join(rf"\b{name}\b(?!\()" if "_" in name else rf"(?<!\\)\b{name}=" for name in names)
    )
    root = Path(lx.__file__).parent
    found = [
        text
        for path in root.rglob("*.py")
        if not path.relative_to(root).as_posix().startswith(NOT_SHOWN)
        for text in _literals(ast.parse(path.read_text(encoding="utf-8")))
        if " " in text and by_hand.search(text)
    ]
    assert [text for text in found if not any(part in text for part in PYTHON_ONLY)] == []


def test_warnings_and_log_notices_are_each_one_plain_line(capsys):
    with notes_shown(()):
        warn("Passed over README.")
        warn("Passed over README.")
        logging.getLogger("lexloom").warning("Compiling once.")
    assert capsys.readouterr() == ("", "Note: Passed over README.\nNote: Compiling once.\n")


def test_escape_codes_are_shown(capsys):
    say("a\x1b[2J\x9b\rb")
    assert capsys.readouterr().err == "a\\x1b[2J\\x9b\\rb\n"


def test_a_legacy_code_page_does_not_crash_messages_or_change_data(start, folder):
    (folder / "茶.txt").write_text("किताब किताब", encoding="utf-8")
    legacy = {"PYTHONIOENCODING": "cp1252"}
    summary = start("analyze", "茶.txt", env=legacy)
    assert b"\\u8336.txt: 1 document" in summary.communicate()[0]
    assert summary.returncode == 0
    assert "किताब" in start("freq", "茶.txt", env=legacy).communicate()[0].decode()


def test_flags_outlast_an_interrupted_job(run, folder, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    arguments = ("vectorize", "pets.csv", "--batch-bytes", 999, "-o", "out.lexloom")
    arguments += ("--language", "en")  # Or the pass that is stopped is the one that detects it.
    with monkeypatch.context() as patch:
        patch.setattr("lexloom.scale.jobs._show", stop)
        assert run(*arguments).status == 130
    notes = run(*arguments).err
    assert "Resuming" in notes
    assert "name it with --text." in notes


def test_flags_come_back_from_a_cluster(run, folder):
    distributed = pytest.importorskip("distributed")
    (folder / "bad.txt").write_bytes(b"red\nfox \xff")
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=1, **options) as cluster:
        there = ("--scheduler", cluster.scheduler_address)
        errors = run("vectorize", "pets.csv", "--min-docs", 9, *there).err
        assert "name it with --text." in errors
        assert "Error: --min-docs 9 leaves no terms" in errors
        errors = run("freq", "bad.txt", "--encoding", "utf-8", *there).err
        assert "see line 2. " in errors
        assert 'as in --encoding "cp1252".' in errors
