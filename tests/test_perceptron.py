"""Every model takes input as people have it, or says clearly what is wrong."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import BINARY_MODEL_CLASSES, XOR, append_ones, create_model, measure_peak_memory
from scipy import sparse

from perceptron_lab import beyond, datasets, features, geometry, variants
from perceptron_lab.features import Crosses
from perceptron_lab.geometry import mistake_bound
from perceptron_lab.perceptron import ConvergenceWarning, Perceptron
from perceptron_lab.variants import AveragedPerceptron, KernelPerceptron

X, Y = np.array([[0, 10], [20, 0], [200, 250], [250, 220]]), np.array([-1, -1, 1, 1])
FRAME = pd.DataFrame(X, columns=["a", "b"], index=[3, 1, 0, 2])


@pytest.fixture(params=BINARY_MODEL_CLASSES)
def model(request):
    model_class = request.param
    is_random = "random_state" in model_class().get_params()
    return model_class(random_state=0) if is_random else model_class()


def replace_cell(value):
    return [[0, 10], [20, value], [200, 250], [250, 220]]


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_any_container_gives_the_same_model(model):
    expected = model.fit(X.astype(float), Y).decision_function(X)
    tables = [X.tolist(), tuple(map(tuple, X)), np.matrix(X), FRAME, FRAME.astype("Int64")]
    tables += [X.astype(dtype) for dtype in (np.uint8, np.float16, object)] + [np.asfortranarray(X)]
    for table in tables:
        for y in (Y.tolist(), Y[:, None], np.matrix(Y).T, pd.Series(Y, index=[2, 0, 3, 1])):
            assert np.allclose(model.fit(table, y).decision_function(table), expected)
    assert model.fit(X > 100, Y).score(X > 100, Y) == 1


@pytest.mark.parametrize("labels", [(0, 1), (False, True), ("yes", "no"), (2.5, -7.0)])
def test_any_two_labels_come_back(model, labels):
    y = [labels[0]] * 2 + [labels[1]] * 2
    for given in (y, pd.Series(y), pd.Series(y, dtype="category")):
        assert repr(model.fit(X - 100, given).predict(X - 100).tolist()) == repr(y)
    assert model.predict(X[3]) == labels[1]
    assert model.fit(X, y, classes=labels).decision_function(X[3]) > 0


INVALID_X = [
    (replace_cell(np.nan), r"X\[1, 1\] is nan"),
    (replace_cell(np.inf), r"X\[1, 1\] is inf"),
    (replace_cell(None), r"X\[1, 1\] is None"),
    (replace_cell("5"), r"X\[1, 1\] is '5'"),
    (replace_cell(1j), "expected a real number"),
    (replace_cell(1e200), "overflow"),
    (replace_cell(10**400), "overflow"),
    (pd.DataFrame(replace_cell(pd.NA)), r"X\[1, 1\] is <NA>"),
    ([[0, 1], [2], [3, 4], [5, 6]], "ragged at row 1"),
    ([], "empty"),
    (np.empty((4, 0)), "empty"),
    (np.ones((4, 2, 2)), r"\(4, 2, 2\)"),
    (np.ma.masked_equal(X, 0), "masked"),
]
INVALID_Y = [
    ([1, -1, np.nan, 1], r"y\[2\] is nan"),
    ([1, -1, None, 1], r"y\[2\] is None"),
    (["a", "b", np.nan, "a"], r"y\[2\] is nan"),
    ([1, "1", 0, 0], "all numbers, or all text"),
    ([1, -1, 1], "4 samples, but y has 3"),
    ([1, 1, 1, 1], "one class"),
    ([0, 1, 2, 2], "3 different labels.*MulticlassPerceptron"),
    ([0.1, 0.7, 0.3, 0.9], "continuous"),
    (np.eye(4), "1-D list"),
]


def test_invalid_input_is_named_and_changes_nothing(model):
    before = pickle.dumps(model.fit(FRAME, Y))
    rejections = [
        (model.fit, (invalid, Y), message)
        for invalid, message in [*INVALID_X, ([1, 2, 3, 4], "reshape")]
    ]
    rejections += [(model.predict, (invalid,), message) for invalid, message in INVALID_X]
    rejections += [(model.fit, (X, invalid), message) for invalid, message in INVALID_Y]
    rejections += [
        (model.predict, (X[:, :1],), "samples of 2 features"),
        (model.predict, (FRAME[["b", "a"]],), "in order"),
        (model.predict, (FRAME.rename(columns={"a": "c"}),), "columns"),
        (model.score, (X, [0, 0, 1, 1]), "y has the label"),
        (lambda: model.fit(X, Y, classes=[0, 1]), (), "y has the label"),
        (lambda: model.fit(X, Y, classes=[-1, 1, 2]), (), "two labels"),
        (model.predict, (pl.DataFrame({"b": [1], "a": [2]}),), "in order"),
        (model.predict, (FRAME[["b", "a"]].iloc[0],), "in order"),
    ]
    if isinstance(model, Perceptron):
        rejections += [
            (lambda: model.fit(X, Y, w0=[1, 2, 3]), (), "w0"),
            (lambda: model.fit(X, Y, b0=[1]), (), "b0"),
        ]
    if type(model) in (Perceptron, variants.BatchPerceptron, AveragedPerceptron):
        rejections += [
            (model.partial_fit, (X, [1, 1, 5, 5]), "y has the label 5"),
            (model.partial_fit, (X, Y, [1, 2]), "classes was"),
            (model.partial_fit, (FRAME[["b", "a"]], Y), "in order"),
        ]
    for call, arguments, message in rejections:
        with pytest.raises(ValueError, match=message):
            call(*arguments)
        assert pickle.dumps(model) == before


@pytest.mark.parametrize("weight", [0, 1e-30, -1])
@pytest.mark.parametrize("invalid", [np.nan, np.inf, -np.inf, 1e200])
def test_no_weight_hides_an_invalid_number_from_predict(weight, invalid):
    model = Perceptron()
    model.w, model.b = np.array([1, weight]), 0
    table = np.array(replace_cell(invalid))
    for rows in (table, np.asfortranarray(table), table[1::2], table[1]):
        with pytest.raises(ValueError, match=r"X\[.*1\] is"):
            model.predict(rows)


def test_huge_features_are_rejected_even_if_they_cancel():
    model = Perceptron()
    model.w, model.b = np.array([1, 1, -1]), -1
    with pytest.raises(ValueError, match="overflow"):
        model.predict([[1e200, 5, 1e200]])  # rounding would lose the 5, and flip the label


def test_invalid_options_are_named(model):
    for name in model.get_params():
        for invalid in (-1, np.nan, "nonsense", [1, 2]):
            with pytest.raises(ValueError, match=f"{name} must be"):
                type(model)(**{name: invalid}).fit(X, Y)
    with pytest.raises(ValueError, match="not fitted"):
        model.predict(X)
    with pytest.raises(ValueError, match="not 'eta'"):
        model.set_params(eta=1)


@pytest.mark.filterwarnings("error")
def test_nothing_about_the_bias_is_guessed():
    with pytest.warns(UserWarning, match="two biases.*fit_bias=False") as caught:
        model = Perceptron(1, init_scale=0, margin=0).fit([[3, 1], [1, 1]], [1, -1])
    assert ([*model.w, model.b], len(caught)) == ([1, -1, -1], 1)
    Perceptron(fit_bias=False).fit([[1, 3], [1, 1]], [1, -1])
    online = Perceptron().partial_fit([[3, 1]], [1], [-1, 1])
    assert online.partial_fit([[4, 1]], [1]).ones_columns_ == [1]
    assert Perceptron().partial_fit([[3, 1]], [1], [-1, 1]).partial_fit(X, Y).ones_columns_ == []
    assert Perceptron().fit([[1]] * 60 + [[0]], [1] * 60 + [-1]).ones_columns_ == []


def test_partial_fit_promises_nothing_and_keeps_old_weights_intact():
    model = Perceptron(1, init_scale=0).fit([[-1], [1]], [-1, 1])
    before = model.w
    assert model.converged_
    assert not model.partial_fit([[5]], [-1]).converged_
    assert not model.partial_fit([[5]], [-1]).converged_
    assert model.errors_[-1] == 0
    assert before.tolist() == [1] != model.w.tolist()


def test_scikit_learns_names_are_read_only():
    w0 = np.array([1.0, 1.0])
    model = Perceptron(1).fit(X, Y, w0=w0, b0=-100)
    assert (model.coef_.tolist(), model.intercept_.tolist(), model.n_iter_) == ([[1, 1]], [-100], 1)
    for array in (model.coef_, model.intercept_):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 5
    model.w[:] = 7
    assert w0.tolist() == model.w0_.tolist() == [1, 1]
    assert repr(model.set_params(order="shuffle")) == "Perceptron(learning_rate=1, order='shuffle')"


def test_a_rate_that_cannot_work_is_rejected():
    with pytest.raises(ValueError, match="learning_rate must be"):
        Perceptron(0).fit(X, Y)
    before = (network := beyond.MLP(random_state=0).fit(X, Y)).decision_function(X)
    with pytest.raises(ValueError, match="overflow"):
        network.set_params(learning_rate=1e30).fit(*datasets.iris(("versicolor", "virginica")))
    assert (network.decision_function(X) == before).all()


@pytest.mark.parametrize("transform_class", [features.Standardiser, features.Crosses, features.PCA])
def test_transforms_reject_invalid_input(transform_class):
    fitted = transform_class().fit(FRAME)
    for invalid in [table for table, _ in INVALID_X] + [X[:, :1], FRAME[["b", "a"]]]:
        with pytest.raises(ValueError, match=r"^X"):
            fitted.transform(invalid)


def test_options_that_count_must_be_integers_and_seeds_must_fit(model):
    for name in {"max_iter", "random_state", "degree", "hidden"} & set(model.get_params()):
        with pytest.raises(ValueError, match=f"{name} must be an integer"):
            type(model)(**{name: 2.5}).fit(X, Y)
    if "random_state" in model.get_params():
        type(model)(random_state=2**32 - 1).fit(X, Y)
        with pytest.raises(ValueError, match="random_state must be"):
            type(model)(random_state=2**32).fit(X, Y)


@pytest.mark.parametrize("model_class", [*BINARY_MODEL_CLASSES, variants.MulticlassPerceptron])
def test_a_model_is_an_ordinary_object_with_a_short_repr(model_class):
    assert repr(model_class(max_iter=7)) == f"{model_class.__name__}(max_iter=7)"
    assert len({model_class(), model_class()}) == 2
    assert not model_class().converged_
    assert model_class().max_iter == 1000
    assert hasattr(model_class().fit(X, Y), "coef_") != (
        model_class in (beyond.MLP, variants.KernelPerceptron)
    )


def test_options_that_a_variant_would_ignore_do_not_exist():
    for model_class, name in [
        (variants.BatchPerceptron, "order"),
        (variants.MulticlassPerceptron, "margin"),
        (variants.MulticlassPerceptron, "tie"),
        (variants.KernelPerceptron, "init_scale"),
    ]:
        assert name not in model_class().get_params()


def test_the_defaults_and_the_start():
    model = Perceptron(random_state=3).fit(X, Y)
    assert (model.w0_ == 0.01 * np.random.RandomState(3).randn(2)).all()
    assert (model.learning_rate, model.b0_) == (0.01, 0)
    model = Perceptron()
    model.w = [1, -1]
    assert model.predict([[1, 1], [1, 1.5]]).tolist() == [1, -1]
    model.w = [1e300, 0]
    with pytest.raises(ValueError, match="scores overflow"):
        model.predict([[1e10, 0]])


@pytest.mark.parametrize("model_class", [Perceptron, beyond.LinearSVM])
def test_a_warning_points_at_the_callers_line(model_class):
    with pytest.warns(UserWarning) as caught:
        model_class(max_iter=1).fit([[1, 0], [1, 1], [1, 2], [1, 4]], [1, -1, 1, -1])
    assert {warning.filename for warning in caught} == {__file__}


def test_a_polynomial_kernel_rejects_a_degree_that_overflows():
    with pytest.raises(ValueError, match="kernel overflows"):
        variants.KernelPerceptron(kernel="polynomial", degree=45).fit(X, Y)
    assert variants.KernelPerceptron(degree=45).fit(X, Y).converged_


def test_article_a_script_never_learns():
    np.random.seed(42)
    X, y = datasets.article_blobs(seed=None)
    model = Perceptron(learning_rate=0.01, max_iter=1000, fit_bias=False).fit(append_ones(X), y)
    assert np.allclose(model.w, [0.0035778736, 0.0056078453, 0.0108305124], 0, 1e-10)
    assert (model.errors_, model.b) == ([0], 0)


@pytest.mark.parametrize(("rate", "epochs"), [(0.01, 7), (0.1, 2)])
def test_article_a_from_the_weights_of_section_5_1(rate, epochs):
    X, y = datasets.article_blobs()
    model = Perceptron(rate, fit_bias=False).fit(append_ones(X), y, w0=[1.2, -0.8, 0.5])
    assert (len(model.errors_), model.b) == (epochs, 0)


def test_article_b_iris():
    X, y = datasets.iris()
    model = Perceptron(0.2, init_scale=0).fit(X, y)
    assert np.allclose([*model.w, model.b], [0.7, -1.84, 0.4])
    assert (model.errors_, round(mistake_bound(X, y), 2)) == ([1, 3, 3, 2, 1, 0], 389.69)


def test_xor_needs_a_cross():
    with pytest.warns(ConvergenceWarning, match="harmless if you meant"):
        assert Perceptron(1, 4, init_scale=0).fit(*XOR).errors_ == [3, 3, 4, 4]
    model = Perceptron(1, init_scale=0).fit(Crosses().fit_transform(XOR[0]), XOR[1])
    assert (model.errors_, [*model.w, model.b]) == ([3, 3, 4, 3, 1, 2, 1, 0], [1, 1, -3, -1])


def test_decay_divides_by_the_root_of_the_epoch():
    steps = Perceptron(1, 4, init_scale=0, decay=True).steps([[1], [-1]], [1, -1], w0=[-100])
    moves = np.diff([-100] + [step.w.item() for step in steps])
    assert np.allclose(moves, np.repeat([1, 2**-0.5, 3**-0.5, 0.5], 2))


def test_random_mistake_picks_evenly_and_caps_updates():
    X, y = [[1], [2], [3], [4]], [1, -1, -1, -1]
    models = (
        Perceptron(1, 1, init_scale=0, order="random_mistake", random_state=s) for s in range(300)
    )
    counts = np.bincount([step.row for model in models for step in model.steps(X, y)])
    assert counts.sum() == 300
    assert counts[0] == 0
    assert counts[1:].min() > 70


def test_partial_fit_continues():
    X, y = datasets.iris(("versicolor", "virginica"))
    online = AveragedPerceptron(1, init_scale=0, order="fixed")
    for k in range(0, 300, 20):
        online.partial_fit(X[k % 100 :][:20], y[k % 100 :][:20], classes=[-1, 1])
    assert np.allclose(online.w, AveragedPerceptron(1, 3, init_scale=0, order="fixed").fit(X, y).w)
    online, whole = (Perceptron(1, 5, init_scale=0, decay=True) for _ in range(2))
    for _ in whole.steps(X, y):
        pass
    for _ in range(5):
        online.partial_fit(X, y)
    assert [*online.w, online.b] == [*whole.w, whole.b]
    manual_model = Perceptron(1)
    manual_model.w, manual_model.b = np.array([5.0]), -2
    assert (manual_model.partial_fit([[1], [-1]], [1, -1]).w.item(), manual_model.b) == (5, -2)
    manual_model = Perceptron(1)
    manual_model.w, manual_model.b = np.array([5]), np.array(-2)  # as np.load returns them
    manual_model.classes_ = np.array(["yes", "no"])
    assert manual_model.partial_fit([[1], [-1]], ["no", "yes"]).errors_ == [0]


def test_a_frame_of_bool_and_float_columns_is_numeric():
    frame = pd.get_dummies(FRAME.assign(c=["x", "x", "y", "y"]))
    assert Perceptron(random_state=0).fit(frame, Y).score(frame, Y) == 1
    assert datasets.train_test_split(frame, Y, 0.5)[0].dtype != object


@pytest.mark.parametrize(
    ("call", "limit"),
    [
        (lambda: KernelPerceptron().fit(*datasets.separable(10_001)[:2]), "MAX_KERNEL_ROWS"),
        (lambda: features.Crosses().fit_transform(np.zeros((100, 3000))), "MAX_CELLS"),
        (lambda: features.OneHot().fit_transform(np.arange(20_000)[:, None]), "MAX_CELLS"),
        (lambda: features.BagOfWords().fit_transform(list(map(str, range(30_000)))), "MAX_CELLS"),
        (lambda: Perceptron().fit(sparse.eye_array(20_000), np.arange(20_000) % 2), "MAX_CELLS"),
        (lambda: geometry.separability(np.eye(1001), np.arange(1001) % 2), "MAX_SIZE"),
        (lambda: beyond.LinearSVM().fit(np.zeros((5001, 5001)), np.arange(5001) % 2), "MAX_SIZE"),
    ],
)
def test_input_past_a_limit_is_rejected(call, limit):
    with pytest.raises(ValueError, match=limit):
        call()


@pytest.mark.filterwarnings("ignore::perceptron_lab.perceptron.ConvergenceWarning")
def test_fit_keeps_no_copy_and_no_history():
    X, y, _, _ = datasets.separable(4000, 100)
    y[::10] *= -1
    model = Perceptron(max_iter=5)
    assert measure_peak_memory(lambda: model.fit(X, y)) < X.nbytes / 10
    assert sum(model.errors_) > 4000


@pytest.mark.parametrize("model_class", [Perceptron, variants.MulticlassPerceptron])
def test_partial_fit_sorts_classes_and_keeps_the_order_from_fit(model_class):
    y = pd.Series(["yes", "yes", "no", "no"])
    model = model_class(init_scale=0).partial_fit(100 - X, y, classes=y.unique())
    assert model.classes_.tolist() == ["no", "yes"]
    assert model.decision_function([100, 100]) > 0
    model.fit(100 - X, y, classes=["yes", "no"]).partial_fit(100 - X, y, classes=["no", "yes"])
    assert model.classes_.tolist() == ["yes", "no"]
    assert model.score(100 - X, y) == 1


@pytest.mark.parametrize(
    ("attributes", "message"),
    [
        ({"w": np.ones((1, 2))}, r"w has shape \(1, 2\); expected 1 dimension"),
        ({"b": np.ones(4)}, r"b has shape \(4,\); expected one number"),
        ({"classes_": [0, 1, 2]}, r"classes_ is \[0, 1, 2\]; expected 2 labels"),
    ],
)
def test_attributes_set_by_hand_are_validated(attributes, message):
    model = create_model([1, 1], 0)
    vars(model).update(attributes)
    with pytest.raises(ValueError, match=message):
        model.predict(X)


def test_classes_set_by_hand_may_be_a_list():
    model = create_model([1, 1], -100)
    model.classes_ = ["near", "far"]
    assert model.predict(X).tolist() == ["near", "near", "far", "far"]
