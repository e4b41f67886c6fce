"""Every verdict about separability comes with evidence."""

import math

import numpy as np
import pytest
from helpers import (
    any_data,
    append_ones,
    fit_model,
    seeds,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_lab import article_a, article_b, datasets, geometry
from perceptron_lab.beyond import MLP, LinearSVM
from perceptron_lab.geometry import margin, mistake_bound, separability, widest_line
from perceptron_lab.perceptron import Perceptron
from perceptron_lab.variants import KernelPerceptron


def verify_separability(X, y):
    proof = separability(X, y)
    if proof.separable:
        assert (y * (X @ proof.w + proof.b) > 0).all()
    else:
        assert proof.separable is False
        assert (proof.coefficients > 0).all()
        plus, minus = (
            proof.coefficients * (y[proof.rows] > 0),
            proof.coefficients * (y[proof.rows] < 0),
        )
        assert np.allclose([plus.sum(), minus.sum()], 1)
        assert np.allclose(plus @ X[proof.rows], minus @ X[proof.rows])
    return proof.separable


@given(any_data)
@settings(max_examples=60)
def test_every_verdict_comes_with_evidence(data):
    verify_separability(*data)


@given(st.integers(2, 300), st.integers(1, 40), st.integers(-7, 0), seeds)
def test_separable_data_is_called_so_until_a_sample_is_planted(n, d, power, seed):
    """Thin gaps, units and offsets do not fool it. One planted row changes the verdict."""
    X, y, _, _ = datasets.separable(n, d, 10.0**power, seed)
    X = ((X + 100) * 2**30).round() * 2.0 ** np.random.RandomState(seed).randint(-50, 0, d)
    assert separability(X, y).separable is True
    between = (X[y > 0][0] + X[y > 0][-1]) / 2
    assert separability(np.vstack([X, between]), [*y, -1]).separable is False


@pytest.mark.parametrize(("n", "separable"), [(60, True), (150, True), (400, False)])
def test_wide_data_gets_a_verified_verdict(n, separable):
    generator = np.random.RandomState(0)
    X = generator.randint(0, 256, (n, 150)) * (generator.rand(n, 150) < np.linspace(0, 0.5, 150))
    y = np.resize([1, -1], n)
    assert verify_separability(X, y) is separable
    if separable:
        w, b = widest_line(X, y)
        widest = margin(LinearSVM(C=1e4).fit(X, y), X, y)
        assert np.isclose((y * (X @ w + b)).min(), widest, rtol=1e-4)


def test_a_gap_of_one_rounding_step_is_not_called_an_overlap():
    assert separability([[0], [1], [1 + 2**-52], [2]], [0, 0, 1, 1]).separable is None


def test_without_a_boundary_there_is_no_bound_and_no_widest_line():
    assert mistake_bound(*datasets.logic_gate("xor")) == math.inf
    with pytest.raises(ValueError, match="No separating hyperplane"):
        widest_line(*datasets.logic_gate("xor"))


def test_a_margin_does_not_count_the_bias_in_the_length():
    X, y = np.array([[4, 4], [0, 1]]), [1, -1]
    assert margin(Perceptron().fit(X, y, w0=[3, 4], b0=-14), X, y) == 2
    for ones, w0 in [(np.c_[X, [1, 1]], [3, 4, -14]), (np.c_[[1, 1], X], [-14, 3, 4])]:
        assert margin(Perceptron(fit_bias=False).fit(ones, y, w0=w0), ones, y) == 2


def test_a_margin_needs_a_line():
    X, y = [[3, 3], [4, 3], [1, 1]], [1, 1, -1]
    assert np.isclose(margin(KernelPerceptron(kernel="linear").fit(X, y), X, y), 2**-0.5)
    assert margin(LinearSVM().fit(*datasets.logic_gate("xor")), X, y) == -math.inf
    with pytest.raises(ValueError, match="curve"):
        margin(MLP(random_state=0).fit(X, y), X, y)


def test_a_column_of_ones_is_counted_once_in_the_bound():
    assert round(mistake_bound([[1, 1], [2, 1]], [-1, 1])) == 65


def test_rare_features_in_overlapping_classes():
    for seed in range(5):
        generator = np.random.RandomState(seed)
        X = generator.randint(1, 256, (500, 120)) * (
            generator.rand(500, 120) < np.geomspace(1e-3, 1, 120)
        )
        assert verify_separability(X, np.resize([1, -1], 500)) is False


def test_article_a_data_and_geometry():
    X, y = datasets.article_blobs()
    assert y.tolist() == [1] * 32 + [-1] * 32
    assert np.allclose(
        X[:2], [[2.7450712295, 2.4861259541], [1.7926035482, 1.4223765794]], 0, 1e-10
    )
    w, b = widest_line(X, y)
    assert np.allclose(
        [*w, b, (y * (X @ w + b)).min()], [0.710462, 0.703736, 0.003041, 2.139129], 0, 1e-6
    )
    assert round(mistake_bound(X, y), 4) == round(mistake_bound(append_ones(X), y), 4) == 8.0383


def test_a_gap_within_the_rounding_of_the_scores_is_undecided():
    assert separability([[1e16], [1e16 + 2]], [1, -1]).separable is None


def test_a_feature_of_rounding_error_does_not_hide_a_hyperplane():
    X, y = [[-2, 0.3], [-1, 0.3], [1, 0.1 + 0.2], [2, 0.3]], [0, 0, 1, 1]
    assert separability(X, y).w[1] == 0


def test_the_bound_through_the_origin():
    """The exercise of Harvey Mudd's CS158."""
    X, y = [[-1, 1], [0, -1], [1.5, 1]], [1, -1, 1]
    assert mistake_bound(X, y, fit_bias=False) == pytest.approx(3.25)
    assert mistake_bound([[1], [2]], [-1, 1], fit_bias=False) == math.inf


@given(any_data)
def test_a_verdict_through_the_origin_comes_with_evidence(data):
    X, y = data
    proof = separability(X, y, fit_bias=False)
    if proof.separable:
        assert (y * (X @ proof.w) > 0).all()
        model = fit_model(X, y, fit_bias=False, margin=0)
        assert sum(model.errors_) <= mistake_bound(X, y, fit_bias=False)
    else:
        assert proof.coefficients.sum() == pytest.approx(1)
        assert np.allclose(proof.coefficients * y[proof.rows] @ X[proof.rows], 0)


def test_the_margin_of_each_article_class():
    X, y = np.array([[4, 4], [0, 1]]), [1, -1]
    model_a, model_b = article_a.Perceptron(), article_b.Perceptron()
    model_a.w = np.array([3, 4, -14])
    model_b.w, model_b.b = np.array([3, 4]), -14
    assert margin(model_a, X, y) == 2
    assert margin(model_a, append_ones(X), y) == 2
    assert margin(model_b, X, y) == 2


def test_a_margin_within_rounding_error_is_no_proof():
    """The score is 2**-52, which is less than the rounding error of its terms."""
    X, y = np.array([[1 + 2**-52]]), np.array([1])
    assert geometry._compute_safe_margin(X, y, np.array([1.0]), -1.0) < 0
    assert geometry._compute_safe_margin(X + 1, y, np.array([1.0]), -1.0) == pytest.approx(1)
