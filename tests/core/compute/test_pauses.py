from types import SimpleNamespace

from lexloom.core.compute import pauses


def test_each_lasting_spell_is_explained_once(monkeypatch, caplog):
    monkeypatch.delenv("LEXLOOM_PROGRESS")
    notice, told = pauses.Notice(), []
    happening = SimpleNamespace(data={"dispatcher": SimpleNamespace(py_func=pauses.Notice.on_end)})
    for now in (0, 0.5, 1.5, 3, 60, 60.9, 120, 121.1):
        monkeypatch.setattr(pauses, "time", SimpleNamespace(monotonic=lambda now=now: now))
        notice.on_start(happening)
        told += [now] * (len(caplog.records) - len(told))
    assert told == [1.5, 121.1]
