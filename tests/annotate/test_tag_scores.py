import numba
import numpy as np
import pytest

from lexloom.annotate.tag_scores import WIDTH, add_rows, best_of_row, sum_rows


@numba.njit
def sum_twice(rows, starts, scores):
    sum_rows(rows, starts, 1, len(starts), scores, WIDTH)
    add_rows(rows, starts, 0, 1, scores, WIDTH)
    return best_of_row(scores, WIDTH)


@pytest.mark.parametrize("spread", [1, 3, 128])
def test_rows_agree_with_numpy(spread):
    random = np.random.default_rng(spread)
    for count in range(1, 100):
        rows = random.integers(-spread, spread, (20, WIDTH), np.int8)
        chosen, scores = random.integers(0, 20, count), np.full(3 * WIDTH, 7, np.int16)
        answer = sum_twice(rows.ravel(), chosen * WIDTH, scores)
        total = rows[chosen].sum(axis=0)
        assert scores.tolist() == [*[7] * WIDTH, *total, *[7] * WIDTH]
        assert answer == (total.argmax(), total.max() - np.sort(total)[-2])
