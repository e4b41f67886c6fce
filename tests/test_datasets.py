"""The generated data sets, and the split."""

import numpy as np
import pandas as pd
import pytest

from perceptron_lab import datasets, geometry
from perceptron_lab.perceptron import Perceptron

X, Y = np.array([[0, 10], [20, 0], [200, 250], [250, 220]]), np.array([-1, -1, 1, 1])


def test_generated_data_has_both_classes():
    for seed in range(100):
        assert (
            set(datasets.article_blobs(1, seed)[1])
            == set(datasets.separable(2, seed=seed)[1])
            == {-1, 1}
        )


def test_a_split_loses_no_sample_and_splits_no_group():
    rows = np.arange(100)
    train, test, y_train, y_test = datasets.train_test_split(
        rows, rows >= 80, 0.3, groups=rows // 2
    )
    assert sorted([*train, *test]) == rows.tolist()
    assert not set(train // 2) & set(test // 2)
    assert (y_train == (train >= 80)).all()
    assert (len(test), y_test.sum()) == (30, 6)


def test_a_split_turns_nothing_into_text():
    for y in (["a", "b", np.nan, "a"], pd.Series(["a", "b", None, "a"]), ["a", "b", 1, "a"]):
        with pytest.raises(ValueError, match=r"y\[2\] is"):
            datasets.train_test_split(X, y, 0.5)
    assert len(datasets.train_test_split(X, Y, 0.25)[1]) == 1
    rows = datasets.train_test_split([["a", 1]] * 4, Y, 0.5)[0]
    assert rows.tolist() == [["a", 1]] * 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: datasets.article_blobs(0), "at least 1"),
        (lambda: datasets.separable(n=1), "n must be at least 2"),
        (lambda: datasets.separable(d=0), "d must be at least 1"),
        (lambda: datasets.separable(margin=-1), "margin must be finite and at least 0"),
        (lambda: datasets.separable(margin=np.inf), "margin must be finite and at least 0"),
        (lambda: datasets.make_exercise(0, update_count=0), "from 1 to 30"),
        (lambda: datasets.make_exercise(0, margin=1), "margin must be 0 or None"),
        (lambda: datasets.make_exercise(" "), "student number"),
        (lambda: datasets.make_double_moon(1), "n must be at least 2"),
        (lambda: datasets.make_double_moon(9, radius=1), "width is 6 and radius 1"),
        (lambda: datasets.logic_gate("maybe"), "name must be one of"),
        (lambda: datasets.iris(["setosa"]), "two or three"),
        (lambda: datasets.iris(["setosa", "rose"]), "two or three"),
        (lambda: datasets.iris(columns=[4]), "indices from 0 to 3"),
        (lambda: datasets.train_test_split(X, Y[1:]), "4 samples, but y has 3"),
        (lambda: datasets.train_test_split(X, Y, 0.99), "one set empty"),
    ],
)
def test_data_sets_reject_invalid_arguments(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("update_count", [1, 4, 30])
@pytest.mark.parametrize("margin", [None, 0])
def test_exercises_differ_and_have_equally_many_updates(update_count, margin):
    seeds = [*range(202700001000, 202700001010), *(f"PB2027{k:04}" for k in range(10))]
    exercises = [datasets.make_exercise(seed, update_count, margin=margin) for seed in seeds]
    assert len({samples.tobytes() for samples, _ in exercises}) == 20
    for samples, y in exercises:
        model = Perceptron(1, init_scale=0, margin=margin).fit(samples, y)
        assert model.converged_
        assert sum(model.errors_) == update_count


@pytest.mark.parametrize(("separation", "is_separable"), [(1, True), (-4, False)])
def test_the_double_moon(separation, is_separable):
    samples, y = datasets.make_double_moon(1000, separation=separation)
    assert geometry.separability(samples, y).separable is is_separable
    for label, centre in [(1, (0, 0)), (-1, (10, -separation))]:
        distances = np.linalg.norm(samples[y == label] - centre, axis=1)
        assert np.allclose([distances.min(), distances.max()], [7, 13], atol=0.1)


def test_separable_data_with_no_margin():
    samples, y, w, b = datasets.separable(margin=0)
    assert 0 <= (y * (samples @ w + b)).min() < 0.1


def test_a_student_number_as_text_gives_the_same_exercise():
    assert np.array_equal(
        datasets.make_exercise(" 20270001")[0], datasets.make_exercise(20270001)[0]
    )
