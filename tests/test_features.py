"""What is always true of the transforms."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import small_data
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import PolynomialFeatures

from perceptron_lab import features
from perceptron_lab.perceptron import Perceptron


@given(small_data)
def test_standardised_columns_have_mean_0_and_deviation_1(data):
    """And unscaling a line keeps every row's score."""
    X = data[0] / 10 + 5
    Z = (scaler := features.Standardiser()).fit_transform(X)
    assert np.allclose(Z.mean(axis=0), 0)
    assert np.allclose(Z.std(axis=0), np.ptp(X, axis=0) > 0)
    w, b = scaler.unscale(X[0], 3)
    assert np.allclose(X @ w + b, Z @ X[0] + 3)


@given(small_data)
def test_whitened_columns_are_uncorrelated(data):
    """Each has variance 1, or 0 where the rows do not vary."""
    X = data[0] / 10 + 5
    Z, rank = features.PCA().fit_transform(X), np.linalg.matrix_rank(data[0] - data[0][0])
    assert np.allclose(Z.T @ Z / len(Z), np.diag(np.arange(Z.shape[1]) < rank))


@given(small_data, st.sampled_from(["Standardiser", "OneHot", "Crosses", "PCA"]))
def test_a_transform_learns_nothing_from_new_samples(data, name):
    """A row comes out the same, whatever rows it comes in with."""
    X = data[0]
    fitted = getattr(features, name)().fit(X)
    assert np.allclose(fitted.transform(np.vstack([X, 9 * X + 1]))[: len(X)], fitted.transform(X))


@given(st.lists(st.lists(st.sampled_from(["good", "bad", "isn't", "42"]), min_size=1), min_size=1))
def test_a_bag_of_words_counts_words(sentences):
    """Order, case and punctuation are lost, and nothing else."""
    bag = features.BagOfWords()
    counts = bag.fit_transform([", ".join(words).upper() for words in sentences])
    assert counts.tolist() == [[words.count(word) for word in bag.words_] for words in sentences]


@given(small_data)
def test_one_hot_gives_each_category_of_each_column_its_own_column(data):
    X = data[0]
    expected = np.column_stack([column == value for column in X.T for value in np.unique(column)])
    assert (features.OneHot().fit_transform(X) == expected).all()


def test_one_hot_on_mixed_and_new_values():
    encoder = features.OneHot().fit([["b", 2], ["a", "x"], ["b", 1]])
    assert encoder.categories_ == [["a", "b"], [1, 2, "x"]]
    assert encoder.transform([["c", 1], ["a", 7]]).tolist() == [[0, 0, 1, 0, 0], [1, 0, 0, 0, 0]]
    for invalid in ([["a", None]], [["a", np.nan]], ["a", "b"], [["a"]]):
        with pytest.raises(ValueError, match=r"^X"):
            encoder.transform(invalid)


def test_pca_drops_a_direction_that_is_only_rounding():
    x = np.random.RandomState(0).randn(50)
    assert not features.PCA().fit_transform(np.column_stack([x, x / 3]) + 1e6)[:, 1].any()


def test_pca_keeps_a_very_narrow_direction():
    wide, narrow = np.random.RandomState(0).randn(2, 200)
    Z = features.PCA().fit_transform(np.column_stack([wide + 1e-9 * narrow, wide]))
    assert np.allclose(Z.T @ Z / 200, np.eye(2), atol=1e-4)


@pytest.mark.parametrize(
    ("options", "sentences", "words"),
    [
        ({"ngrams": 1}, ["很好"], ["好", "很"]),
        ({"ngrams": 3}, ["很好吃"], ["吃", "好", "好吃", "很", "很好", "很好吃"]),
        ({"max_words": 1}, ["a a a b", "b"], ["b"]),
        ({}, ["It’s"], ["it's"]),
        (
            {"pieces": True},
            ["abcd"],
            ["abcd", "~<ab", "~<abc", "~<abcd", "~abc", "~abcd", "~abcd>", "~bcd", "~bcd>", "~cd>"],
        ),
    ],
)
def test_the_options_of_a_bag_of_words(options, sentences, words):
    assert features.BagOfWords(**options).fit(sentences).words_ == words


def test_a_sentence_without_known_words_is_all_zeros():
    assert features.BagOfWords(tfidf=True).fit(["a b"]).transform(["c"]).tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: features.BagOfWords().fit(["!"]), "no words"),
        (lambda: features.BagOfWords().fit(["a", None]), r"X\[1\] is None"),
        (lambda: features.BagOfWords().fit("a sentence"), "list of sentences"),
        (lambda: features.BagOfWords(ngrams=0).fit(["a"]), "ngrams must be"),
        (lambda: features.BagOfWords(max_words=0).fit(["a"]), "max_words must be"),
        (lambda: features.PCA(3).fit([[1, 2], [3, 4]]), "n_components must be"),
        (lambda: features.PCA(0).fit([[1, 2], [3, 4]]), "n_components must be"),
        (lambda: features.PCA().set_params(white=True), "white"),
        (lambda: features.PCA().transform([[1]]), "not fitted"),
    ],
)
def test_invalid_input_is_rejected(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_defaults_and_small_details():
    assert features.Standardiser().fit([[7], [7]]).transform([[9]]).tolist() == [[2]]
    assert features.BagOfWords().fit(["很好吃"]).words_ == ["吃", "好", "好吃", "很", "很好"]
    assert features.BagOfWords(tfidf=True).fit_transform(["a"]).tolist() == [[1]]
    for transform in (
        features.PCA(1.0),
        features.BagOfWords(1.0),
        features.BagOfWords(max_words=1.0),
    ):
        with pytest.raises(ValueError, match="an integer"):
            transform.fit([[1, 2], [3, 4]] if isinstance(transform, features.PCA) else ["a"])


def test_standardising_keeps_the_column_of_ones():
    X, y = np.array([[1, 1], [2, 1], [3, 1], [4, 1]]), [-1, -1, -1, 1]
    Z = (scaler := features.Standardiser()).fit_transform(X)
    model = Perceptron(init_scale=0, fit_bias=False).fit(Z, y)
    w, b = scaler.unscale(model.w, model.b)
    assert model.converged_
    assert np.allclose(X @ w + b, model.decision_function(Z))


@pytest.mark.parametrize("convert", [list, np.array, pd.DataFrame])
def test_the_standardiser_does_not_magnify_rounding_error(convert):
    X, y = convert([[-2, 0.3], [-1, 0.3], [1, 0.1 + 0.2], [2, 0.3]]), [0, 0, 1, 1]
    scaler = features.Standardiser().fit(X)
    model = Perceptron(init_scale=0).fit(scaler.transform(X), y)
    assert model.predict(scaler.transform([[-2, 0.301], [2, 0.299]])).tolist() == [0, 1]


def test_the_tolerance_follows_the_dtype_and_the_magnitude_of_each_feature():
    one_step = np.array([0.3, np.nextafter(np.float32(0.3), 1)], np.float32)
    columns = {"a": one_step, "b": one_step.astype(float), "c": [-1e-9, 1e-9]}
    columns["d"] = [10**15, 10**15 + 2]
    for frame in (pd.DataFrame(columns), pl.DataFrame(columns)):
        assert np.allclose(features.Standardiser().fit_transform(frame)[1], [0, 1, 1, 1], atol=1e-6)


@pytest.mark.parametrize("offset", [0, 1000])
def test_pca_drops_the_rounding_error_of_float32(offset):
    a, b = (np.random.RandomState(0).randn(2, 200) + offset).astype(np.float32)
    Z = features.PCA().fit_transform(np.column_stack([a, b, a + b]))
    assert np.allclose(Z.std(axis=0), [1, 1, 0])


@pytest.mark.parametrize(
    ("X", "new_X"),
    [
        ([["red", 1], ["blue", 2]], np.array([["red", 1], ["blue", 2]])),
        (np.array([["red", 1], ["blue", 2]]), [["red", 1]]),
        ([[1], ["none"]], np.array([[1], ["none"]])),
        ([[0.1], [0.2]], np.array([[0.1]], np.float32)),
    ],
)
def test_one_hot_rejects_a_changed_type(X, new_X):
    with pytest.raises(ValueError, match="same type as in fit"):
        features.OneHot().fit(X).transform(new_X)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("दिल दाल", ("दिल", "दाल")),
        ("TRE\u0300S très", ("très", "très")),
        ("d'après l'été", ("d'après", "l'été")),
        ("می\u200cروم", ("می\u200cروم",)),
    ],
)
def test_a_word_keeps_its_combining_marks(sentence, expected):
    assert features.BagOfWords().tokenise_sentence(sentence) == expected


def test_sentences_that_differ_in_a_vowel_sign_are_not_duplicates():
    assert features.group_duplicates(["दिल", "दाल", "दिल!"]) == [0, 1, 0]


@pytest.mark.parametrize("degree", [1, 2, 3, 5])
@pytest.mark.parametrize("feature_count", [1, 2, 4])
def test_crosses_of_a_degree_are_the_polynomial_features(degree, feature_count):
    X = np.random.RandomState(0).randint(-5, 6, (7, feature_count))
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    assert np.array_equal(features.Crosses(degree).fit_transform(X), expected)


@pytest.mark.parametrize(("degree", "message"), [(0, "degree must be"), (40, "overflow")])
def test_crosses_reject_a_degree_that_cannot_work(degree, message):
    with pytest.raises(ValueError, match=message):
        features.Crosses(degree).fit_transform([[1e10]])


def test_a_new_number_near_a_category_is_not_a_type_error():
    assert features.OneHot().fit([[0.1], [0.2]]).transform([[0.100000001]]).tolist() == [[0, 0]]
