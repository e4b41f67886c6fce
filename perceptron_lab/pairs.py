"""Treat a student's own pair (w, b) as a model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

type AnyModel = Any  # ours, scikit-learn's, your own, or a pair (w, b)


class Weights(NamedTuple):
    w: np.ndarray
    b: Any  # one number, or one per class


def convert_to_model(model: AnyModel, y: ArrayLike = ()) -> AnyModel:
    """Return a pair (w, b) as a model that predicts the labels of y. Any model is returned as is.

    As in `train`, the larger label is positive, and so is a score of 0.

    >>> convert_to_model(([1], -2), y=[0, 1]).predict(np.array([[1], [2], [3]])).tolist()
    [0, 1, 1]
    """
    if hasattr(model, "w") or not isinstance(model, tuple | list | np.ndarray):
        return model
    w, b = read_pair(model, "model")
    labels, class_count = np.unique(y).tolist(), len(w) if w.ndim == 2 else 2
    usual_classes = [[-1, 1], [0, 1]] if w.ndim == 1 else [list(range(class_count))]
    for classes in [labels, *usual_classes]:
        if len(classes) == class_count and set(labels) <= set(classes):
            return LinearModel(w, b, np.array(classes))
    raise ValueError(f"y has the labels {labels[:10]}; expected {class_count} for this w and b.")


class LinearModel:
    """A pair (w, b) as a model. With one row of w per class, the first highest score wins."""

    def __init__(self, w: np.ndarray, b: Any, classes: np.ndarray) -> None:
        self.w, self.b, self.classes_ = w, b, classes
        self.coef_, self.intercept_ = np.atleast_2d(w), np.atleast_1d(b)

    def predict(self, X: ArrayLike) -> np.ndarray:
        if np.shape(X)[-1] != self.w.shape[-1]:
            raise ValueError(f"X has {np.shape(X)[-1]} features, but w has shape {self.w.shape}.")
        z = np.asarray(X) @ self.w.T + self.b
        return self.classes_.take(z >= 0 if self.w.ndim == 1 else z.argmax(axis=-1))


def read_pair(pair: Any, name: str) -> Weights:
    """Return (w, b) as floats. Errors call the parameter `name`."""
    if isinstance(pair, np.ndarray) or (isinstance(pair, Sequence) and all(map(np.isscalar, pair))):
        raise ValueError(
            f"{name} is one vector v; expected a pair (w, b). If the bias is first, pass "
            "(v[1:], v[0]). If it is last, pass (v[:-1], v[-1]). If there is none, pass (v, 0)."
        )
    if not isinstance(pair, Sequence) or len(pair) != 2:
        raise ValueError(f"{name} is {pair!r:.60}; expected a pair (w, b).")
    w, b = np.asarray(pair[0], dtype=float), np.asarray(pair[1], dtype=float)
    if not (np.isfinite(w).all() and np.isfinite(b).all()):
        raise ValueError(f"{name} contains NaN or infinity; expected a finite w and b.")
    if b.size == 1 and w.size in (*w.shape, 1):  # w may be a row or a column
        return Weights(w.ravel(), b.item())
    if w.ndim != 2 or b.shape != (len(w),):
        expected = "a vector and a number, or one of each per class"
        raise ValueError(f"In {name}, w has shape {w.shape} and b {b.shape}; expected {expected}.")
    return Weights(w, b)
