import copy
import gc
import os
import subprocess
import sys
from pathlib import Path

import pytest
from scipy.sparse import vstack

import lexloom as lx
from lexloom.scale import fitting


@pytest.fixture
def scan(notes):
    return lx.scan(notes, "text", batch_bytes=3000)


@pytest.fixture
def batches(monkeypatch):
    """List the batches that are counted, and stop the job after `batches.most` of them."""

    class Batches(list):
        most = None

    def counting(steps, listed, corpus):
        if len(seen) == seen.most:
            raise KeyboardInterrupt
        seen.append(len(corpus))
        return original(steps, listed, corpus)

    seen, original = Batches(), fitting._own_counts
    monkeypatch.setattr(fitting, "_own_counts", counting)
    lx.set_threads(1)
    yield seen
    lx.set_threads(None)


def interrupt(result, batches):
    batches.most = 4
    with pytest.raises(KeyboardInterrupt):
        result.save("out")
    batches.most = None


def test_shard_by_shard_and_whole(scan, notes, same):
    whole = lx.read(notes, text="text").count(min_docs=2).tfidf()
    scan.count(min_docs=2).tfidf().save("out")
    Path("out").rename("moved")
    loaded = lx.load("moved")
    same(loaded, whole._to_save())  # No file holds the dropped terms.
    shards = list(loaded.shards())
    assert len(shards) > 5
    assert (vstack([shard.matrix for shard in shards]) != whole.matrix).nnz == 0
    assert shards[0].top_terms(2).equals(whole.top_terms(2).query(f"document < {len(shards[0])}"))
    assert (loaded.transform("the bread").matrix != whole.transform("the bread").matrix).nnz == 0
    assert sorted(path.name for path in Path().iterdir()) == ["moved", "notes.csv"]


def test_shards_hold_no_text(scan, table):
    scan.count().save("out")
    saved = b"".join(path.read_bytes() for path in Path("out").iterdir())
    assert table["text"][0][:30].encode() not in saved


def test_large_counts_keep_their_value():
    Path("a.txt").write_text("\n".join("ox " * times for times in (255, 256, 65_536)))
    counts = lx.scan("a.txt", unit="line", batch_bytes=500).count()
    assert counts.matrix.toarray().ravel().tolist() == [255, 256, 65_536]


def test_the_texts_are_read_once(scan, notes, batches, same):
    counts, whole = scan.count(), lx.read(notes, text="text").count()
    assert counts.shape == whole.shape
    temporary = Path(counts._home.found[0].path)
    counts.bm25().save("out")
    lx.load("out")
    counts.save("out").tfidf().save("out")
    del counts
    gc.collect()
    assert not temporary.exists()
    same(lx.load("out"), whole.tfidf())
    assert sum(batches) == len(whole)


@pytest.mark.parametrize("name", ["notes.csv", "notes.csv.gz", "notes.parquet"])
def test_an_interrupted_run_resumes(table, batches, same, name):
    table.to_parquet(name) if "parquet" in name else table.to_csv(name, index=False)
    counts = lx.scan(name, "text", batch_bytes=3000).count()
    interrupt(counts, batches)
    assert not Path("out").exists()
    with pytest.warns(lx.LexloomWarning, match="Resuming"):
        counts.save("out")
    assert sum(batches) == len(table)
    same(lx.load("out"), lx.read(name, text="text").count())
    assert not Path(".out.partial").exists()


def test_a_batch_that_was_cut_short_is_done_again(scan, notes, batches, same):
    interrupt(scan.count(), batches)
    draft = next(Path(".out.partial").rglob("1-0.draft"))
    draft.write_bytes(draft.read_bytes()[:-50])
    with pytest.warns(lx.LexloomWarning, match="Resuming"):
        same(scan.count().save("out"), lx.read(notes, text="text").count())


@pytest.mark.parametrize("change", ["input", "steps", "batches"])
def test_changes_are_noticed(scan, notes, batches, same, change):
    interrupt(scan.count(), batches)
    if change == "input":  # Of the same size, and with the same date.
        before = Path(notes).stat()
        Path(notes).write_bytes(Path(notes).read_bytes().replace(b"the ", b"zzz "))
        os.utime(notes, ns=(before.st_atime_ns, before.st_mtime_ns))
    scan = lx.scan(notes, "text", batch_bytes=2000 if change == "batches" else 3000)
    count = (lambda it: it.tokenize().count()) if change == "steps" else (lambda it: it.count())
    with pytest.warns(lx.LexloomWarning, match="have changed"):
        same(count(scan).save("out"), count(lx.read(notes, text="text")))


def test_steps_on_documents_resume(scan, notes, batches, same):
    def counts(corpus):
        return corpus.measure("statistics").filter("tokens > 0").sample(60).count()

    interrupt(counts(scan), batches)
    with pytest.warns(lx.LexloomWarning, match="Resuming"):
        counts(scan).save("out")
    assert sum(batches) == 60
    same(lx.load("out"), counts(lx.read(notes, text="text")))


@pytest.mark.parametrize(
    "verb",
    [
        lambda it, n: it.filter(f"stars != {n}"),
        lambda it, n: it.filter({"stars": [0, 3, 4, n]}),
        lambda it, n: it.with_meta(shop=n),
        lambda it, n: it.sample(60, seed=n),
    ],
)
def test_a_changed_value_is_noticed_though_it_is_never_saved(scan, batches, verb):
    interrupt(verb(scan, 1).count(), batches)
    with pytest.warns(lx.LexloomWarning, match="have changed"):
        assert verb(scan, 2).count().save("out").meta.equals(verb(scan, 2).meta)


def test_a_job_with_a_function_starts_anew(scan, batches, monkeypatch):
    factor = [1]
    measured = scan.measure(n=lambda batch: factor * len(batch))
    interrupt(measured.count(), batches)
    assert not Path(".out.partial").exists()
    with monkeypatch.context() as killed:
        killed.setattr("lexloom.scale.folders.Staging._fail", lambda *arguments: None)
        interrupt(measured.count(), batches)
    factor[0] = 2
    with pytest.warns(lx.LexloomWarning, match="your function may have changed"):
        assert set(measured.count().save("out").meta["n"]) == {2}


def test_a_file_that_changes_during_the_run(scan, notes, monkeypatch):
    def appending(*arguments):
        with Path(notes).open("a") as file:
            file.write("late,,,,,\n")
        return original(*arguments)

    original = fitting._own_counts
    monkeypatch.setattr(fitting, "_own_counts", appending)
    with pytest.raises(lx.LexloomError, match="changed while it was read"):
        scan.count().save("out")
    assert not Path("out").exists()


def test_a_killed_process_leaves_the_old_output_and_resumes(scan, notes, same):
    old = scan.count(max_terms=3).save("out").terms
    script = (
        "import os, lexloom as lx, lexloom.scale.fitting as fitting\n"
        "fitting._write_counts = lambda *arguments: os._exit(9)\n"
        "lx.scan('notes.csv', 'text', batch_bytes=3000).count().save('out')"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 9
    assert lx.load("out").terms == old
    with pytest.warns(lx.LexloomWarning, match="Resuming"):
        same(scan.count().save("out"), lx.read(notes, text="text").count())


def test_only_earlier_results_are_replaced(scan, folder):
    Path("mine").write_text("a,b")
    for path, message in [
        ("mine", "is a file"),
        (".", "holds other files"),
        ("no/out", "no folder"),
    ]:
        with pytest.raises(lx.LexloomError, match=message):
            scan.count().save(path)
    assert sorted(path.name for path in folder.iterdir()) == ["mine", "notes.csv"]
    lx.sample().count().save("out [1]")
    assert len(scan.count().save("out [1]")) == len(lx.load("out [1]"))


def test_damaged_folders(scan):
    scan.count().save("out")
    scan.count(max_terms=3).save("other")
    first = min(Path("out").glob("*.shard"))
    first.write_bytes(min(Path("other").glob("*.shard")).read_bytes())
    with pytest.raises(lx.LexloomError, match="does not belong"):
        lx.load("out").collect()
    first.unlink()
    with pytest.raises(lx.LexloomError, match="lacks its shard"):
        lx.load("out")
    with pytest.raises(lx.LexloomError, match="not one of saved shards"):
        lx.load(".")


def test_temporary_shards_last_while_they_are_in_use(scan):
    shards, twin = scan.count().tfidf().shards(), copy.deepcopy(scan.count())
    gc.collect()
    assert sum(map(len, shards)) == len(twin.collect()) == 72


def test_work_that_needs_all_rows_says_so(scan):
    with pytest.raises(lx.LexloomError, match=r"Use collect"):
        lx.train(scan.count(), "subject")


def test_a_changed_name_pattern_is_noticed(batches):
    Path("texts").mkdir()
    for name in ("a_b", "b_a", "a_a"):
        Path(f"texts/{name}.txt").write_text("red fox")

    def save(pattern):
        scan = lx.scan("texts", name_pattern=pattern, batch_bytes=1)
        return scan.filter({"key": "a"}).count().save("out.lexloom")

    batches.most = 1
    with pytest.raises(KeyboardInterrupt):
        save(r"(?P<key>.)_.*")
    batches.most = None
    with pytest.warns(lx.LexloomWarning, match="starts anew"):
        assert save(r"._(?P<key>.).*").names == ["a_a.txt", "b_a.txt"]


def test_a_job_that_cannot_be_resumed_leaves_nothing(scan, folder):
    with pytest.raises(lx.LexloomError, match="no documents left"):
        scan.filter({"subject": "none"}).export("out.csv")
    assert [path.name for path in folder.iterdir()] == ["notes.csv"]


def test_a_refused_rename_keeps_the_old_output(scan, monkeypatch):
    terms, rename = scan.count().save("out.lexloom").terms, Path.rename

    def refusing(path, target):
        if path.name == "new":
            raise PermissionError(13, "Access is denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refusing)
    with pytest.raises(lx.LexloomError, match="Access is denied"):
        scan.count(min_docs=2).save("out.lexloom")
    assert lx.load("out.lexloom").collect().terms == terms


@pytest.mark.skipif(sys.platform == "win32", reason="Links need privileges.")
def test_work_for_a_link_waits_beside_the_real_folder(scan, batches):
    Path("disk/real").mkdir(parents=True)
    Path("out.lexloom").symlink_to("disk/real")
    batches.most = 2
    with pytest.raises(KeyboardInterrupt):
        scan.count().save("out.lexloom")
    assert Path("disk/.real.partial").is_dir()


def test_save_does_not_pass_for_a_table(scan):
    Path("mine.csv").write_text("a,b")
    for result in (lx.sample(), scan.count()):
        with pytest.raises(lx.LexloomError, match=r"not a \.csv file.*export\(\)"):
            result.save("mine.csv")
    assert Path("mine.csv").read_text() == "a,b"
