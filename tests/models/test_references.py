"""A reference in a file is untrusted."""

import hashlib
import json
from pathlib import Path
from zipfile import ZipFile

import pytest

import lexloom as lx
from lexloom.models import references
from lexloom.models.references import MissingModelError, hash_of

HASH = "0" * 64


def changed(hub, width=16, **fields):
    """Save vectors with other values in their reference."""
    hub.vectors().save("sound.lexloom")
    hub.restart()
    with ZipFile("sound.lexloom") as old, ZipFile("changed.lexloom", "w") as new:
        manifest = json.loads(old.read("manifest.json"))
        manifest["object"]["table"]["reference"].update(fields)
        manifest["object"]["table"]["width"] = width
        new.writestr("manifest.json", json.dumps(manifest))
    return "changed.lexloom"


def files(*names):
    return {"hashes": {"type": "map", "items": dict.fromkeys(names, HASH)}}


@pytest.mark.parametrize(
    "fields",
    [
        *(
            files(f"{name}.safetensors", "tokenizer.json")
            for name in ["../a", "a/../../b", "/a", "C:/a", "a\\..\\b", "-a", "a b", "a\n", "a\0"]
        ),
        files(),
        files("tokenizer.json"),
        files("__init__.py", "tokenizer.json"),
        {"hashes": {"type": "map", "items": {"a.safetensors": "", "b.json": ""}}},
        *({"revision": it} for it in ["..", "a/b", "1; ls", "--help", "", "a" * 500, 1]),
        *({"source": it} for it in ["/models", "a b", "$(a)", "\x1b[2J", None]),
        {"width": 0},
    ],
    ids=str,
)
def test_a_malformed_reference_is_damage(hub, fields):
    with pytest.raises(lx.LexloomError, match="is damaged"):
        lx.load(changed(hub, **fields))


@pytest.mark.parametrize("source", ["numpy", "wordllama.weights", "hf://a/../b", "hf://a", "cache"])
def test_no_other_source_is_searched(hub, source, monkeypatch):
    path = changed(hub, source=source)
    monkeypatch.setattr(references, "hash_of", pytest.fail)
    with pytest.raises(MissingModelError, match="source is unknown"):
        lx.load(path)


def test_a_width_that_is_not_the_models(hub):
    with pytest.raises(lx.LexloomError, match=r"damaged.*17 dimensions.*has 16"):
        lx.load(changed(hub, width=17))


def test_a_model_that_could_not_be_named_is_stored_whole(hub):
    hub.folder = hub.snapshots / "my copy"
    hub.vectors().save("saved.lexloom")
    hub.remove()
    assert "bread" in lx.load("saved.lexloom")


def test_only_json_is_hashed_without_its_line_ends(hub):
    for name, hashed in [("a.json", b'{ "a b": 1}'), ("a.bin", b'{\r\n "a b": 1}\n')]:
        Path(name).write_bytes(b'{\r\n "a b": 1}\n')
        assert hash_of(Path(name)) == hashlib.sha256(hashed).hexdigest()
