"""From files on disk to a corpus."""

import io
import json
import random
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import lexloom as lx
from benchmarks.harness import DATA, at_least, column, race
from lexloom.reading.decoding import detect

WITHIN_HALF_AGAIN = 1 / 1.5
CODE_PAGES = {
    "cp1252": "en fr de es pt it nl sv da fi",
    "cp1250": "pl cs hu sk hr",
    "iso8859-2": "pl cs hu",
    "cp1251": "ru uk bg",
    "iso8859-5": "ru bg",
    "koi8-r": "ru",
    "cp1253": "el",
    "cp1254": "tr",
    "cp1255": "he",
    "cp1256": "ar",
    "cp1257": "lt lv et",
    "cp932": "ja",
    "euc-jp": "ja",
    "gb18030": "zh",
    "cp949": "ko",
    "cp874": "th",
}


def plain_loop(folder):
    return [path.read_text(encoding="utf-8") for path in folder.iterdir()]


def large_csv(folder):
    texts, path = column("IMDB train") * 3, folder / "reviews.csv"
    pd.DataFrame({"id": range(len(texts)), "text": texts}).to_csv(path, index=False)
    assert lx.read(path, text="text").to_list() == pd.read_csv(path)["text"].tolist()
    name, peer = f"Read a {path.stat().st_size / 1e6:.0f} MB CSV", partial(pd.read_csv, path)
    race(name, partial(lx.read, path, text="text"), "pandas", peer, 1 / 3, WITHIN_HALF_AGAIN)


def nested_json(folder):
    texts, path, draw = column("IMDB train"), folder / "posts.jsonl", random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for n in range(240_000):
            stats = {"likes": draw.randrange(999), "score": draw.random()}
            place = None if n % 3 else {"city": "Leeds"}
            record = {
                "id": n,
                "created": "2024-01-02T03:04:05Z",
                "post": {"body": texts[n % len(texts)][:160], "lang": "en", "stats": stats},
                "user": {"id": draw.randrange(10**9), "name": f"u{n % 977}", "place": place},
                "edited": False if n % 5 else 1.5e9,
                "tags": ["film", "review"][: n % 3],
            }
            print(json.dumps(record), file=file)

    def peer():
        with path.open(encoding="utf-8") as file:
            return pd.json_normalize(list(map(json.loads, file)))

    ours = partial(lx.read, path, text="body")
    assert ours().to_list() == peer()["post.body"].tolist()
    name = f"Read {path.stat().st_size / 1e6:.0f} MB of nested JSON Lines"
    race(name, ours, "json.loads + json_normalize", peer, 3, 8)


def small_files(folder):
    texts = column("IMDB")
    for number, text in enumerate(texts):
        (folder / f"{number}.txt").write_text(text, encoding="utf-8")
    assert sorted(lx.read(folder).to_list()) == sorted(plain_loop(folder))
    ours, peer = partial(lx.read, folder), partial(plain_loop, folder)
    race(f"Read {len(texts):,} small files", ours, "read_text loop", peer, WITHIN_HALF_AGAIN)


def encodings():
    """Count the files whose encoding is told well enough to give their text back."""
    table, draw = pd.read_parquet(DATA / "langid" / "train.parquet"), random.Random(0)
    table = table[~table["text"].map(str.isascii)]
    sentences = {code: rows["text"].tolist()[:2000] for code, rows in table.groupby("lang")}
    for size in (1, 5, 100):
        right, sound = [], []
        for page, languages in CODE_PAGES.items():
            for pool in map(sentences.get, languages.split()):
                fitting = [it for it in pool if it.encode(page, "ignore").decode(page) == it]
                for _ in range(10):
                    text = "\n".join(draw.choices(fitting, k=size))
                    found = detect(io.BytesIO(text.encode(page))) or "ascii"
                    right.append(text.encode(page).decode(found, "replace") == text)
                    lines = text.encode().split(b"\n")
                    lines.insert(draw.randrange(size + 1), b"cr\xe8me br\xfbl\xe9e")
                    sound.append(detect(io.BytesIO(b"\n".join(lines))) == "utf-8")
        at_least(f"Code pages told from {size} lines", 100 * sum(right) / len(right), "%")
        at_least(f"UTF-8 told from {size} lines and a bad one", 100 * sum(sound) / len(sound), "%")


def run():
    for work in (large_csv, nested_json, small_files):
        with TemporaryDirectory() as folder:
            work(Path(folder))
    encodings()
