import operator
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexloom as lx
from lexloom.core.metadata.comparisons import meets

ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
NUMBERS, WORDS = st.integers(-2, 2), st.sampled_from(["a", "B", "é", "a b"])
NUMBER_TYPES = ["Int64", "float64", "float32", object, "category", pd.ArrowDtype(pa.int8())]
TEXT_TYPES = ["string", "string[pyarrow]", object, "category", pd.ArrowDtype(pa.string())]


def rows(text, **columns):
    return np.flatnonzero(meets(pd.DataFrame(columns), text)).tolist()


def compared(name, sign, value):
    """Give a condition, and the same in plain Python."""

    def holds(row):
        one, other = row[name], row[value] if value == "m" else value
        if sign in ORDERS:
            return None not in (one, other) and ORDERS[sign](one, other)
        if sign in ("in", "not in"):
            return (one in other) == (sign == "in")
        return (one == other and (one is not None or value is None)) == (sign == "==")

    return f"{name} {sign} {value if value == 'm' else repr(value)}", holds


def tests_of(name, values):
    return st.one_of(
        st.builds(compared, st.just(name), st.sampled_from(list(ORDERS)), values),
        st.builds(compared, st.just(name), st.sampled_from(["==", "!="]), values | st.none()),
        st.builds(
            compared,
            st.just(name),
            st.sampled_from(["in", "not in"]),
            st.lists(values.filter(lambda it: it != "m") | st.none(), max_size=3),
        ),
    )


tests_of.__test__ = False


def joined(word, one, other):
    if word == "not":
        return f"not ({one[0]})", lambda row: not one[1](row)
    join = all if word == "and" else any
    return f"({one[0]}) {word} ({other[0]})", lambda row: join((one[1](row), other[1](row)))


CONDITIONS = st.recursive(
    tests_of("n", NUMBERS | st.just("m") | st.just(0.5)) | tests_of("w", WORDS),
    lambda parts: st.builds(joined, st.sampled_from(["and", "or", "not"]), parts, parts),
    max_leaves=4,
)
ROWS = st.fixed_dictionaries(
    {"n": NUMBERS | st.none(), "m": NUMBERS | st.none(), "w": WORDS | st.none()}
)


@given(
    CONDITIONS, st.lists(ROWS, max_size=6), *map(st.sampled_from, [NUMBER_TYPES] * 2 + [TEXT_TYPES])
)
def test_equal_to_plain_python_in_any_type(condition, cells, n, m, w):
    types = {"n": n, "m": m, "w": w}
    table = pd.DataFrame(
        {name: pd.Series([row[name] for row in cells], dtype=it) for name, it in types.items()}
    )
    assert meets(table, condition[0]).tolist() == list(map(condition[1], cells))


@pytest.mark.parametrize(
    "text",
    [
        "stars <= 2 and shop == 'b'",
        "1 < stars <= 3 or not new",
        "stars != 3 and shop not in ['a', 'c']",
        "2 >= `unit price` > stars",
        "not (stars > 2) and day >= '2024-01-20'",
    ],
)
def test_equal_to_pandas(text):
    random = np.random.default_rng(0)
    table = pd.DataFrame(
        {
            "stars": random.choice([1, 2, 3, 4, np.nan], 300),
            "unit price": random.random(300) * 4,
            "shop": random.choice(list("abc"), 300),
            "new": random.random(300) > 0.5,
            "day": pd.date_range("2024-01-01", periods=300, freq="5h"),
        }
    )
    assert np.flatnonzero(meets(table, text)).tolist() == table.query(text).index.tolist() != []


TIMES = pd.Series(
    pd.to_datetime(["2023-12-31 23:30", "2024-01-31 15:00", None, "2024-02-01 00:00"])
)
ZONES = [timezone(timedelta(hours=hours)) for hours in (9, -5, 0, 1)]


@pytest.mark.parametrize(
    "column",
    [
        TIMES,
        TIMES.dt.as_unit("s"),
        TIMES.dt.tz_localize("Asia/Tokyo"),
        TIMES.dt.date,
        TIMES.dt.to_period("D"),
        TIMES.astype("category"),
        TIMES.astype(pd.ArrowDtype(pa.timestamp("us"))),
        pd.Series(TIMES.dt.date.where(TIMES.notna(), None), dtype=pd.ArrowDtype(pa.date32())),
        pd.Series([it.tz_localize(zone) for it, zone in zip(TIMES, ZONES, strict=True)]),
    ],
    ids=lambda column: str(column.dtype),
)
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("day == '2024-01-31'", [1]),
        ("day <= '2024-01-31'", [0, 1]),
        ("day > '2024-01-31'", [3]),
        ("day >= '2024'", [1, 3]),
        ("day < '2024-02'", [0, 1]),
        ("day != '2024-01'", [0, 2, 3]),
        ("day in ['2023', '2024-02', None]", [0, 2, 3]),
        ("'2024-01-30T12:00' < day < '2024-02-01 00:00:00'", [1]),
        ("'0001' <= day <= '9999-12-31'", [0, 1, 3]),
        ("day >= day", [0, 1, 3]),
        ("day == ''", [2]),
    ],
)
def test_a_date_stands_for_its_whole_length(column, text, expected):
    assert rows(text, day=column) == expected


def test_time_zones():
    tokyo = TIMES.dt.tz_localize("Asia/Tokyo")
    assert rows("day == '2024-01-31T06:00Z'", day=tokyo) == [1]
    assert rows("a == b", a=tokyo, b=tokyo.dt.tz_convert("UTC")) == [0, 1, 3]
    for text in ("naive < '2024-01-31T06:00Z'", "naive < zoned"):
        with pytest.raises(lx.LexloomError, match='"naive" have no time zone'):
            rows(text, naive=TIMES, zoned=tokyo)


LEVELS = pd.Categorical(["high", "low", None, "medium"], ["low", "medium", "high"], ordered=True)


@pytest.mark.parametrize(
    ("text", "column", "expected"),
    [
        ("x", [True, None, False], [0]),
        ("not x", pd.array([True, None, False]), [1, 2]),
        ("x == False", [True, None, False], [2]),
        ("x in ['TRUE', 0]", [True, None, False], [0, 2]),
        ("x is not None", [[1], None, []], [0, 2]),
        ("x != ''", ["a", None, ""], [0]),
        ("x == '4'", [4, 5], [0]),
        ("x == 9007199254740993", pd.array([2**53, 2**53 + 1, None]), [1]),
        ("x in [9007199254740993, 1]", pd.array([2**53, 2**53 + 1, None]), [1]),
        ("x < 1e30 and x > -1", np.uint8([0, 255]), [0, 1]),
        ("x == 0.1 and x in [0.1, 7]", np.float32([0.1, 0.2]), [0]),
        ("x == 0.1", [Decimal("0.10"), None, Decimal(2)], [0]),
        ("x >= 'medium'", LEVELS, [0, 3]),
        ("x > '90 min'", pd.to_timedelta(["1h", None, "2h"]), [2]),
        ("x >= '2024-02-01'", ["2024-02-01T09:00+01:00", "2023-01-01", None], [0]),
        ("'.' in x", ["a.b", "ab", None], [0]),
        ("'a' not in x", [["a"], ["ab"], None, np.array(["b", "a"])], [1, 2]),
        ("x in [1, 'b']", [1, "a", "b", None], [0, 2]),
        ("x > 1 or x < 'a' or x", pd.array([None, None], "string"), []),
    ],
)
def test_kinds_of_column(text, column, expected):
    assert rows(text, x=column) == expected


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("x <= 2", ["1", None, "N/A"], "holds text, such as 'N/A', and cannot be compared with 2"),
        ("x != 7", ["7", "007"], "such as '007'.*For text, write '7'"),
        ("x in ['a', 7]", pd.Categorical(["a"]), "holds text"),
        ("x == n", ["1"], '"n", which holds numbers'),
        ("x == 'high'", [1], "holds numbers, such as 1,"),
        ("x == 'yes'", [True], "holds True or False"),
        ("x > 2020", [date(2024, 1, 1)], "Write a date in quotes"),
        ("x > '01/02/2024'", [datetime(2024, 1, 1)], "Write a date in quotes"),
        ("x > '2024-02-30'", [datetime(2024, 1, 1)], "Write a date in quotes"),
        ("x > '2024-01-31'", ["01/02/2024"], "such as '01/02/2024', and cannot be compared"),
        ("x > 'top'", LEVELS, "no level .*: low, medium, high"),
        ("x > 1", [1, "a"], "mixed or nested"),
        ("x == 1", [[1]], "mixed or nested"),
        ("1 in x", [1], "holds numbers"),
        ("x > 1" + "0" * 400, [1.5], "too large"),
    ],
)
def test_what_cannot_be_compared_is_an_error(text, column, message):
    with pytest.raises(lx.LexloomError, match=message):
        rows(text, x=column, n=1)


@pytest.mark.parametrize("name", ["is new", "age < 18", "<18", "not"])
def test_a_columns_very_name_comes_first(name):
    assert rows(name, **{name: [False, True], "age": [1, 99]}) == [1]


def test_large_integers_beside_a_fraction():
    corpus = lx.Corpus(list("abc"), meta={"n": [2**53 + 1, 2**53, 1], "t": list("xyz")})
    assert corpus.filter("n in [9007199254740993, 0.5, 1.0]").to_list() == ["a", "c"]
    assert not len(corpus.filter(r"t == '\ud800'"))
