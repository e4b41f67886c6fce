"""Each class agrees with its plain function, and each plain function works alone."""

import itertools

import numpy as np
import pytest
from helpers import (
    OVERLAPPING,
    any_data,
    count_calls,
    fit_model,
    get_weights,
    measure_peak_memory,
    orders,
    seeds,
    small_data,
)
from hypothesis import given
from hypothesis import strategies as st

from perceptron_lab import datasets, textbook
from perceptron_lab.perceptron import Perceptron, train
from perceptron_lab.variants import (
    AveragedPerceptron,
    BatchPerceptron,
    KernelPerceptron,
    MulticlassPerceptron,
    PocketPerceptron,
)

etas = st.sampled_from([1, 0.5, 4])


@given(any_data, etas)
def test_batch_agrees_with_the_plain_function(data, eta):
    w, b = textbook.batch(*data, eta, max_iter=6)
    assert get_weights(fit_model(*data, BatchPerceptron, learning_rate=eta, margin=0)) == [*w, b]


@given(any_data, seeds, etas)
def test_pocket_agrees_with_the_plain_function(data, seed, eta):
    w, b = textbook.pocket(*data, eta, max_iter=20, seed=seed)
    options = {"learning_rate": eta, "max_iter": 20, "margin": 0, "random_state": seed}
    assert get_weights(fit_model(*data, PocketPerceptron, **options)) == [*w, b]


@given(small_data, orders)
def test_the_pocket_holds_the_best_weights_seen(data, order):
    X, y = data
    steps = Perceptron(1, 6, init_scale=0, order=order, random_state=0).steps(X, y)
    seen = [(np.zeros(X.shape[1]), 0)] + [(step.w, step.b) for step in steps]
    best = max(np.mean((X @ w + b >= 0) == (y > 0)) for w, b in seen)
    assert fit_model(X, y, PocketPerceptron, order=order).score(X, y) == best


@given(any_data, etas)
def test_averaged_agrees_with_the_plain_averaged_and_voted_functions(data, eta):
    w, b = textbook.averaged(*data, eta, max_iter=6)
    assert np.allclose(
        get_weights(
            fit_model(*data, AveragedPerceptron, order="fixed", learning_rate=eta, margin=0)
        ),
        [*w, b],
    )
    voters = textbook.voted(*data, eta, max_iter=6)
    counts = [count for _, _, count in voters]
    assert np.allclose(np.average([[*w, b] for w, b, _ in voters], 0, counts), [*w, b])
    assert min(counts) > 0
    assert sum(counts) == 6 * len(data[1])


@given(any_data)
def test_shuffling_visits_a_new_permutation_in_each_epoch(data):
    (X, y), generator = data, np.random.RandomState(0)
    rows = np.concatenate([generator.permutation(len(y)) for _ in range(6)])
    w, b = train(X[rows], y[rows], max_iter=1)
    assert get_weights(fit_model(X, y, order="shuffle")) == [*w, b]
    w, b = textbook.averaged(X[rows], y[rows], max_iter=1)
    assert np.allclose(
        get_weights(fit_model(X, y, AveragedPerceptron, order="shuffle", margin=0)), [*w, b]
    )


@given(small_data, st.sampled_from(["linear", "polynomial"]), st.integers(1, 3), etas)
def test_the_kernel_class_agrees_with_the_plain_dual_function(data, name, degree, eta):
    kernel = np.dot if name == "linear" else lambda u, v: (u @ v + 1) ** degree
    alpha, b = textbook.dual(*data, eta, max_iter=6, kernel=kernel)
    model = KernelPerceptron(eta, 6, kernel=name, degree=degree)
    list(model.steps(*data))
    assert [*model.alpha, model.b] == [*alpha, b]
    X, y = data
    z = [alpha * y @ [kernel(row, x) for row in X] + b for x in X + 1]
    assert model.decision_function(X + 1).tolist() == z


@given(small_data, st.sampled_from(["fixed", "shuffle"]), st.booleans(), st.booleans())
def test_the_dual_form_is_the_primal_form(data, order, fit_bias, decay):
    options = {"order": order, "fit_bias": fit_bias, "decay": decay, "margin": 0.123}
    dual = KernelPerceptron(max_iter=4, kernel="linear", random_state=0, **options)
    primal = Perceptron(1, 4, init_scale=0, random_state=0, **options)
    assert [step[:2] for step in dual.steps(*data)] == [step[:2] for step in primal.steps(*data)]
    assert np.allclose([*dual.coef_[0], dual.b], get_weights(primal))


@pytest.mark.parametrize(("gamma", "used"), [(0.3, 0.3), (None, 1 / 5)])
def test_the_rbf_kernel(gamma, used):
    model = KernelPerceptron(gamma=gamma).fit([[0, 0], [2, 4]], [1, -1])  # variances 1 and 4
    assert np.isclose(model.decision_function([1, 0]), np.exp(-used) - np.exp(-17 * used))
    assert not hasattr(model, "coef_")


def test_the_kernel_perceptron_on_random_mistakes_and_many_samples():
    X, y, _, _ = datasets.separable(1100, 2, 0.3)
    model = KernelPerceptron(order="random_mistake", random_state=0).fit(X, y)
    assert set(model.errors_) == {0, 1}
    assert model.score(X, y) == 1


@st.composite
def generate_multiclass_data(draw):
    """Whole numbers, and the labels that some weight matrix gives them without a tie."""
    generator = np.random.RandomState(draw(seeds))
    n, d, k = draw(st.integers(5, 300)), draw(st.integers(1, 6)), draw(st.integers(2, 6))
    X = generator.randint(-4, 5, (n, d))
    y = np.argmax(X @ generator.randint(-2, 3, (d, k)) + np.arange(k) / k, axis=1)
    return X, y, np.arange(k)


@given(generate_multiclass_data(), st.integers(0, 3), etas)
def test_multiclass_agrees_with_the_plain_function(data, n_noisy, eta):
    X, y, classes = data
    y[:n_noisy] = 0
    X, y = np.vstack([X, np.outer(classes, X[0])]), np.append(y, classes)  # every class appears
    W, b = textbook.multiclass(X, y, eta, max_iter=6)
    model = fit_model(X, y, MulticlassPerceptron, {"classes": classes}, learning_rate=eta)
    assert (model.w.tolist(), model.b.tolist()) == (W.tolist(), b.tolist())
    assert model.converged_ == (model.errors_[-1] == 0)


@given(generate_multiclass_data(), orders)
def test_multiclass_converges_when_a_weight_matrix_separates_the_data(data, order):
    X, y, classes = data
    model = fit_model(X, y, MulticlassPerceptron, {"classes": classes}, max_iter=10**5, order=order)
    assert model.converged_
    assert (model.predict(X) == y).all()


def test_multiclass_online_and_step_by_step():
    X, y = datasets.iris(datasets.IRIS_SPECIES, names=True)
    online, classes = MulticlassPerceptron(1, init_scale=0), ["virginica", "setosa", "versicolor"]
    for k in range(0, 150, 10):
        online.partial_fit(X[k : k + 10], y[k : k + 10], classes)
    whole = MulticlassPerceptron(1, 1, init_scale=0)
    assert np.allclose(online.w, fit_model(X, y, MulticlassPerceptron, max_iter=1).w)
    steps = list(whole.steps(X, y, classes=classes))
    assert online.classes_.tolist() == sorted(classes)
    assert whole.classes_.tolist() == classes
    assert [step.b.tolist() for step in steps] == [[-1, 1, 0], [-1, 0, 1], [0, 0, 0]]
    start = {"w0": np.ones((3, 2)), "b0": [1, 2, 3]}
    model = fit_model(X, y, MulticlassPerceptron, start, fit_bias=False)
    assert model.b.tolist() == [1, 2, 3]
    assert np.allclose(model.w.sum(axis=0), 3)


@pytest.mark.parametrize(
    ("y", "start", "message"),
    [
        ([1, 1, 1, 1], {}, "one class"),
        ([0.1, 0.2, 0.3, 0.4], {}, "continuous"),
        ([0, 1, 2, 2], {"classes": [0, 1]}, "y has the label 2"),
        ([0, 1, 2, 2], {"classes": [0, 1, 2, 2]}, "different labels"),
        ([0, 1, 2, 2], {"classes": range(1001)}, "MAX_CLASSES"),
        ([0, 1, 2, 2], {"w0": [1]}, "shape"),
        ([0, 1, 2, 2], {"b0": [1, 2]}, "b0"),
    ],
)
def test_multiclass_invalid_input_is_rejected(y, start, message):
    with pytest.raises(ValueError, match=message):
        MulticlassPerceptron().fit([[1], [2], [3], [4]], y, **start)


def test_multiclass_takes_fractional_labels_and_weights_set_by_hand():
    X, y = np.eye(4).tolist() * 2, [0.5, 1.5, 2.5, 3.5] * 2
    assert MulticlassPerceptron(init_scale=0).fit(X, y).predict(X).tolist() == y
    model = MulticlassPerceptron()
    model.w = np.eye(3)
    with pytest.raises(ValueError, match=r"classes_ is .*; expected 3 labels"):
        model.predict([0, 1, 0])


def test_averaging_forgets_the_epochs_that_never_ran():
    X, y = datasets.article_blobs()
    model = AveragedPerceptron(random_state=0).fit(X, y)
    for _ in range(10):
        model.partial_fit(X, -y)
    assert model.score(X, -y) > 0.9


@pytest.mark.parametrize("stop", [2, 4, 9])
def test_stopping_part_way_leaves_the_selected_weights(stop):
    X, y = OVERLAPPING
    averaged = AveragedPerceptron(1, init_scale=0, margin=0, order="fixed")
    steps = averaged.steps(X, y)
    last = next(itertools.islice(steps, stop - 1, None))
    rows = np.arange(last.epoch * 100 + last.row + 1) % 100
    w, b = textbook.averaged(X[rows], y[rows], max_iter=1)
    assert np.allclose(get_weights(averaged), [*w, b])
    rows = np.append(rows, range(100))
    w, b = textbook.averaged(X[rows], y[rows], max_iter=1)
    assert np.allclose(get_weights(averaged.partial_fit(X, y)), [*w, b])

    pocket = PocketPerceptron(1, init_scale=0, margin=0, random_state=0)
    steps = pocket.steps(X, y)
    next(itertools.islice(steps, 10 * stop - 1, None))
    w, b = textbook.pocket(X, y, max_iter=10 * stop)
    assert np.allclose(get_weights(pocket), [*w, b])


@pytest.mark.parametrize("model_class", [PocketPerceptron, KernelPerceptron])
def test_what_cannot_learn_online_says_why(model_class):
    with pytest.raises(ValueError, match=r"(one batch|one weight per sample)"):
        model_class().partial_fit(*OVERLAPPING)


def test_the_default_pocket_scores_all_samples_only_max_iter_times():
    X, y, _, _ = datasets.separable(2000, 5)
    y[::10] *= -1
    model = PocketPerceptron(random_state=0).fit(X, y)
    assert sum(model.errors_) == 1000
    assert model.score(X, y) > 0.88


def test_an_average_stays_correct_after_a_clean_partial_fit():
    X, y = datasets.iris()
    model = AveragedPerceptron(1, init_scale=0, random_state=0).fit(X, y)
    assert [model.partial_fit(X, y).score(X, y) for _ in range(5)] == [1] * 5
    assert model.errors_[-5:] == [0] * 5


def test_a_pocket_that_converged_returns_the_weights_that_converged():
    X, y = [[1], [-1]], [1, -1]  # the start is already right, but only the end has the margin
    model = PocketPerceptron(1, margin=5, random_state=0).fit(X, y, w0=[1])
    assert model.converged_
    assert (model.decision_function(X) * y).min() > 5


def test_a_batch_is_one_step():
    """The exercise of Duda, Hart and Stork, chapter 5."""
    x1 = [0.1, 6.8, -3.5, 2, 4.1, 3.1, -0.8, 0.9, 5, 3.9]
    x2 = [1.1, 7.1, -4.1, 2.7, 2.8, 5, -1.3, 1.2, 6.4, 4]
    x1 += [7.1, -1.4, 4.5, 6.3, 4.2, 1.4, 2.4, 2.5, 8.4, 4.1]
    x2 += [4.2, -4.3, 0, 1.6, 1.9, -3.2, -4, -6.1, 3.7, -2.2]
    X, y = np.column_stack([x1, x2]), np.repeat([1, -1], 10)
    steps = list(BatchPerceptron(1, init_scale=0, margin=0).steps(X, y))
    assert len(steps) == 23
    assert np.allclose(get_weights(steps[-1]), [-30.4, 34.1, 34])
    for k, step in enumerate(steps, 1):
        assert np.allclose(get_weights(step), np.append(*textbook.batch(X, y, max_iter=k)))


@pytest.mark.filterwarnings("error")
def test_an_average_has_converged_only_if_the_average_is_correct():
    X, y = datasets.iris()
    short, long = (
        AveragedPerceptron(1, epochs, init_scale=0, order="fixed").fit(X, y) for epochs in (6, 100)
    )
    assert short.errors_[-1] == 0
    assert short.score(X, y) < 1
    assert not short.converged_
    assert long.converged_
    model = AveragedPerceptron(1, 5, init_scale=0, order="random_mistake", random_state=0)
    assert np.allclose(np.mean([step.w for step in model.steps(*OVERLAPPING)], axis=0), model.w)


def test_the_default_kernels():
    model = KernelPerceptron(kernel="polynomial").fit([[1], [-1]], [1, -1])
    assert model.decision_function([2]) == 3**2 - 1
    near, far = (
        KernelPerceptron().fit(np.array([[0], [2], [3]]) * k, [1, -1, 1]) for k in (0.1, 1)
    )
    assert np.isclose(near.decision_function([0.4]), far.decision_function([4]))


def test_the_default_average_learns_data_that_is_sorted_by_class():
    generator = np.random.RandomState(0)
    y = np.repeat([-1, 1], 100)
    X = 0.5 + 0.1 * generator.randn(200, 20) + 0.02 * y[:, None]
    assert (
        AveragedPerceptron(max_iter=100, order="fixed", random_state=0).fit(X, y).score(X, y) < 0.6
    )
    assert AveragedPerceptron(max_iter=100, random_state=0).fit(X, y).score(X, y) > 0.75


def create_interrupted_class(model_class, update_count):
    """Return a subclass that raises KeyboardInterrupt after `update_count` updates."""
    counter = itertools.count()

    class Interrupted(model_class):
        def update(self, x, y, eta):
            if next(counter) == update_count:
                raise KeyboardInterrupt
            super().update(x, y, eta)

    return Interrupted


@pytest.mark.parametrize("model_class", [PocketPerceptron, AveragedPerceptron])
@pytest.mark.parametrize("method", ["fit", "steps"])
def test_an_interrupted_model_has_its_selected_weights(model_class, method):
    expected = model_class(1, init_scale=0, random_state=0)
    last_step = next(itertools.islice(expected.steps(*OVERLAPPING), 39, None))
    model = create_interrupted_class(model_class, 40)(1, init_scale=0, random_state=0)
    with pytest.raises(KeyboardInterrupt):
        list(getattr(model, method)(*OVERLAPPING))
    assert get_weights(model) == get_weights(expected)
    assert get_weights(model) != get_weights(last_step)


def test_an_interrupted_batch_keeps_the_weights_of_its_last_epoch():
    model = create_interrupted_class(BatchPerceptron, 10)(init_scale=0)
    with pytest.raises(KeyboardInterrupt):
        model.fit(*OVERLAPPING)
    assert get_weights(model) == [0] * 5


def test_an_interrupted_partial_fit_has_not_converged():
    model = create_interrupted_class(Perceptron, 1)().fit([[-1], [1]], [-1, 1], w0=[0.01])
    with pytest.raises(KeyboardInterrupt):
        model.partial_fit([[5], [5]], [-1, 1])
    assert not model.converged_


def test_the_standard_batch_makes_no_call_per_sample():
    assert count_calls(lambda: fit_model(*OVERLAPPING, BatchPerceptron), "update") == 0


def test_multiclass_predict_never_holds_all_scores():
    model, X = MulticlassPerceptron(), np.linspace(-1, 1, 20_000)[:, None]
    model.w, model.classes_ = np.arange(1000.0)[:, None], np.arange(1000)
    assert measure_peak_memory(lambda: model.predict(X)) < 8 * 20_000 * 1000 / 3
    assert model.predict(X).tolist() == [0] * 10_000 + [999] * 10_000
