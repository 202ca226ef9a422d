import numpy as np
import pandas as pd

from lexloom.report.charts import Line, line


def test_a_line_rises_from_zero_to_a_round_top_and_breaks_at_a_gap():
    values = pd.Series(
        [0, 36.2, np.nan, 2.54], ["1947–1949", "1950–1954", "1955–1959", "1960–1962"]
    )
    path = "M12.5,40.0 37.5,3.8h0M87.5,37.5h0"
    assert line(values, "%") == Line(
        path, "40%", "0% 36%  2.5%", "36%", "1950–1954", "1947", "1962"
    )


def test_zeros_lie_flat():
    assert line(pd.Series(0.0, ["a", "b"])).path == "M25.0,40.0 75.0,40.0h0"
