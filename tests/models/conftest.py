"""A tiny model in a cache like the Hugging Face Hub's, and a computer that lacks it."""

import shutil
from weakref import WeakValueDictionary

import numpy as np
import pytest

import lexloom as lx
from lexloom.models import published

WORDS = ["[UNK]", "bread", "buns", "hot", "rain", "wind", "cold", "##s"]


class Hub:
    name, commit = "owner/tiny", "c0ffee" + "0" * 34

    def __init__(self, cache, monkeypatch):
        self.snapshots = cache / "models--owner--tiny" / "snapshots"
        self.folder, self.downloads, self._monkeypatch = (
            self.snapshots / self.commit,
            0,
            monkeypatch,
        )

    def download(self, name, local_files_only=False, **options):
        if local_files_only:
            raise FileNotFoundError(name)
        self.downloads += 1
        self.write(self.folder)
        return str(self.folder)

    def write(self, folder, seed=0):
        tokenizers = pytest.importorskip("tokenizers")
        folder.mkdir(parents=True, exist_ok=True)
        pieces = tokenizers.models.WordPiece(
            {it: n for n, it in enumerate(WORDS)}, unk_token="[UNK]"
        )
        tokenizers.Tokenizer(pieces).save(str(folder / "tokenizer.json"))
        table = np.random.default_rng(seed).normal(size=(len(WORDS), 16)).astype(np.float32)
        safetensors = pytest.importorskip("safetensors.numpy")
        safetensors.save_file({"embeddings": table}, folder / "model.safetensors")

    def vectors(self):
        return lx.Vectors.load(f"hf://{self.name}")

    def restart(self):
        """Forget the models in memory, as a new process would."""
        self._monkeypatch.setattr(published, "_in_use", WeakValueDictionary())

    def remove(self):
        shutil.rmtree(self.snapshots)
        self.restart()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    client = pytest.importorskip("huggingface_hub")
    made = Hub(tmp_path / "cache", monkeypatch)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(client, "snapshot_download", made.download)
    monkeypatch.chdir(tmp_path)
    made.restart()
    return made
