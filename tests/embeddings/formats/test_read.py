import pickle
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from lexloom.core.messages.errors import FileError, InputError, LexloomError, MissingFileError
from lexloom.embeddings.formats.read import read_pretrained, read_vectors


@pytest.fixture
def asked(tmp_path, monkeypatch):
    """The names that would have gone to Hugging Face."""
    names = []

    def download(name, local_files_only=False, **options):
        names.extend([] if local_files_only else [name])
        raise OSError("offline")

    monkeypatch.setattr(pytest.importorskip("huggingface_hub"), "snapshot_download", download)
    monkeypatch.chdir(tmp_path)
    return names


@pytest.mark.parametrize(
    "source", ["modles/mine", "glove.txt", "./minishlab/a", Path("minishlab/a"), "a" * 5000]
)
def test_a_mistyped_path_stays_on_this_computer(asked, source):
    with pytest.raises(MissingFileError):
        read_vectors(source)
    assert asked == []


def test_a_local_folder_wins_over_a_publisher(asked):
    Path("minishlab/potion").mkdir(parents=True)
    with pytest.raises(MissingFileError, match='Did you mean "potion"'):
        read_vectors("minishlab/potoin")
    with pytest.raises(InputError, match="neither a spaCy model"):
        read_vectors("minishlab/potion")
    assert asked == []


@pytest.mark.parametrize("source", ["minishlab/potion-base-2M", "hf://owner/model"])
def test_a_name_goes_to_the_hub(asked, source):
    with pytest.raises(FileError, match=r"Hugging Face \(offline\)"):
        read_vectors(source)
    assert asked == [source.removeprefix("hf://")]


@pytest.mark.skipif(not find_spec("wordllama"), reason="needs the semantic extra")
def test_pretrained_vectors_come_without_importing_their_package():
    program = (
        "import sys; from lexloom.embeddings.formats.read import read_pretrained\n"
        "loaded = read_pretrained()\n"
        "print(loaded.matrix.shape, loaded.words[1], {'wordllama', 'huggingface_hub'} & {*sys.modules})"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", program]).strip()
        == b"(32000, 256) <s> set()"
    )


def test_without_the_extra_the_error_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "wordllama", None)
    with pytest.raises(
        ImportError, match=r'pip install "\.\[semantic\]".*pip install wordllama'
    ) as caught:
        read_pretrained()
    assert isinstance(caught.value, LexloomError)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
