import pandas as pd

from lexloom.report.charts import Line, line


def test_points_are_spaced_by_time_and_rise_from_zero():
    values = pd.Series([0.0, 4.0, 2.0], [1990, 1991, 1994])
    assert line(values) == Line("0.0,40.0 25.0,2.0 100.0,21.0", 4.0, "1991", "1990", "1994")


def test_a_week_is_named_by_its_first_day_and_zeros_lie_flat():
    values = pd.Series(0.0, pd.period_range("2024-01-03", periods=2, freq="W"))
    assert line(values) == Line("0.0,40.0 100.0,40.0", 0, "2024-01-01", "2024-01-01", "2024-01-08")
