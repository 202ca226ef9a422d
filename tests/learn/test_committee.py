import numpy as np

from lexloom.learn.committee import Task


def test_validation_keeps_copies_together_and_every_class_in_training():
    targets, units = np.array([0] * 10 + [1] * 10 + [2]), np.arange(21) // 2
    folds = list(Task(None, targets, 3, units, units, False).validation_folds())
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(20))
    for chosen, held in folds:
        assert set(targets[chosen]) == {0, 1, 2}
        assert not set(units[chosen]) & set(units[held])


def test_a_row_is_not_scored_while_another_unit_teaches_its_copy():
    units, copies = np.arange(8) // 2, np.array([0, 1, 2, 3, 4, 5, 6, 0])
    folds = list(Task(None, np.arange(8) % 2, 2, units, copies, False).validation_folds())
    assert sorted(held.tolist() for _, held in folds) == [[1], [2, 3], [4, 5], [6]]
    assert all(not set(units[chosen]) & set(units[held]) for chosen, held in folds)
