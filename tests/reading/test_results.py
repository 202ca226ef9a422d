import pytest

import lexloom as lx
from lexloom.cli import main


@pytest.mark.parametrize("suffix", ["csv", "tsv", "jsonl", "parquet"])
@pytest.mark.parametrize(
    "command", ["freq", "tokenize", "vectorize", "vectorize --long", "vectorize --top 1"]
)
def test_results_in_the_folder_are_not_documents(tmp_path, command, suffix):
    (tmp_path / "a.txt").write_text("red fox")
    (tmp_path / "b.txt").write_text("red hen")
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), str(tmp_path), "-o", str(tmp_path / f"out.{suffix}")])
    with pytest.warns(lx.LexloomWarning, match="own results"):
        assert lx.read(tmp_path).names == ["a.txt", "b.txt"]
