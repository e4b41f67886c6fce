"""The article files give the articles' numbers, and each part works when copied out alone."""

import runpy

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from helpers import copy_definition

from perceptron_lab import article_a, article_b, datasets


def get_boundary_points():
    return np.vstack([path.vertices for path in plt.gca().collections[-1].get_paths()])


def test_article_a_gives_its_numbers():
    np.random.seed(42)
    X, y = article_a.make_data()
    assert np.array_equal(X, datasets.article_blobs()[0])
    perceptron = copy_definition(article_a.Perceptron)(learning_rate=0.01, max_iter=1000)
    perceptron.fit(np.column_stack([X, np.ones(64)]), y)
    assert np.allclose(perceptron.w, [0.0035778736, 0.0056078453, 0.0108305124], 0, 1e-10)
    assert perceptron.errors_ == [0]
    with pytest.raises(ValueError, match="column of ones"):
        perceptron.fit(X, y)
    with pytest.raises(ValueError, match="NaN"):
        perceptron.predict([[np.nan, 0, 1]])


@pytest.mark.parametrize("w", [[1, 1, -0.5], [2, 0, -1], [0, 1, 0], [1, -1, 3, -6]])
def test_article_a_draws_where_the_score_is_zero(w):
    X, perceptron = np.array([[-2, -2, 1], [2, 2, 3]])[:, : len(w) - 1], article_a.Perceptron()
    perceptron.w = np.array(w)
    copy_definition(article_a.plot_decision_boundary)(X, [-1, 1], perceptron)
    rest = [2, 1] if len(w) == 4 else [1]
    assert len(get_boundary_points()) > 1
    assert np.allclose(get_boundary_points() @ w[:2] + np.dot(rest, w[2:]), 0)
    assert ("slice" in plt.gca().get_title()) == (len(w) == 4)
    with pytest.raises(ValueError, match="features"):
        article_a.plot_decision_boundary(X[:, 1:], [-1, 1], perceptron)


def test_article_b_trains_saves_and_draws(tmp_path):
    np.random.seed(0)
    X, y = article_b.load_iris()
    ppn = copy_definition(article_b.Perceptron)(eta=0.1, n_iter=50).fit(X, y)
    assert ppn.errors_ == [1, 3, 3, 2, 1, 0]
    assert np.allclose([*ppn.w, ppn.b], [0.7, -1.84, 0.4], 0, 0.02)
    np.savez(tmp_path / "perceptron.npz", w=ppn.w, b=ppn.b)
    model = article_b.Perceptron()
    model.w, model.b = np.load(tmp_path / "perceptron.npz").values()
    assert int(model.predict([5.1, 1.4])) == 1
    with pytest.raises(ValueError, match="NaN"):
        model.predict([np.nan, 1])
    model.b = 1e6 * model.b
    copy_definition(article_b.plot_decision_regions)(X * 1e6, y, model)
    negative, positive = plt.gca().collections[-1].get_paths()
    assert positive.contains_points(1e6 * X[:50]).all()
    assert negative.contains_points(1e6 * X[50:]).all()


@pytest.mark.parametrize(
    ("module", "figure_count", "expected"),
    [(article_a, 2, "Converged in epoch 7."), (article_b, 1, "samples: 100%")],
)
def test_the_whole_program_runs(module, figure_count, expected, capsys):
    plt.close("all")
    runpy.run_path(module.__file__, run_name="__main__")
    assert expected in capsys.readouterr().out
    assert len(plt.get_fignums()) == figure_count


def test_article_b_has_the_same_iris_samples_as_datasets():
    for actual, expected in zip(article_b.load_iris(), datasets.iris()):
        assert np.array_equal(actual, expected)


@pytest.mark.parametrize("module", [article_a, article_b])
def test_predict_names_an_unfitted_model_and_a_wrong_width(module):
    model = module.Perceptron()
    with pytest.raises(ValueError, match="not fitted"):
        model.predict([[3, 3, 1]])
    model.w = np.array([1, 1, -3])
    assert model.predict([3, 3, 1]).tolist() == 1
    with pytest.raises(ValueError, match=r"X has shape \(1, 2\); expected 3"):
        model.predict([[3, 3]])


def test_standardise_does_not_magnify_rounding_error():
    X_train = [[-2, 0.3, 1e-9], [2, 0.1 + 0.2, -1e-9]]
    assert np.allclose(article_b.standardise([[2, 0.301, 1e-9]], X_train), [[1, 0.001, 1]])
    X_train = np.array([[0.3], [np.nextafter(np.float32(0.3), 1)]], np.float32)
    assert np.allclose(article_b.standardise([[0.301]], X_train), 0.001, atol=1e-6)


def test_standardise_rejects_reordered_columns():
    frame = pd.DataFrame({"a": [1, 3], "b": [10, 30]})
    assert np.array_equal(article_b.standardise(frame, frame), [[-1, -1], [1, 1]])
    for reordered in (frame[["b", "a"]], frame[["b", "a"]].iloc[0]):
        with pytest.raises(ValueError, match=r"expected, in order, \['a', 'b'\]"):
            article_b.standardise(reordered, frame)


def test_standardise_rejects_another_number_of_features():
    X = article_b.load_iris()[0]
    with pytest.raises(ValueError, match=r"shape \(100, 1\); expected 2 features"):
        article_b.standardise(X[:, :1], X)
