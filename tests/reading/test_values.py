from datetime import UTC, datetime

import pyarrow as pa
import pytest

from lexloom.reading.values import to_series, typed

MARCH = [datetime(2024, 3, 1), datetime(2024, 3, 15)]


def convert(cells, **options):
    return typed(pa.chunked_array([cells], pa.large_string()), **options).to_pylist()


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1", " -2 ", None, ""], [1, -2, None, None]),
        (["4.50", "12", "12.0", "1e-05"], [4.5, 12, 12, 1e-5]),
        (["0.30000000000000004"], [0.1 + 0.2]),
        (["TRUE", "false"], [True, False]),
        (["2024-03-01", "2024-03-15 00:00"], MARCH),
        (["3/1/2024", "3/15/2024", None], [*MARCH, None]),
        (["01/03/2024", "15/03/2024"], MARCH),
        (["01.03.2024", "15.03.2024"], MARCH),
        (["1 Mar 2024", "15 Mar 2024"], MARCH),
        (["3/15/2024 2:30 PM"], [datetime(2024, 3, 15, 14, 30)]),
        (["1789-04-30T10:00:00Z"], [datetime(1789, 4, 30, 10, tzinfo=UTC)]),
    ],
)
def test_converts(cells, values):
    assert convert(cells) == values


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "8"],
        ["1"] * 99 + ["NA"],
        ["+4915112345"],
        ["12345678901234567890123"],
        ["9007199254740993", "0.5"],
        ["1.1", "1.10"],
        ["12e3", "4E10"],
        ["1,234"],
        ["01/02/2024"],
        ["2024-02-30"],
        ["2024-03-01T23:00:00-05:00"],
        ["", None],
    ],
)
def test_stays_text_where_something_would_be_lost(cells):
    assert convert(cells) == cells


def test_decimal_commas():
    assert convert(["4,5", "1"], decimal_comma=True) == [4.5, 1]
    assert convert(["1.234", "12"], decimal_comma=True) == ["1.234", "12"]


def test_a_long_id_beside_a_gap_is_not_rounded():
    assert to_series(pa.chunked_array([[2**53 + 1, None]]))[0] == 2**53 + 1
