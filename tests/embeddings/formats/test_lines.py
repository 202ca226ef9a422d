import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexloom.embeddings.formats.lines import OVERFLOW, parse_lines


def parsed(field):
    matrix, (starts, ends) = np.empty((1, 2), np.float32), np.empty((2, 1), np.int64)
    data = np.frombuffer(f"word 0 {field}\n".encode(), np.uint8)
    return matrix[0, 1] if parse_lines(data, 0, 0, starts, ends, matrix)[1] else None


@given(
    st.floats(width=32, allow_nan=False, allow_infinity=False),
    st.sampled_from(["", ".8e", ".18E", ".60f"]),
)
def test_a_float32_comes_back_exactly(value, style):
    assert parsed(format(value, style)).tobytes() == np.float32(value).tobytes()


@given(st.text("0123456789+-.eE", min_size=1, max_size=7))
def test_a_number_is_what_python_takes_for_one(field):
    try:
        expected = np.float32(float(field)) if abs(float(field)) < OVERFLOW else None
    except ValueError:
        expected = None
    assert parsed(field) == expected
