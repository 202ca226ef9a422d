import json
import pickle
import shutil
import sys
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
import pytest

import lexloom as lx

COMMIT = "c0ffee" + "0" * 34


def edit(path, **changes):
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture
def fetched(tiny_bert, tmp_path, monkeypatch):
    """Serve the tiny model as owner/tiny, and list what was asked for, with its revision."""
    asked, folder = [], tmp_path / "cache" / "models--owner--tiny" / "snapshots" / COMMIT

    def download(name, revision, allow_patterns, local_files_only=False):
        if local_files_only or name != "owner/tiny":
            raise FileNotFoundError("offline")
        for file in (it for it in allow_patterns if (tiny_bert / it).exists()):
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(tiny_bert / file, folder / file)
            asked.append((file, revision))
        return str(folder)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    monkeypatch.setattr("lexloom.models.published._in_use", WeakValueDictionary())
    monkeypatch.chdir(tmp_path)
    return asked


def test_weights_come_from_the_commit_of_the_settings_and_no_code_does(fetched, tiny_bert):
    (tiny_bert / "modeling.py").write_text("raise SystemExit")
    lx.Encoder.load("owner/tiny", revision="v2")
    assert dict(fetched)["config.json"] == "v2"
    assert dict(fetched)["model.safetensors"] == COMMIT
    assert "modeling.py" not in dict(fetched)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("config.json", {"model_type": "t5"}, "unknown architecture"),
        ("config.json", {"auto_map": {"AutoModel": "own.Model"}}, "unknown architecture"),
        ("config.json", {"hidden_size": "wide"}, "not as expected"),
        ("config.json", {"model_type": "model2vec"}, "lx.Vectors.load"),
        ("1_Pooling/config.json", {"pooling_mode": "weightedmean"}, "pools by weightedmean"),
        ("modules.json", [{"type": it} for it in ("Transformer", "Pooling", "Dense")], "a Dense"),
        ("modules.json", [], "no sentence-transformers model"),
    ],
)
def test_an_unsupported_model_is_refused_before_its_weights(
    fetched, tiny_bert, file, content, message
):
    if isinstance(content, dict):
        edit(tiny_bert / file, **content)
    else:
        (tiny_bert / file).write_text(json.dumps(content))
    with pytest.raises(lx.LexloomError, match=message):
        lx.Encoder.load("owner/tiny")
    assert "model.safetensors" not in dict(fetched)


def test_with_no_network_the_message_says_what_to_copy_where(fetched, tmp_path):
    with pytest.raises(OSError, match="copy the folder models--owner--other ") as caught:
        lx.Encoder.load("owner/other")
    assert str(tmp_path / "cache") in str(caught.value)


def test_a_cached_model_needs_no_network(published, monkeypatch):
    expected = published().embed("rain").matrix
    monkeypatch.setattr("socket.socket.connect", lambda *_: pytest.fail("It went to the network."))
    assert np.array_equal(lx.Encoder.load().embed("rain").matrix, expected)


def test_a_published_model_is_named_in_a_file_and_a_folders_is_stored(
    fetched, tiny_bert, monkeypatch
):
    rows = lx.Encoder.load("owner/tiny").embed(["hot bread", "cold rain"])
    own = lx.Encoder.load(tiny_bert).embed(["hot bread", "cold rain"])
    assert rows.similarity(own).equals(rows.similarity())
    rows.save("named.lexloom")
    rows.save("bundled.lexloom", bundle=True)
    own.save("own.lexloom")
    expected, pickled = rows.nearest("rain"), pickle.dumps(rows)
    monkeypatch.setattr("lexloom.models.published._in_use", WeakValueDictionary())
    assert lx.load("named.lexloom").nearest("rain").equals(expected)
    shutil.rmtree("cache")
    shutil.rmtree(tiny_bert)
    monkeypatch.setattr("lexloom.models.published._in_use", WeakValueDictionary())
    for copy in (lx.load("bundled.lexloom"), lx.load("own.lexloom"), pickle.loads(pickled)):
        assert copy.nearest("rain").equals(expected)
    with pytest.raises(OSError, match="hf download owner/tiny"):
        lx.load("named.lexloom").nearest("rain")


@pytest.mark.parametrize("mode", ["cls", "max", "lasttoken"])
def test_its_own_pooling_and_prompts_are_followed(tiny_bert, mode):
    mean = lx.Encoder.load(tiny_bert).embed("rain wind").matrix
    edit(tiny_bert / "1_Pooling/config.json", pooling_mode=mode)
    plain = (
        lx.Encoder.load(tiny_bert).embed(["rain wind", "hot rain wind", "cold rain wind"]).matrix
    )
    prompts = {"prompts": {"query": "cold ", "document": "hot "}}
    (tiny_bert / "config_sentence_transformers.json").write_text(json.dumps(prompts))
    rows = lx.Encoder.load(tiny_bert).embed("rain wind")
    assert not np.allclose(plain[0], mean)
    assert np.array_equal([rows.matrix[0], rows._asked("rain wind").matrix[0]], plain[1:])


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_file_that_is_cut_short_is_told(tiny_bert, file):
    (tiny_bert / file).write_bytes((tiny_bert / file).read_bytes()[:40])
    with pytest.raises(lx.LexloomError, match=r"Get a new copy|damaged"):
        lx.Encoder.load(tiny_bert).embed("rain")


def test_weights_that_do_not_fit_the_settings_are_told(tiny_bert):
    edit(tiny_bert / "config.json", num_hidden_layers=2)
    with pytest.raises(lx.LexloomError, match="do not fit together"):
        lx.Encoder.load(tiny_bert).embed("rain")


def test_a_missing_folder_and_a_missing_extra(tiny_bert, monkeypatch):
    with pytest.raises(FileNotFoundError, match="no folder"):
        lx.Encoder.load(Path("models/mine"))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(ImportError, match=r"\[neural\]"):
        lx.Encoder.load(tiny_bert)


def test_an_english_model_refuses_german(published):
    with pytest.raises(ValueError, match=r"mislead on German.*multilingual"):
        published().embed(lx.Corpus("Es regnet.", language="de"))
