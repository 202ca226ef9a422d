import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexloom.learn.folds import deal, deal_runs, hold_out, numbered


@given(st.lists(st.integers(-1, 8), min_size=2).filter(lambda keys: len(set(keys)) > 1))
def test_units_stay_whole_and_no_part_is_empty(keys):
    units = numbered(np.array(keys))
    for parts in (deal(units, units % 2, 2), hold_out(units, units % 2, 0.2)):
        assert len(set(zip(units, parts, strict=True))) == units.max() + 1
        assert len(set(parts)) == 2


def test_each_stratum_is_shared_evenly():
    units, strata = np.arange(100), np.repeat([0, 1], [90, 10])
    assert np.bincount(deal(units, strata, 5)[90:]).tolist() == [2] * 5
    assert np.bincount(strata[hold_out(units, strata, 0.2)]).tolist() == [18, 2]


def test_large_groups_are_balanced():
    units = np.repeat(np.arange(6), [50, 10, 10, 10, 10, 10])
    assert np.bincount(deal(units, units * 0, 2)).tolist() == [50, 50]


def test_large_groups_are_balanced_in_each_stratum():
    units = np.repeat(np.arange(4), [40, 30, 20, 10])
    strata = np.array([0, 1, 1, 0])[units]
    folds = deal(units, strata, 2)
    assert [np.bincount(strata[folds == fold]).tolist() for fold in (0, 1)] == [[40, 20], [10, 30]]


def test_neighbours_stay_together_where_there_are_plenty():
    strata = np.arange(2000) % 2
    folds = deal_runs(np.arange(2000), strata, 5)
    assert np.bincount(folds[strata == 1]).tolist() == [200] * 5
    assert (folds[:40:2] == folds[0]).all()
