"""Treat a student's own pair (w, b) as a model."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .messages import format_count

type AnyModel = Any  # ours, scikit-learn's, your own, or a pair (w, b)


class Weights(NamedTuple):
    w: np.ndarray
    b: Any  # one number, or one per class


def convert_to_model(model: AnyModel, y: ArrayLike = ()) -> AnyModel:
    """Return a pair (w, b) as a model that predicts the labels of y. Any model is returned as is.

    As in `train`, a score of 0 predicts the label 1.

    >>> convert_to_model(([1], -2), y=[0, 1]).predict(np.array([[1], [2], [3]])).tolist()
    [0, 1, 1]
    """
    if isinstance(model, tuple) and hasattr(model, "w") and hasattr(model, "b"):  # such as a Step
        model = model.w, model.b
    if not isinstance(model, tuple | list | np.ndarray):
        return model
    w, b = read_pair(model, "model")
    classes = find_binary_classes(y) if w.ndim == 1 else _find_row_classes(y, len(w))
    return LinearModel(w, b, np.array(classes))


def find_binary_classes(y: ArrayLike) -> list[int]:
    """Return (negative, positive), for weights that do not record their labels.

    >>> find_binary_classes([1, 1, 0])
    [0, 1]
    """
    labels = np.unique(y).tolist()
    for classes in ([-1, 1], [0, 1]):
        if set(labels) <= set(classes):
            return classes
    raise ValueError(
        f"y has the labels {labels[:10]}; expected -1 and +1, or 0 and 1, because w and b do not "
        f"say which class is positive. If it is {labels[0]!r}, pass "
        f"np.where(np.asarray(y) == {labels[0]!r}, 1, -1)."
    )


def _find_row_classes(y: ArrayLike, class_count: int) -> list[Any]:
    """Return the label of each row of w. Numbers give the rows an order, but words do not."""
    labels = np.unique(y).tolist()
    if set(labels) <= set(range(class_count)):
        return list(range(class_count))
    if len(labels) == class_count and not isinstance(labels[0], str):
        return labels
    expected = f"each label as the index of its row in w, from 0 to {class_count - 1}"
    raise ValueError(f"y has the labels {labels[:10]}; expected {expected}.")


def describe_ties(model: AnyModel, X: ArrayLike, y: ArrayLike) -> str:
    """Describe the errors of a pair that are due only to our rule for a score of 0, if any.

    >>> describe_ties(convert_to_model(([1], -2)), [[2], [3]], [-1, 1])
    '1 sample on the boundary would be correct if a score of 0 predicted -1.'
    """
    if not isinstance(model, LinearModel) or model.w.ndim == 2:
        return ""
    negative_label = model.classes_.item(0)
    is_tie = np.asarray(X) @ model.w + model.b == 0
    count = int(np.sum(is_tie & (np.asarray(y) == negative_label)))
    if count == 0:
        return ""
    samples = format_count(count, "sample")
    return f"{samples} on the boundary would be correct if a score of 0 predicted {negative_label}."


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
