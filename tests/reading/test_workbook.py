from datetime import date

import numpy as np
import pandas as pd
import pytest
from python_calamine import load_workbook

from lexloom.reading.writing import write_table


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_cells_keep_their_values(tmp_path):
    frame = pd.DataFrame(
        {
            "=text": ["=1+1", "<r>a & b</r>"],
            "n": [-1, 10**17 + 1],
            "day": pd.to_datetime(["2024-01-02", "1789-04-30"]),
        }
    )
    write_table(frame, tmp_path / "a.xlsx")
    book = load_workbook(tmp_path / "a.xlsx")
    assert book.get_sheet_by_index(0).to_python() == [
        ["=text", "n", "day"],
        ["=1+1", -1, date(2024, 1, 2)],
        ["<r>a & b</r>", "100000000000000001", "1789-04-30"],
    ]


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (np.zeros((1_048_576, 1)), "1,048,575 rows"),
        (np.zeros((1, 16_385)), "16,384 columns"),
        ([["a"], ["😀" * 16_384]], "cell 2 of column"),
    ],
)
def test_limits_are_refused(tmp_path, cells, message):
    with pytest.raises(MemoryError, match=message):
        write_table(pd.DataFrame(cells), tmp_path / "a.xlsx")
    assert not list(tmp_path.iterdir())
