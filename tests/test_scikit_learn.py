"""We agree with scikit-learn and SciPy, and scikit-learn's tools take our models."""

import numpy as np
import pytest
from helpers import BINARY_MODEL_CLASSES, create_model
from scipy.optimize import linprog
from scipy.sparse import csr_array
from sklearn import datasets as sklearn_datasets
from sklearn import decomposition, linear_model, svm
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags
from sklearn.utils.validation import check_is_fitted

from perceptron_lab import beyond, datasets, features
from perceptron_lab.geometry import separability
from perceptron_lab.perceptron import Perceptron
from perceptron_lab.variants import AveragedPerceptron, MulticlassPerceptron

pytestmark = pytest.mark.filterwarnings("ignore::perceptron_lab.perceptron.ConvergenceWarning")
CANCER, DIGITS = (
    sklearn_datasets.load_breast_cancer(return_X_y=True),
    sklearn_datasets.load_digits(return_X_y=True),
)


@pytest.mark.parametrize("digit", [0, 8])
def test_the_weights_are_scikit_learns(digit):
    X, y = DIGITS[0], DIGITS[1] == digit
    options = {"max_iter": 15, "shuffle": False, "tol": None}
    our_model = Perceptron(1, 15, init_scale=0, margin=0).fit(X, y)
    peer_model = linear_model.Perceptron(**options).fit(X, y)
    assert [*our_model.w, our_model.b] == [*peer_model.coef_[0], *peer_model.intercept_]
    our_model = AveragedPerceptron(1, 15, init_scale=0, margin=0, order="fixed").fit(X, y)
    options |= {"penalty": None, "learning_rate": "constant", "eta0": 1, "average": True}
    peer_model = linear_model.SGDClassifier("perceptron", **options).fit(X, y)
    assert np.allclose([*our_model.w, our_model.b], [*peer_model.coef_[0], *peer_model.intercept_])


@pytest.mark.parametrize("model_class", [*BINARY_MODEL_CLASSES, MulticlassPerceptron])
def test_scikit_learns_tools_take_every_model(model_class):
    np.random.seed(0)
    X, y = datasets.iris()  # sorted by class: unless the folds are stratified, this fails
    assert is_classifier(model_class())
    assert clone(model_class(max_iter=7)).max_iter == 7
    assert cross_val_score(model_class(), X, y, cv=2).min() > 0.9
    assert (
        cross_val_score(model_class(), X, y, cv=2, scoring="roc_auc", error_score="raise").min()
        > 0.9
    )
    assert CalibratedClassifierCV(model_class(), cv=2).fit(X, y).score(X, y) > 0.9
    assert get_tags(model_class()).classifier_tags.multi_class == (
        model_class is MulticlassPerceptron
    )
    pipeline = make_pipeline(features.Standardiser(), features.PCA(), model_class())
    grid = {f"{model_class.__name__.lower()}__max_iter": [100, 200], "pca__whiten": [False, True]}
    assert GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(X, y).score(X, y) > 0.95


def test_separability_agrees_with_linprog():
    generator = np.random.RandomState(0)
    cases = [CANCER] + [(DIGITS[0], DIGITS[1] == digit) for digit in (1, 8, 9)]
    for n, d in generator.randint([2, 1], [40, 15], (100, 2)):
        cases += [(generator.randint(0, 3, (n, d)), np.arange(n) % 2)]
    verdicts = []
    for X, y in cases:
        A = np.where(y, -1, 1)[:, None] * np.column_stack([X, np.ones(len(X))])
        verdicts += [linprog(0 * A[0], A, -np.ones(len(A)), bounds=(None, None)).status == 0]
        assert separability(X, y).separable is verdicts[-1]
    assert verdicts[0]
    assert 20 < sum(verdicts) < 80


@pytest.mark.parametrize("data", [CANCER, (DIGITS[0], DIGITS[1] == 8)])
def test_svm_and_logistic_regression_are_within_a_point(data):
    X, X_test, y, y_test = datasets.train_test_split(*data)
    for our_model, peer_model in [
        (beyond.LinearSVM(), svm.SVC(kernel="linear")),
        (beyond.LogisticRegression(), linear_model.LogisticRegression(solver="newton-cholesky")),
    ]:
        assert (
            our_model.fit(X, y).score(X_test, y_test)
            >= peer_model.fit(X, y).score(X_test, y_test) - 0.01
        )


def test_iris_and_the_transforms_match():
    X = datasets.iris(("setosa", "versicolor", "virginica"), range(4))[0]
    assert (sklearn_datasets.load_iris().data == X).all()
    assert np.allclose(
        features.PCA(2, False).fit_transform(X), decomposition.PCA(2).fit_transform(X)
    )
    text = ["good good phone", "bad phone", "bad, bad battery"]
    our_model, peer_model = features.BagOfWords(tfidf=True), TfidfVectorizer()
    assert np.allclose(our_model.fit_transform(text), peer_model.fit_transform(text).toarray())


def test_scikit_learns_default_tol_stops_short_on_nand():
    X, y = datasets.logic_gate("nand")
    scores = [linear_model.Perceptron(tol=tol).fit(X, y).score(X, y) for tol in (1e-3, None)]
    assert scores == [0.5, 1]


def test_ten_classes_of_digits():
    our_model = MulticlassPerceptron(max_iter=10, order="shuffle", random_state=0)
    peer_model = linear_model.Perceptron(max_iter=10, tol=None)
    scores = [cross_val_score(model, *DIGITS, cv=3).mean() for model in (our_model, peer_model)]
    assert scores[0] > scores[1] - 0.01


def test_a_pipeline_may_end_in_a_transform():
    pipeline = make_pipeline(features.Crosses(), features.Standardiser()).fit([[1, 1], [3, 3]])
    assert pipeline.transform([[3, 3]]).tolist() == [[1, 1, 1]]


def test_a_pipeline_may_pass_sparse_features():
    sentences, y = ["good phone", "bad phone", "good battery", "bad battery"], [1, 0, 1, 0]
    pipeline = make_pipeline(TfidfVectorizer(), Perceptron(init_scale=0)).fit(sentences, y)
    assert pipeline.predict(["good", "bad"]).tolist() == [1, 0]


def test_weights_set_by_hand_count_as_fitted():
    with pytest.raises(NotFittedError):
        check_is_fitted(Perceptron())
    assert make_pipeline(create_model([1], 0)).predict([[2]]).tolist() == [1]


@pytest.mark.parametrize("name", ["Standardiser", "Crosses", "PCA", "OneHot"])
def test_a_transform_declares_the_sparse_input_that_it_accepts(name):
    transform, X = getattr(features, name)(), np.eye(3)
    assert get_tags(transform).input_tags.sparse
    assert np.allclose(transform.fit_transform(csr_array(X)), transform.fit_transform(X))
    assert not get_tags(features.BagOfWords()).input_tags.sparse
