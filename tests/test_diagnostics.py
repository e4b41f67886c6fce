"""Each diagnosis names the true cause, and its fix cures the case."""

import pickle
import re
import threading
from pathlib import Path

import numpy as np
import pytest
import students
from helpers import AND, GUIDE, OVERLAPPING, XOR, Adaline, Momentum, create_model
from sklearn import datasets as sklearn_datasets
from sklearn import linear_model, tree

from perceptron_lab import datasets, deploy, geometry
from perceptron_lab.beyond import LinearSVM
from perceptron_lab.checker import check
from perceptron_lab.diagnostics import diagnose, fixes
from perceptron_lab.geometry import margin
from perceptron_lab.perceptron import Perceptron, train
from perceptron_lab.variants import BatchPerceptron, KernelPerceptron, MulticlassPerceptron

pytestmark = pytest.mark.filterwarnings("ignore::perceptron_lab.perceptron.ConvergenceWarning")
BLOBS, LABELS = datasets.article_blobs()
BADLY_SCALED_DATA = [[-10, -1e-3], [10, -1e-3], [-9, 1e-3], [9, 1e-3]], [-1, -1, 1, 1]
SMALL_MARGIN_DATA = [[-1, -1], [1, 1], [0.1, 0.1 + 1e-5], [-1, 1], [1, -1]], [-1, -1, 1, 1, -1]
SLOW = "separable but slow: "


def apply_fix(cause, model, X, y):
    before, diagnosis = pickle.dumps(model), diagnose(model, X, y)
    assert diagnosis.cause == cause
    assert f"\n## {diagnosis.entry}\n" in GUIDE
    assert pickle.dumps(model) == before
    scope = {"np": np, "model": model, "X": X, "y": y}
    exec(diagnosis.code, scope)
    if "scaler" in scope:
        assert scope["X"] is X
        return scope["model"], scope["scaler"].transform(X), y
    return scope["model"], scope["X"], scope["y"]


@pytest.mark.parametrize(
    ("cause", "options", "X", "y"),
    [
        (SLOW + "far from the origin", {}, [[101], [102]], [-1, 1]),
        (SLOW + "badly scaled", {}, *BADLY_SCALED_DATA),
        (SLOW + "a large start", {"init_scale": 1e6, "random_state": 2}, BLOBS, LABELS),
        (SLOW + "too few epochs", {"max_iter": 2}, *datasets.separable(50, 3, 0.01)[:2]),
        ("separable but slow", {"max_iter": 100}, *SMALL_MARGIN_DATA),
        ("needs a bias", {"fit_bias": False}, [[1], [2]], [-1, 1]),
        ("no update ever made", {"init_scale": 1}, [[-1], [1]], [-1, 1]),
    ],
)
def test_the_fix_makes_it_learn(cause, options, X, y):
    model = Perceptron(**{"random_state": 0} | options).fit(X, y)
    model, X, y = apply_fix(cause, model, X, y)
    assert model.converged_
    assert model.score(X, y) == 1
    assert any(model.errors_) or cause != "no update ever made"


@pytest.mark.parametrize("scale", [1, 1e6])
def test_inseparable_data_gets_a_better_line(scale):
    X, y = BLOBS * [scale, 1], np.append(LABELS[:-1], 1)
    before = (model := Perceptron(init_scale=0).fit(X, y)).score(X, y)
    model, X, y = apply_fix("not separable", model, X, y)
    assert model.score(X, y) == 63 / 64 > before


def test_a_small_margin_is_widened():
    X, y = [[-1.01], [1]], [-1, 1]
    model = Perceptron(init_scale=0).fit(X, y)
    model, X, y = apply_fix("converged with a thin margin", model, X, y)
    assert margin(model, X, y) > 0.3
    assert diagnose(model, X, y).cause == "healthy"


def test_nan_samples_are_dropped():
    X = np.vstack([BLOBS, [np.nan, 1]])
    model, X, y = apply_fix("NaN or infinity", Perceptron(init_scale=0), X, [*LABELS, 1])
    assert len(X) == 64
    assert model.fit(X, y).score(X, y) == 1


def test_one_class_in_the_labels():
    apply_fix("one class in the labels", Perceptron(), BLOBS[:30], LABELS[:30])
    X, _, y, _ = datasets.train_test_split(BLOBS, LABELS, 0.5)
    assert Perceptron(init_scale=0).fit(X[:30], y[:30]).converged_


def test_test_samples_never_explain_training():
    for seed in range(20):
        X, X_test, y, y_test = datasets.train_test_split(*OVERLAPPING, seed=seed)
        model = Perceptron(max_iter=50, random_state=0).fit(X, y)
        diagnosis = diagnose(model, X_test, y_test)
        assert diagnosis.cause in ("new rows", "healthy")
        assert not diagnosis.code
    for rows in (slice(50), slice(50, None)):  # as many rows, or the same first rows
        model.fit(X[rows], y[rows])
        assert diagnose(model, X[20:70][: len(y[rows])], y[20:70][: len(y[rows])]).code == ""
        assert diagnose(model, X, -y).cause == "new rows"


def test_the_training_samples_are_recognised_in_any_order():
    X, y = OVERLAPPING
    diagnosis = diagnose(Perceptron(max_iter=50, init_scale=0).fit(X, y), X[::-1], y[::-1])
    assert diagnosis.cause == "not separable"
    assert "assume" not in diagnosis.evidence


def test_a_model_with_no_record_of_its_samples_is_not_told_that_scaling_is_missing(tmp_path):
    deploy.save(Perceptron(max_iter=50, random_state=0).fit(*OVERLAPPING), tmp_path / "m.npz")
    models = [deploy.load(tmp_path / "m.npz"), create_model(*train(*OVERLAPPING, max_iter=5))]
    models += [
        model_class().fit(*OVERLAPPING)
        for model_class in (students.VectorisedModel, linear_model.Perceptron)
    ]
    for model in models:
        diagnosis = diagnose(model, *OVERLAPPING)
        assert diagnosis.cause == "not separable"
        assert "are assumed" in diagnosis.evidence


def test_inseparable_data_far_from_the_origin_is_standardised():
    X, y = np.arange(101.5, 111)[:, None], [0, 0, 0, 0, 1, 0, 1, 1, 1, 1]
    model = Perceptron(random_state=0).fit(X, y)
    assert model.score(X, y) == 0.5
    assert "90.0%" in diagnose(model, X, y).fix
    model, X, y = apply_fix("not separable", model, X, y)
    assert model.score(X, y) == 0.9


class BatchAdaline(Adaline, BatchPerceptron):
    pass


class OwnAdaline:
    def __init__(self, eta, epochs):
        self.eta, self.epochs = eta, epochs

    def fit(self, X, y):
        self.w, self.b, X = np.zeros(1), 0, np.array(X)
        for _ in range(self.epochs):
            error = y - (X @ self.w + self.b)
            self.w, self.b = self.w + self.eta * error @ X, self.b + self.eta * error.sum()
        return self

    def predict(self, X):
        return np.where(X @ self.w + self.b >= 0, 1, -1)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("epochs", [8, 20, 900])
@pytest.mark.parametrize("model_class", [BatchAdaline, OwnAdaline])
def test_a_diverged_adaline_needs_a_smaller_rate(model_class, epochs):
    np.random.seed(0)
    X, y = [[4], [6]], [-1, 1]
    model, _, _ = apply_fix("diverged", model_class(0.1, epochs).fit(X, y), X, y)
    assert abs(model.w.item()) < 1


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_model_that_overflowed_can_be_asked_about_new_samples():
    model = BatchAdaline(0.1, 900, init_scale=0).fit([[4], [6]], [-1, 1])
    diagnosis = diagnose(model, [[40], [60], [70]], [-1, 1, 1])
    assert (diagnosis.cause, diagnosis.code) == ("new rows", "")


def test_large_weights_alone_are_not_divergence():
    for model in (
        Perceptron(1e9, 5),
        Momentum(learning_rate=1e9, max_iter=5),
        students.VectorisedModel(1e9),
    ):
        np.random.seed(0)
        assert diagnose(model.fit(*XOR), *XOR).cause == "not separable"
    assert "could not be tried" in diagnose(create_model([1e11], 2e10), [[4], [6]], [-1, 1]).fix


def test_the_fix_for_a_small_margin_has_a_measured_margin():
    X, y = [[100], [101]], [-1, 1]
    model = Perceptron(1, 5000).fit(X, y, w0=[1], b0=-100.01)
    model.errors_ = [1, 0]
    model, X, y = apply_fix("converged with a thin margin", model, X, y)
    assert margin(model, X, y) > 0.4


@pytest.mark.parametrize("epochs", [3, 10, 30, 100])
def test_a_model_trained_on_raw_samples_is_not_told_that_scaling_is_missing(epochs):
    model = Perceptron(max_iter=epochs, init_scale=0).fit(*OVERLAPPING)
    assert diagnose(model, *OVERLAPPING).cause == "not separable"


def test_new_samples():
    model = Perceptron(init_scale=0).fit(BLOBS, LABELS)
    diagnosis = diagnose(model, [[3, 3], [-3, -3], [4, 4]], [1, -1, -1])
    assert diagnosis.cause == "new rows"
    assert diagnosis.evidence.startswith("Misclassified samples: 1 of 3. It")


def test_weights_set_by_hand():
    assert diagnose(create_model([2, 1], -3), *AND).cause == "healthy"
    for w, b in [([2, 1], -3), ([0, 0], 0), ([-1, 5], 0.5)]:
        assert diagnose(create_model(w, b), *XOR).cause == "not separable"
    assert diagnose(create_model([1, 1], 0), *AND).cause == "separable, but not by this model"
    assert diagnose(create_model([1, np.nan], 0), *AND).cause == "NaN or infinity"
    assert (
        diagnose(create_model([2, 1], -3), AND[0], [0, 0, 0, 1]).cause == "the labels do not match"
    )
    assert diagnose(create_model([2, 1], -3), AND[0], [1, -1]).cause == "bad input"


def test_a_loaded_model_that_had_not_converged(tmp_path):
    deploy.save(Perceptron(max_iter=2, init_scale=0).fit(*AND), tmp_path / "m.npz")
    model, X, y = apply_fix(SLOW + "too few epochs", deploy.load(tmp_path / "m.npz"), *AND)
    assert model.score(X, y) == 1


def test_scikit_learns_tol():
    nand = datasets.logic_gate("nand")
    model = linear_model.Perceptron().fit(*nand)
    assert "tol = None" in diagnose(model, *nand).code
    assert diagnose(model, *nand).entry == "scikit-learn stops short"
    model, X, y = apply_fix("stopped by tol", model, *nand)
    assert diagnose(model, X, y).cause == "healthy"
    stump = tree.DecisionTreeClassifier(max_depth=1).fit(*XOR)
    assert diagnose(stump, *XOR).cause == "undecided"
    model = linear_model.Perceptron(max_iter=1, tol=None).fit(*nand)
    assert diagnose(model, *nand).cause == SLOW + "too few epochs"


def test_a_students_model_is_sent_to_the_checker():
    X, y = AND
    model = students.SingleSampleModel()
    model.weights, model.bias = [1, 1], -1.5
    assert diagnose(model, X, y > 0).cause == diagnose(model, X[2:], [0, 1]).cause == "healthy"
    assert diagnose(model, X, y).cause == "the labels do not match"
    model.bias = 0
    assert "checker" in diagnose(model, X, y > 0).fix


def test_a_students_missing_bias_is_not_called_missing_scaling():
    model = students.AugmentedInputModel()
    model.w = np.array([1.0, 1.0])
    diagnosis = diagnose(model, BLOBS + 9, LABELS)
    assert diagnosis.cause == "separable, but not by this model"
    assert diagnosis.fix.count("checker") == 1
    model.w = np.ones(3)
    assert diagnose(model, BLOBS, LABELS).cause == "predict fails"


def test_an_edited_rule_is_not_called_slow():
    class Backwards(Perceptron):
        def update(self, x, y, eta):
            super().update(x, y, -eta)

    assert "checker" in diagnose(Backwards(max_iter=9, init_scale=0).fit(*AND), *AND).fix


@pytest.mark.parametrize("rate", [0.01, 1])
def test_the_margin_option(rate):
    model = Perceptron(rate, 50, margin=100, random_state=0).fit(*datasets.iris())
    assert apply_fix("the margin option", model, *datasets.iris())[0].converged_


def test_a_fix_that_helps_without_converging():
    X, y = sklearn_datasets.load_breast_cancer(return_X_y=True)
    diagnosis = diagnose(Perceptron(max_iter=100, init_scale=0).fit(X, y), X, y)
    assert diagnosis.cause == "separable but slow"
    assert diagnosis.change["standardise"]
    assert float(re.search(r"([\d.]+)%", diagnosis.fix)[1]) > 97


def test_trying_a_fix_is_limited_work(monkeypatch):
    X, y, _, _ = datasets.separable(1000, 10, 1e-4)
    model, calls = Perceptron(max_iter=150, init_scale=0).fit(X + 20, y), []
    update = Perceptron.update
    monkeypatch.setattr(Perceptron, "update", lambda *a: calls.append(0) or update(*a))
    trial = fixes.try_fix(model, X + 20, y, {"max_iter": 10**9})
    assert 0 < len(calls) < fixes.TRIAL_WORK / 8
    assert trial.change == {"max_iter": trial.model.n_iter_}


def test_many_classes():
    X, y = datasets.iris(datasets.IRIS_SPECIES, range(4), names=True)
    model = MulticlassPerceptron(init_scale=0).fit(X, y)
    diagnosis = diagnose(model, X, y)
    assert diagnosis.cause == "not separable"
    proof = re.search(r"average\)(.*)another class", diagnosis.evidence)[1]
    assert min(map(int, re.findall(r"\d+", proof))) >= 50  # no setosa
    X, y = np.array([[100], [101], [102]]), [0, 1, 2]
    model = MulticlassPerceptron(init_scale=0).fit(X, y)
    assert apply_fix(SLOW + "far from the origin", model, X, y)[0].converged_


def test_too_large_or_too_close_is_undecided(monkeypatch):
    X, y = [[0], [1], [1 + 2**-52], [2]], [-1, -1, 1, 1]
    assert "Neither separability" in diagnose(create_model([1], 0), X, y).evidence
    monkeypatch.setattr(geometry, "MAX_SIZE", 1)
    assert diagnose(create_model([1, 1], 0), *AND).cause == "undecided"


def test_the_printed_form():
    text = str(
        diagnose(Perceptron(init_scale=0).fit([[101], [102]], [0, 1]), [[101], [102]], [0, 1])
    )
    assert re.findall(r"(?m)^\w+", text) == ["Cause", "Evidence", "Fix", "Guide"]
    assert "Every prediction is the same" in text
    assert "accuracy of 100.0%" in text
    assert "\n              model.fit(scaler.transform(X), y)\n" in text
    assert Path(re.search(r"Guide: +(.*), \"", text)[1]).is_file()


def test_a_healthy_run_is_called_healthy():
    assert (
        diagnose(Perceptron(0.2, init_scale=0).fit(*datasets.iris()), *datasets.iris()).cause
        == "healthy"
    )


def test_regularisation_is_not_called_slowness():
    X, y = [[0], [1], [2], [2.1]], [-1, -1, -1, 1]
    assert diagnose(LinearSVM().fit(X, y), X, y).cause == "regularised"
    assert diagnose(linear_model.LogisticRegression().fit(X, y), X, y).cause == "regularised"
    assert LinearSVM(C=1000).fit(X, y).converged_


def test_a_curve_is_not_judged_as_a_line():
    X, y = datasets.logic_gate("xor")
    assert diagnose(KernelPerceptron().fit(X, y), X, y).cause == "healthy"
    model = KernelPerceptron(max_iter=1, kernel="polynomial").fit(X, y)
    assert diagnose(model, X, y).cause == SLOW + "too few epochs"
    X, y = [[1], [2], [1]], [1, 1, -1]
    assert diagnose(KernelPerceptron().fit(X, y), X, y).cause == "undecided"
    X, y = XOR
    assert "convex" in diagnose(KernelPerceptron(kernel="linear").fit(X, y), X, y).evidence


@pytest.mark.parametrize("name", ["standardised", "centred", "scaled from 0 to 1"])
def test_each_kind_of_missing_scaling(name):
    X = np.random.RandomState(0).rand(200, 2) ** [1, 3] * [1, 100] + 50
    scaled = {
        "standardised": (X - X.mean(axis=0)) / X.std(axis=0),
        "centred": X - X.mean(axis=0),
        "scaled from 0 to 1": (X - X.min(axis=0)) / np.ptp(X, axis=0),
    }[name]
    b = -np.quantile(scaled.sum(axis=1), 0.9)
    y = np.where(scaled.sum(axis=1) + b >= 0, 1, -1)
    model = Perceptron(fit_bias=False).fit(np.c_[scaled, np.ones(200)], y, w0=[1, 1, b])
    diagnosis = diagnose(model, np.column_stack([X, np.ones(200)]), y)
    assert diagnosis.cause == "missing scaling"
    assert not diagnosis.code
    assert f"When they are {name}, the errors fall to 0" in diagnosis.evidence


def test_scaling_that_only_reaches_the_most_common_class_is_no_evidence():
    X, y = np.arange(100, 120)[:, None], [-1] * 16 + [1] * 4
    assert diagnose(create_model([1], -50), X, y).cause == "separable, but not by this model"


def test_the_proof_names_the_samples_of_each_class():
    diagnosis = diagnose(create_model([1, 1], 0), *XOR)
    assert "rows 0, 3 equals one of rows 1, 2," in diagnosis.evidence


def test_diagnose_leaves_the_random_state_unchanged():
    model = Perceptron(max_iter=5).fit([[101], [102]], [-1, 1])
    state = np.random.get_state()[1].tolist(), np.random.get_state()[2]
    diagnose(model, [[101], [102]], [-1, 1])
    assert state == (np.random.get_state()[1].tolist(), np.random.get_state()[2])


def test_a_right_model_that_still_updates_and_a_zero_start_that_never_did():
    model = Perceptron(0.01, 3, init_scale=0, margin=100).fit(BLOBS, LABELS)
    diagnosis = diagnose(model, BLOBS, LABELS)
    assert (diagnosis.cause, diagnosis.change) == ("the margin option", {"margin": 0})
    model = Perceptron(init_scale=0).fit(BLOBS, LABELS, w0=[1, 1])
    assert diagnose(model, BLOBS, LABELS).cause == "healthy"


def test_a_missing_bias_is_not_blamed_when_a_boundary_through_the_origin_exists():
    model = Perceptron(max_iter=1, fit_bias=False).fit(BLOBS, LABELS, w0=[-9, -9])
    assert diagnose(model, BLOBS, LABELS).cause.startswith(SLOW)


def test_standardising_is_tried_for_many_classes():
    generator = np.random.RandomState(0)
    y = generator.randint(0, 3, 300)
    for signal, helps in [(y + 0.3 * generator.randn(300), True), (generator.randn(300), False)]:
        X = np.column_stack([signal, 1e3 * generator.randn(300)])
        diagnosis = diagnose(MulticlassPerceptron(max_iter=20, init_scale=0).fit(X, y), X, y)
        accuracy = re.search(r"([\d.]+)%", diagnosis.fix)
        assert diagnosis.cause == "not separable"
        assert bool(accuracy and float(accuracy[1]) > 70) == helps


def test_a_constant_column_and_a_dual_model_can_be_slow_too():
    X, y = [[101, 7], [102, 7]], [-1, 1]
    for model in (Perceptron(max_iter=9, init_scale=0), KernelPerceptron(1, 9, kernel="linear")):
        assert diagnose(model.fit(X, y), X, y).cause == SLOW + "far from the origin"


def test_the_fix_keeps_the_scaler_for_new_samples():
    X, y = [[101], [102]], [-1, 1]
    model = Perceptron(init_scale=0).fit(X, y)
    code = diagnose(model, X, y).code
    namespace = {"model": model, "X": X, "y": y, "X_new": [[103], [104]]}
    exec(code, namespace)
    assert eval(code.partition("For new samples: ")[2], namespace).tolist() == [1, 1]


def test_scaling_that_removes_only_a_few_errors_is_no_evidence():
    model = Perceptron(init_scale=0).fit([[-1], [1]], [-1, 1], w0=[1])
    X, y = np.arange(100, 110)[:, None], [-1, -1, -1, -1, 1, -1, -1, 1, 1, 1]  # 6 errors, then 3
    assert diagnose(model, X, y).cause == "new rows"
    y[5] = 1  # 5 errors, then 2
    assert diagnose(model, X, y).cause == "missing scaling"


@pytest.mark.parametrize("tool", [diagnose, lambda model, X, y: check(model)])
def test_a_function_that_refers_to_the_model_does_not_change_it(tool):
    model, X, y = Perceptron(max_iter=9, init_scale=0), [[101], [102]], [-1, 1]

    def update(x, y, eta):
        model.w += eta * y * x
        model.b += eta * y

    model.update = update
    state = dict(vars(model.fit(X, y)))
    weights = [*model.w, model.b]
    tool(model, X, y)
    assert [*model.w, model.b] == weights
    assert all(value is state[name] for name, value in vars(model).items())


@pytest.mark.parametrize(
    ("model", "option"),
    [
        (Perceptron(max_iter=50, random_state=0), "order"),
        (linear_model.Perceptron(max_iter=50, shuffle=False, tol=None), "shuffle"),
    ],
)
def test_inseparable_data_that_is_sorted_by_class_is_shuffled(model, option):
    X, y, _, _ = datasets.separable(400, 5, 0.3)
    y[::40] *= -1
    X, y = X[np.argsort(y)] + 2, np.sort(y)
    accuracy, diagnosis = model.fit(X, y).score(X, y), diagnose(model, X, y)
    assert "sorted by class" in diagnosis.evidence
    assert option in diagnosis.change
    assert apply_fix("not separable", model, X, y)[0].score(X, y) > accuracy + 0.2
    rows = np.random.RandomState(0).permutation(400)
    assert "sorted" not in diagnose(model.fit(X[rows], y[rows]), X[rows], y[rows]).evidence


def test_a_transposed_x_is_sent_to_the_entry_on_shapes():
    diagnosis = diagnose(Perceptron().fit(BLOBS, LABELS), BLOBS.T, LABELS)
    assert diagnosis.entry == "Shapes that do not match"
    assert diagnosis.fix.endswith("Pass X.T.")


def test_a_model_that_cannot_be_copied_is_diagnosed():
    model = create_model([2, 1], -3)
    model.lock = threading.Lock()
    assert diagnose(model, *AND).cause == "healthy"
