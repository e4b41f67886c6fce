"""The SVM, logistic regression and the MLP minimise what they say."""

import copy
import itertools
import warnings

import numpy as np
import pytest
from helpers import AND, XOR, seeds, separable_data, small_data
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from perceptron_lab import datasets, optimisation, textbook
from perceptron_lab.beyond import MLP, LinearSVM, LogisticRegression, losses
from perceptron_lab.diagnostics import diagnose
from perceptron_lab.features import Standardiser
from perceptron_lab.geometry import margin, widest_line
from perceptron_lab.perceptron import ConvergenceWarning, Perceptron
from perceptron_lab.variants import KernelPerceptron

pytestmark = pytest.mark.filterwarnings("ignore::perceptron_lab.perceptron.ConvergenceWarning")
X, Y = datasets.iris(("versicolor", "virginica"), range(4))


@given(small_data, st.sampled_from(["relu", "sigmoid"]), seeds)
def test_backpropagation_gives_the_true_gradient(data, activation, seed):
    """Nudge any weight, and the loss changes by the slope that was promised."""
    X, y = data
    model = MLP(3, activation, max_iter=2, random_state=seed).fit(X, y)
    model.c = model.c + 0.123  # off ReLU's corner, where there is no slope

    def compute_loss(name, offset):
        perturbed_model = copy.copy(model)
        setattr(perturbed_model, name, getattr(model, name) + offset)
        return np.log1p(np.exp(-y * perturbed_model.decision_function(X))).mean()

    for name, slopes in zip("Wcwb", model.compute_gradients(X, y)):
        offsets = 1e-6 * np.eye(slopes.size).reshape(-1, *slopes.shape)
        numerical = [
            (compute_loss(name, offset) - compute_loss(name, -offset)) / 2e-6 for offset in offsets
        ]
        assert np.allclose(slopes.ravel(), numerical, atol=1e-6)


@given(separable_data)
def test_no_boundary_has_a_wider_margin_than_the_svms(data):
    """Not even the one that made the data, once C is large."""
    X, y, w, b = data
    assert margin(LinearSVM(C=1e6).fit(X, y), X, y) >= 0.999 * (y * (X @ w + b)).min()


@given(small_data, st.floats(0.01, 100))
def test_logistic_regression_stops_where_the_gradient_is_zero(data, C):
    """There w = C * sum((target - p) * x), and the probabilities add up to the positive rows."""
    X, y = data
    model = LogisticRegression(C).fit(X, y)
    residuals = (y > 0) - model.predict_proba(X)[:, 1]
    assert np.allclose([*(residuals @ X), residuals.sum()], [*(model.w / C), 0], atol=1e-3)


@pytest.mark.parametrize("loss", [losses.compute_logistic_loss, losses.compute_hinge_loss])
def test_slope_and_curvature_are_the_derivatives_of_the_loss(loss):
    m = np.array([-3, 0.2, 0.89, 0.91, 0.99, 1.01, 4])
    above, below = np.array(loss(m + 1e-6)), np.array(loss(m - 1e-6))
    assert np.allclose((above - below)[:2] / 2e-6, loss(m)[1:], atol=1e-6)


def test_the_plain_functions_reach_the_same_lines():
    rows = np.random.RandomState(0).permutation(100)
    Z, y = Standardiser().fit_transform(X[rows, :2]), Y[rows]
    for model, (w, b) in [
        (LogisticRegression(C=1e6), textbook.logistic(Z, y, eta=0.002, max_iter=300)),
        (LinearSVM(C=1), textbook.pegasos(Z, y, penalty=0.01, max_iter=300)),
    ]:
        assert np.allclose([*model.fit(Z, y).w, model.b], [*w, b], atol=0.1)


@pytest.mark.parametrize("model_class", [LinearSVM, LogisticRegression])
@pytest.mark.parametrize("rows", [slice(None), slice(48, 52)], ids=["tall", "wide"])
def test_a_huge_column_does_not_stop_learning(model_class, rows):
    noise = np.random.RandomState(0).rand(100)
    for huge in (1e18 * noise, 1e18 + 1e12 * noise, np.full(100, 1e18)):
        table, y = np.column_stack([10 * X, huge])[rows], Y[rows]
        assert model_class().fit(table, y).score(table, y) >= 0.96


@pytest.mark.parametrize("model_class", [LinearSVM, LogisticRegression])
def test_errors_has_an_entry_even_if_no_step_helps(model_class):
    assert set(model_class().fit(*datasets.logic_gate("xor")).errors_) == {2}
    model = model_class().fit(X, Y)
    assert model.errors_[-1] == np.sum(model.predict(X) != Y)
    assert model.n_iter_ < 50
    assert not isinstance(model, Perceptron)
    assert not model.converged_


def test_a_warning_means_that_max_iter_stopped_it():
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        steps = list(LinearSVM(max_iter=2).fit(X, Y).steps(X, Y))
    assert [step[:2] for step in steps] == [(0, -1), (1, -1)]


def test_the_network_stops_by_itself_and_ignores_units():
    model = MLP(random_state=0).fit(X, Y)
    assert 50 < model.n_iter_ < 1000
    assert model.score(X, Y) >= 0.98
    other = MLP(random_state=0).fit(X * 4 + 8, Y)
    assert np.allclose(other.decision_function(X * 4 + 8), model.decision_function(X), atol=1e-3)


def test_an_epoch_of_the_network_is_a_step_with_momentum():
    def flatten_weights(model):
        return np.concatenate([model.W.ravel(), model.c, model.w, [model.b]])

    one, two, three = (MLP(3, max_iter=k, random_state=0).fit(X, Y) for k in (1, 2, 3))
    gradient = np.concatenate([np.ravel(part) for part in two.compute_gradients(X, Y)])
    expected = 0.9 * (flatten_weights(two) - flatten_weights(one)) - 0.1 * gradient
    assert np.allclose(flatten_weights(three) - flatten_weights(two), expected)


def test_many_samples_are_each_counted_once():
    A = np.random.RandomState(0).randn(4500, 2)
    assert np.allclose(optimisation.compute_weighted_gram(A, np.ones(4500)), A.T @ A)


def test_the_networks_start_and_its_stop():
    generator, model = np.random.RandomState(0), MLP(5, learning_rate=1e-30, random_state=0)
    model.fit(X / 10, Y)
    assert np.allclose(model.W, generator.randn(4, 5) * (2 / 4) ** 0.5)
    assert abs(model.b) < 1e-9
    assert np.allclose(model.standardise(X / 10).std(axis=0), 1)
    assert model.n_iter_ == 1 + 210  # the first epoch, and then 210 without a gain


def test_a_huge_column_does_not_hide_the_others_in_the_coordinates():
    rows = np.random.RandomState(0).randn(5, 9) * np.logspace(0, 18, 9)
    coordinates, basis = optimisation.project_onto_row_space(rows)
    assert np.allclose(coordinates @ basis.T, rows, rtol=1e-9, atol=0)


def test_no_warning_when_it_converges_with_wrong_samples():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        model = LinearSVM().fit(X, Y)
    assert not model.converged_
    assert not model.w0_.any()
    assert model.b0_ == 0


def test_the_default_network_and_kernel_solve_xor():
    assert sum(MLP(random_state=seed).fit(*XOR).converged_ for seed in range(200)) >= 198
    assert KernelPerceptron().fit(XOR[0] + 1e9, XOR[1]).score(XOR[0] + 1e9, XOR[1]) == 1


def test_the_network_does_not_magnify_rounding_error():
    X, y = [[-2, 0.3], [-1, 0.3], [1, 0.1 + 0.2], [2, 0.3]], [0, 0, 1, 1]
    model = MLP(random_state=0).fit(X, y)
    assert model.predict([[-2, 0.301], [2, 0.299], [-2, 0.299]]).tolist() == [0, 1, 0]


@pytest.mark.parametrize("call_count", [0, 3])
def test_an_interrupted_fit_changes_nothing(call_count):
    model, counter = LogisticRegression().fit(X, Y), itertools.count()
    expected = model.predict(X)

    def compute_loss(m):
        if next(counter) == call_count:
            raise KeyboardInterrupt
        return losses.compute_logistic_loss(m)

    model.compute_loss = compute_loss
    with pytest.raises(KeyboardInterrupt):
        model.fit(X, np.where(Y > 0, "a", "b"))
    assert np.array_equal(model.predict(X), expected)


@pytest.mark.parametrize("C", [0.1, 1, 10])
@pytest.mark.parametrize(
    "data", [(X, Y), datasets.iris(), datasets.make_double_moon(99, 10, 6, -4)]
)
def test_the_svm_minimises_the_hinge_loss(data, C):
    model, peer = LinearSVM(C).fit(*data), SVC(kernel="linear", C=C, tol=1e-8).fit(*data)
    assert np.allclose(model.coef_, peer.coef_, rtol=0, atol=1e-3 * np.abs(peer.coef_).max())
    assert model.b == pytest.approx(peer.intercept_.item(), rel=1e-3)


@given(separable_data, st.integers(-6, 8), st.integers(0, 30))
def test_any_large_c_gives_the_maximum_margin_at_any_scale(data, scale_exponent, c_exponent):
    X, y = data[0] * 10.0**scale_exponent, data[1]
    max_margin = margin(widest_line(X, y), X, y)
    C = 10.0**c_exponent / max_margin**2  # no multiplier of the hard margin exceeds |w|²
    assert margin(LinearSVM(C).fit(X, y), X, y) == pytest.approx(max_margin, rel=1e-3)


@pytest.mark.parametrize("model_class", [LinearSVM, LogisticRegression])
@pytest.mark.parametrize("C", [1, 1e6, 1e30])
def test_wide_data_of_16_bit_pixels(model_class, C):
    pixels, y = np.random.RandomState(0).randint(0, 2**16, (20, 100)), np.arange(20) % 2
    assert model_class(C).fit(pixels, y).converged_


def test_the_line_search_rejects_a_step_that_raises_the_cost():
    def compute_loss(m):  # its slope has the wrong sign, so every step is uphill
        return (m - 6) ** 2 / 2, 6 - m, np.ones(len(m))

    for penalty in (0, 1e12):  # a large expected gain, and a tiny one
        arguments = np.eye(1), compute_loss, np.full(1, penalty), np.zeros(1)
        assert [v.item() for v, _ in optimisation.iter_newton_steps(*arguments)] == [0]


def test_max_iter_warns_even_with_no_training_error():
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        assert LinearSVM(max_iter=2).fit(*datasets.iris()).converged_


def test_diagnose_can_try_the_svm_with_a_huge_c():
    model = Perceptron(1e-12, 1, random_state=0).fit(*AND, w0=[-5, -5])
    assert diagnose(model, *AND).change["model"] == "svm"
