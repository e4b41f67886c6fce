"""Validate the samples of a plot, and find the hyperplanes of its model."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..pairs import AnyModel, convert_to_model
from ..perceptron import check_cell_count

type Names = Sequence[str] | None


def _convert_to_dense(X: Any) -> np.ndarray:
    if hasattr(X, "toarray"):  # a sparse matrix
        check_cell_count("X", X.shape)
        X = X.toarray()
    return np.asarray(X, dtype=float)


class PlotData:
    """The samples to plot, and the model's view of them. A column of ones is not plotted."""

    def __init__(self, X: Any, y: ArrayLike, model: AnyModel, feature_names: Names) -> None:
        self.frame_type = type(X)
        self.columns = list(getattr(X, "columns", []))
        samples, self.y = _convert_to_dense(X), np.ravel(y)
        if samples.ndim != 2 or samples.size == 0:
            raise ValueError(f"X has shape {samples.shape}; expected samples by features.")
        if len(samples) != len(self.y):
            raise ValueError(f"X has {len(samples)} samples, but y has {len(self.y)} labels.")
        if not np.isfinite(samples).all():
            raise ValueError("X contains NaN or infinity; expected finite numbers.")
        self.model = model = convert_to_model(model, self.y)
        names = self.columns if feature_names is None else list(feature_names)
        fitted_columns = getattr(model, "columns_", None) or getattr(model, "feature_names_in_", [])
        fitted_columns = list(fitted_columns)

        ones_columns = getattr(model, "ones_columns_", [])
        if ones_columns and samples.shape[1] + len(ones_columns) == model.n_features_in_:
            # As in article A, X is given without the column of ones that training had.
            fitted_columns = [c for j, c in enumerate(fitted_columns) if j not in ones_columns]
        else:
            ones_columns = np.flatnonzero((samples == 1).all(axis=0)).tolist()
            if samples.shape[1] - len(ones_columns) < 2:
                ones_columns = []
            if len(names) == samples.shape[1]:
                names = [name for j, name in enumerate(names) if j not in ones_columns]
            if ones_columns:
                samples = np.delete(samples, ones_columns, axis=1)
        if self.columns and fitted_columns and self.columns != fitted_columns:
            expected = f"in order, {fitted_columns}"
            raise ValueError(f"X has the columns {self.columns}; expected, {expected}.")
        self.X, feature_count = samples, samples.shape[1]
        self.is_plotted = np.ones(feature_count + len(ones_columns), bool)
        self.is_plotted[ones_columns] = False

        self.feature_names = list(map(str, names)) or [f"x{k + 1}" for k in range(feature_count)]
        if len(self.feature_names) < feature_count:
            raise ValueError(f"X has {feature_count} features, but feature_names has {len(names)}.")
        self.labels = np.unique(self.y).tolist()
        self.classes = np.asarray(getattr(model, "classes_", self.labels)).tolist()
        if set(self.labels) < set(self.classes):  # so that a class always has the same colour
            self.labels = sorted(self.classes)

    def has_model_labels(self) -> bool:
        return set(self.labels) <= set(self.classes)

    def check_labels(self) -> None:
        """Raise ValueError if predictions cannot be compared with y."""
        if not self.has_model_labels():
            expected = f"those of the model, {self.classes[:10]}"
            raise ValueError(f"y has the labels {self.labels[:10]}; expected {expected}.")

    def restore_columns(self, points: np.ndarray) -> np.ndarray:
        """Return `points` with the columns of ones that the model expects."""
        samples = np.ones((len(points), len(self.is_plotted)))
        samples[:, self.is_plotted] = points
        return samples

    def predict(self, points: np.ndarray) -> np.ndarray:
        samples: Any = self.restore_columns(points)
        if self.columns and hasattr(self.model, "feature_names_in_"):  # scikit-learn expects names
            samples = self.frame_type(dict(zip(self.columns, samples.T)))
        with suppress(ValueError, TypeError):
            predictions = np.ravel(self.model.predict(samples))
            if len(predictions) == len(samples):
                return predictions
        predictions = np.ravel([self.model.predict(x) for x in np.asarray(samples)])  # singly
        if len(predictions) != len(samples):
            raise ValueError("model.predict must return one of the labels of y for each sample.")
        return predictions

    def get_weights(self, step: Any = None) -> tuple[np.ndarray, np.ndarray]:
        """Return a row of weights and a bias per hyperplane of the model or `step`, if any."""
        no_weights = np.zeros((0, 0)), np.zeros(0)
        source = self.model if step is None else step
        if hasattr(source, "coef_"):
            W, b = np.atleast_2d(source.coef_), source.intercept_
        elif getattr(source, "w", None) is not None and getattr(source, "linear", True):
            W, b = np.atleast_2d(np.squeeze(source.w)), getattr(source, "b", None)
        else:
            return no_weights
        if W.shape[1] != len(self.is_plotted):
            raise ValueError(
                f"X has {len(self.is_plotted)} features, but the model has {W.shape[1]} weights. "
                "Pass all the columns of X. If one weight is the bias, add its column of ones."
            )
        if b is None and self.is_plotted.all():  # its bias may have another name, so do not guess
            return no_weights
        b = np.ravel(0 if b is None else b) + W[:, ~self.is_plotted].sum(axis=1)
        W = W[:, self.is_plotted].astype(float)
        if hasattr(source, "predict") and not self.matches_predictions(W, b):
            return no_weights
        return W, b

    def matches_predictions(self, W: np.ndarray, b: np.ndarray) -> bool:
        """Compare W and b with `predict`: on the samples, and close to a single hyperplane."""
        points = self.X
        if len(W) == 1:
            if W.any():
                z = points @ W[0] + b
                stride = 1 + len(points) // 20
                for side in (-1e-4, 1e-4):
                    offsets = (z[::stride] + side * np.abs(z).max()) / np.sum(W**2)
                    points = np.vstack([points, self.X[::stride] - np.outer(offsets, W[0])])
            W, b = np.vstack([0 * W, W]), np.append(0, b)  # the negative class scores 0
        scores = points @ W.T + b
        second_best, best = np.sort(scores, axis=1)[:, -2:].T
        is_tie = best - second_best <= 1e-9 * np.abs(scores).max()
        expected = np.take(self.classes, scores.argmax(axis=1), mode="clip")
        return bool((self.predict(points) == expected)[~is_tie].all())

    def slice_hyperplane(self, w: np.ndarray, b: float) -> tuple[np.ndarray, float]:
        """Return the line in the first two features, with the others at their means."""
        return w[:2], b + self.X[:, 2:].mean(axis=0) @ w[2:]

    def describe_slice(self) -> str:
        feature_count = self.X.shape[1]
        if feature_count == 3:
            name, mean = self.feature_names[2], self.X[:, 2].mean()
            return f"\n2-D slice: {name} is fixed at its mean, {mean:.3g}"
        if feature_count > 3:
            return f"\n2-D slice: the other {feature_count - 2} features are fixed at their means"
        return ""

    def get_plane_coordinates(self) -> np.ndarray:
        """Return the first two features. A single feature is plotted at height 0."""
        return self.X[:, :2] if self.X.shape[1] > 1 else np.pad(self.X, [(0, 0), (0, 1)])


def get_single_hyperplane(W: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, float]:
    if len(W) != 1:
        expected = "a fitted model whose predict follows one hyperplane, w . x + b = 0"
        raise ValueError(f"model must be {expected}. Try plot_decision_regions.")
    return W[0], float(b[0])
