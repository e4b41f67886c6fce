"""The perceptron's theorems and input guards, tested on data from Hypothesis.  [A 2.2, 5.3]

Each test states one property. Most of the data is integers, so that rounding plays no part.
Run them with `python test_properties.py`, or with pytest. Each run tries new inputs, unless the
environment variable CI is set.
"""

import io
import math
import pickle
import re
import sys
import traceback
import warnings
from contextlib import redirect_stdout
from fractions import Fraction

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from perceptron_lab import article_a, article_b, datasets, geometry, plotting, textbook
from perceptron_lab.perceptron import Perceptron, train
from perceptron_lab.variants import MulticlassPerceptron

QUICK = settings(max_examples=50, deadline=None)
THOROUGH = settings(max_examples=150, deadline=None)

seeds = st.integers(0, 2**32 - 1)
orders = st.sampled_from(["fixed", "shuffle", "random_mistake"])
ties = st.sampled_from(["positive", "negative"])
labels = st.sampled_from([-1, 1])
separable_data = st.builds(
    datasets.separable,
    n=st.integers(2, 200),
    d=st.integers(1, 10),
    margin=st.floats(0.2, 2),
    seed=seeds,
)


@st.composite
def generate_small_data(draw):
    """A few samples of small integers, with any labels that include both classes."""
    n, d = draw(st.integers(2, 12)), draw(st.integers(1, 4))
    X = draw(arrays(float, (n, d), elements=st.integers(-4, 4), fill=st.nothing()))
    other_labels = draw(st.lists(labels, min_size=n - 2, max_size=n - 2))
    y = draw(st.permutations([-1, 1, *other_labels]))
    return X, np.array(y)


@st.composite
def generate_large_data(draw):
    """Hundreds of samples, with few or many labels flipped, so that block scoring is used."""
    n, d = draw(st.integers(50, 600)), draw(st.sampled_from([2, 5, 300]))
    X, y, _, _ = datasets.separable(n, d, margin=0.5, seed=draw(seeds))
    flip_count = draw(st.sampled_from([0, 0, 1, 10]))
    y[:flip_count] *= -1
    return (4 * X).round(), y


small_data = generate_small_data()
any_data = small_data | generate_large_data()


def fit_model(X, y, model_class=Perceptron, fit_options=None, **options):
    """Train from zero, at rate 1, for 6 epochs. Unlike `fit`, `steps` emits no warning."""
    defaults = {"learning_rate": 1, "max_iter": 6, "init_scale": 0, "random_state": 0}
    model = model_class(**(defaults | options))
    for _ in model.steps(X, y, **(fit_options or {})):
        pass
    return model


def fit_silently(model, X, y):
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        return model.fit(X, y)


def get_weights(model):
    """Return w, followed by b."""
    return [*model.w, model.b]


def append_ones(X):
    return np.column_stack([X, np.ones(len(X))])


def create_models():
    """Return one model of each class: article A's, article B's and perceptron.py's."""
    return article_a.Perceptron(max_iter=6), article_b.Perceptron(n_iter=6), Perceptron(max_iter=6)


def is_rejected(function, *arguments):
    try:
        function(*arguments)
    except ValueError:
        return True
    return False


def assert_rejected_by_all(valid_data, invalid_data):
    """`train` and each class reject `invalid_data`. A trained model is left exactly as it was."""
    assert is_rejected(train, *invalid_data)
    for model in create_models():
        state = pickle.dumps(fit_silently(model, *valid_data))
        assert is_rejected(model.fit, *invalid_data)
        assert pickle.dumps(model) == state


@QUICK
@given(separable_data, orders, seeds)
def test_it_converges_on_separable_data(data, order, seed):
    """If the classes are linearly separable, it converges: from any weights, in any order."""
    X, y, _, _ = data
    model = Perceptron(max_iter=10**5, order=order, random_state=seed).fit(X, y)
    assert model.converged_
    assert model.errors_[-1] == 0
    assert (model.predict(X) == y).all()


@QUICK
@given(separable_data, orders)
def test_updates_stay_within_novikoffs_bound(data, order):
    """From zero, the perceptron makes at most (R / gamma)**2 updates.

    Proof. Append a 1 to each sample x, and write v for (w, b). Let every |x| <= R. The data is
    separable, so some u of norm 1 has y * (u . x) >= gamma > 0 for every sample.

    1. An update replaces v with v + y * x. So u . v grows by y * (u . x), at least gamma.
       After k updates, u . v >= k * gamma.
    2. |v + y * x|² = |v|² + 2 * y * (v . x) + |x|². The sample was a mistake, so the middle term
       is at most 0, and |v|² grows by at most R². After k updates, |v|² <= k * R².
    3. u has norm 1, so u . v <= |v|. Together: k * gamma <= sqrt(k) * R.

    So k <= (R / gamma)**2. The test checks steps 1 and 2 after every update.
    """
    X, y, w, b = data
    u = np.append(w, b) / math.hypot(*w, b)
    R = np.linalg.norm(append_ones(X), axis=1).max()
    gamma = (y * (append_ones(X) @ u)).min()
    model = Perceptron(1, 10**5, init_scale=0, order=order, margin=0, random_state=0)
    for k, step in enumerate(model.steps(X, y), start=1):
        v = np.append(step.w, step.b)
        assert u @ v >= k * gamma - 1e-9
        assert v @ v <= k * R**2 + 1e-9
    bound = geometry.mistake_bound(X, y)  # it uses the best u, so it is the smallest bound
    assert 0 < sum(model.errors_) <= bound
    assert bound <= (R / gamma) ** 2 * 1.000001


@QUICK
@given(small_data, seeds, st.sampled_from([0.01, 0.5, 3]))
def test_an_update_is_a_gradient_step_on_the_perceptron_loss(data, seed, eta):
    """The rule is stochastic gradient descent on the loss max(0, -y * z).  [B 2.2]

    The gradient here is numerical, so it does not assume the formula that it confirms.
    """
    x, label = data[0][0], data[1][0]
    v = np.random.RandomState(seed).randint(-3, 4, len(x) + 1).astype(float)  # w, and then b
    v[-1] += 0.5  # so that z is not 0, where the loss has no gradient

    def compute_loss(v):
        return max(0, -label * (v[:-1] @ x + v[-1]))

    gradient = []
    for offset in 0.01 * np.eye(len(v)):
        gradient.append((compute_loss(v + offset) - compute_loss(v - offset)) / 0.02)
    fit_options = {"w0": v[:-1], "b0": v[-1], "classes": [-1, 1]}
    model = fit_model([x], [label], fit_options=fit_options, learning_rate=eta, max_iter=1)
    assert np.allclose(get_weights(model), v - eta * np.array(gradient))


@THOROUGH
@given(any_data, st.integers(1, 6))
def test_the_class_agrees_with_the_plain_function(data, epochs):
    """Scoring in blocks changes the speed, and nothing else."""
    w, b = train(*data, max_iter=epochs)
    assert get_weights(fit_model(*data, max_iter=epochs)) == [*w, b]


@QUICK
@given(seeds, st.integers(2, 30), st.sampled_from([2, 3]), st.booleans(), ties, st.booleans())
def test_blocks_never_change_an_update(seed, d, class_count, shuffles, tie, has_margin):
    """This holds even on data with one decimal place, where rounding decides many ties."""
    generator = np.random.RandomState(seed)
    X = generator.randint(-2, 3, (200, d))
    W = generator.randint(-1, 2, (class_count, d))
    y = (X @ W.T + 0.5 * generator.rand(200, class_count)).argmax(axis=1)  # ties fall at random
    options = {"order": "shuffle" if shuffles else "fixed", "random_state": 0}
    model_class, w0 = MulticlassPerceptron, W / 10
    if class_count == 2:
        model_class, w0 = Perceptron, (W[1] - W[0]) / 10
        options |= {"tie": tie, "margin": 0.01 if has_margin else None}

    class RowByRow(model_class):
        def is_mistake(self, y, z):  # an overridden method turns blocks off
            return super().is_mistake(y, z)

    updates = []
    for model in (model_class(0.1, 8, **options), RowByRow(0.1, 8, **options)):
        steps = model.steps(X / 10, y, w0=w0, classes=range(class_count))
        updates.append([(step.epoch, step.row, step.w.tolist()) for step in steps])
    assert updates[0] == updates[1]


@QUICK
@given(any_data, seeds, st.sampled_from([0.01, 0.1, 1]))
def test_article_a_agrees_with_the_class(data, seed, eta):
    """From the same initial weights, both make the same updates."""
    X, y = append_ones(data[0]), data[1]
    np.random.seed(seed)
    article_model = fit_silently(article_a.Perceptron(eta, max_iter=6), X, y)
    model = fit_silently(Perceptron(eta, 6, fit_bias=False, random_state=seed), X, y)
    assert article_model.w.tolist() == model.w.tolist()
    assert article_model.errors_ == model.errors_


@QUICK
@given(any_data, seeds, st.sampled_from([0.01, 0.1, 1]))
def test_article_b_agrees_with_the_class_at_twice_the_rate(data, seed, eta):
    """Its update is eta * (y - prediction) * x, and that difference is 2 or -2."""
    np.random.seed(seed)
    article_model = article_b.Perceptron(eta, n_iter=6).fit(*data)
    model = fit_silently(Perceptron(2 * eta, 6, random_state=seed), *data)
    assert get_weights(article_model) == get_weights(model)
    assert article_model.errors_ == model.errors_


@QUICK
@given(small_data, ties, seeds)
def test_the_step_function_has_two_outputs(data, tie, seed):
    """A positive score gives +1, a negative score gives -1, and `tie` decides a score of 0."""
    model = fit_model(*data, tie=tie)
    X = np.random.RandomState(seed).randint(-3, 4, (50, len(model.w)))
    expected = np.sign(X @ model.w + model.b)
    expected[expected == 0] = 1 if tie == "positive" else -1
    assert (model.predict(X) == expected).all()


@QUICK
@given(any_data)
def test_the_two_tie_rules_are_symmetric(data):
    """Negate the labels and swap the tie rule, and the weights only change their sign."""
    X, y = data
    model = fit_model(X, y, tie="negative")
    negated_model = fit_model(X, -y, tie="positive")
    assert get_weights(model) == [-weight for weight in get_weights(negated_model)]


@QUICK
@given(small_data, st.integers(-20, 20))
def test_from_zero_the_learning_rate_only_rescales(data, exponent):
    """The same samples cause updates, so no learning rate can make a perceptron diverge."""
    eta = 2.0**exponent  # a power of two multiplies without rounding
    model, scaled_model = fit_model(*data), fit_model(*data, learning_rate=eta)
    assert scaled_model.errors_ == model.errors_
    assert get_weights(scaled_model) == [eta * weight for weight in get_weights(model)]


@QUICK
@given(small_data)
def test_the_bias_is_the_weight_of_a_column_of_ones(data):
    """So article A's X_with_bias and article B's b are equivalent."""
    X, y = data
    model_with_bias = fit_model(X, y)
    model_with_ones = fit_model(append_ones(X), y, fit_bias=False)
    assert model_with_ones.w.tolist() == get_weights(model_with_bias)
    assert model_with_ones.b == 0


@THOROUGH
@given(st.integers(8, 40), seeds, orders, labels)
def test_converged_means_that_every_sample_is_correct(d, seed, order, label):
    """This holds even on data with one decimal place, where rounding decides a tie."""
    generator = np.random.RandomState(seed)
    X = generator.randint(-9, 10, (24, d))
    w = np.append(1, generator.randint(-9, 10, d - 1))
    X[9, 0] -= X[9] @ w  # in exact arithmetic, X[9] is now on the decision boundary
    y = np.where(X @ w == 0, label, np.sign(X @ w))
    fit_options = {"w0": w / 10, "classes": [-1, 1]}
    options = {"learning_rate": 0.1, "max_iter": 1000, "order": order}
    model = fit_model(X / 10, y, fit_options=fit_options, **options)
    assert model.converged_ == (model.errors_[-1] == 0)
    if model.converged_:
        assert (model.predict(X / 10) == y).all()


@THOROUGH
@given(
    small_data, seeds, ties, st.sampled_from([None, 0, 3]), st.integers(0, 20), st.integers(0, 6)
)
def test_the_table_follows_exact_fractions(data, seed, tie, margin, rate_digits, feature_digits):
    """`table` gives the answer on paper, even with a tiny rate or tiny features.  [A 2.1]"""
    X, y = data[0].astype(int) * Fraction(1, 10**feature_digits), data[1].tolist()
    generator, unit = np.random.RandomState(seed), Fraction(1, 10**rate_digits)
    eta, b = unit * generator.randint(1, 4), unit * generator.randint(-4, 5)
    w = unit * generator.randint(-4, 5, X.shape[1])
    model = Perceptron(float(eta), 8, tie=tie, margin=margin and float(margin * unit))
    plotting.table(model, X.astype(float), y, w0=w.astype(float), b0=float(b), max_visits=0)
    for expected_count in model.errors_:
        mistake_count = 0
        for x, label in zip(X, y):
            z = w @ x + b
            is_wrong = (z >= 0 if tie == "positive" else z > 0) != (label > 0)
            if is_wrong if margin is None else label * z <= margin * unit:
                w, b = w + eta * label * x, b + eta * label
                mistake_count += 1
        assert mistake_count == expected_count
    assert np.allclose(get_weights(model), [*map(float, w), float(b)], 1e-9, 1e-12 * unit)


@QUICK
@given(small_data, seeds, st.sampled_from([0.1, 0.25, 1]), st.sampled_from([-1, 0]))
def test_print_steps_agrees_with_the_table(data, seed, eta, negative_label):
    """Both list the same visits, scores and weights, with either pair of labels.  [A 2.1]"""
    X, y = data[0] / 10, np.where(data[1] > 0, 1, negative_label)
    b, *w = np.random.RandomState(seed).randint(-3, 4, X.shape[1] + 1) / 10
    with redirect_stdout(io.StringIO()) as output:
        textbook.print_steps(X, y, w, b, eta, max_iter=5)
    table = plotting.table(Perceptron(eta, 5), X, y, w0=w, b0=b)

    def parse_visits(text):
        return [re.split(" {2,}", line) for line in re.findall(r"(?m)^ *(\d.*)", text)]

    steps, visits = parse_visits(output.getvalue()), parse_visits(table)
    assert len(steps) == len(visits) >= len(y)
    for (epoch, x, label, z, prediction, _, _, *weights), visit in zip(steps, visits):
        assert [epoch, x, z] == [visit[0], visit[2], visit[4]]
        assert visit[5:] == (["right"] if prediction == label else ["wrong", *weights])


@QUICK
@given(st.floats(1e-6, 1e6), orders)
def test_xor_never_converges(eta, order):
    """XOR is not linearly separable, so every epoch has a mistake."""
    model = fit_model(*datasets.logic_gate("xor"), learning_rate=eta, max_iter=50, order=order)
    assert not model.converged_
    assert len(model.errors_) == 50
    assert 0 not in model.errors_


@QUICK
@given(small_data)
def test_online_learning_is_the_same_rule(data):
    """Passing one sample at a time to partial_fit is one epoch of fit."""
    online_model = Perceptron(1, init_scale=0)
    for x, label in zip(*data):
        online_model.partial_fit([x], [label], classes=[-1, 1])
    assert get_weights(online_model) == get_weights(fit_model(*data, max_iter=1))


@QUICK
@given(small_data, st.sampled_from([math.nan, math.inf, -math.inf]), st.integers(0, 1000))
def test_nan_or_infinity_anywhere_is_rejected(data, value, index):
    """It would corrupt every score, and raise no error.  [A 5.3]"""
    X, y = append_ones(data[0]), data[1]
    table = np.column_stack([X, y])
    table.flat[index % table.size] = value
    assert_rejected_by_all((X, y), (table[:, :-1], table[:, -1]))


@QUICK
@given(small_data, labels)
def test_one_class_is_rejected(data, label):
    """With one class there is no decision boundary to learn.  [A 5.3]"""
    X, y = append_ones(data[0]), data[1]
    assert_rejected_by_all((X, y), (X[y == label], y[y == label]))


@QUICK
@given(small_data, st.data())
def test_every_prediction_is_plus_or_minus_one(data, source):
    """This holds for any new samples, and also for a score of exactly 0.  [A 3.1]"""
    X, y = append_ones(data[0]), data[1]
    new_X = source.draw(arrays(float, (5, X.shape[1]), elements=st.floats(-1e9, 1e9)))
    new_X[0] = 0
    for model in create_models():
        assert set(fit_silently(model, X, y).predict(new_X)) <= {-1, 1}


if __name__ == "__main__":
    tests = [test for name, test in globals().items() if name.startswith("test_")]
    failure_count = 0
    for test in tests:
        print(test.__name__)
        try:
            test()
        except Exception:
            traceback.print_exc()
            failure_count += 1
    print(f"{len(tests) - failure_count} passed, {failure_count} failed")
    sys.exit(1 if failure_count else 0)
