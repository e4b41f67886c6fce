"""Are the classes linearly separable, and with what margin?  [A 2.2; B 2.2, 5.2]

Running out of epochs proves nothing. Geometry does. Exactly one of these is true:

1. A hyperplane separates the classes.
2. A convex combination (a weighted average) of positive samples equals one of negative samples.

Below, each row of A is y * (x, 1) and v is (w, b). So a sample is correct when A @ v > 0.
With `fit_bias=False` the hyperplane passes through the origin, and there is no 1 and no b.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .optimisation import Candidate, find_shortest_solution, iter_candidates
from .pairs import convert_to_model, find_binary_classes
from .perceptron import Numbers, check_X, check_y
from .rounding import get_precision, measure_features

MAX_SIZE = 1000  # of the samples or the features, whichever are fewer: time grows as its cube


class Separability(NamedTuple):
    """The answer of `separability`, with its proof.

    Attributes
    ----------
    separable : bool or None
        None means that neither answer could be proved.
    w, b : ndarray, float
        If it is True, a hyperplane that separates the classes.
    rows, coefficients : ndarray
        If it is False, some samples and their weights. The weights sum to 1 in each class, and both
        weighted averages are the same point. With `fit_bias=False` they sum to 1 overall, and the
        weighted average of y * x is zero.

    Examples
    --------
    >>> proof = separability([[0], [1], [4]], [1, -1, 1])  # 0.75 * 0 + 0.25 * 4 = 1
    >>> proof.separable, proof.rows.tolist(), proof.coefficients.round(9).tolist()
    (False, [0, 1, 2], [0.75, 1.0, 0.25])
    """

    separable: bool | None
    w: np.ndarray | None = None
    b: float | None = None
    rows: np.ndarray | None = None
    coefficients: np.ndarray | None = None


def separability(X: ArrayLike, y: ArrayLike, *, fit_bias: bool = True) -> Separability:
    """Return whether the classes are linearly separable, with verified evidence.  [A 2.2]

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels.
    fit_bias : bool
        If False, the hyperplane must pass through the origin.

    Examples
    --------
    >>> proof = separability([[101], [103]], [-1, 1])
    >>> proof.separable, proof.w.round(9).tolist(), round(proof.b, 9)
    (True, [1.0], -102.0)
    >>> separability([[101], [103]], [-1, 1], fit_bias=False).separable
    False
    """
    samples, y = _validate_data(X, y, fit_bias)
    statistics = measure_features(samples, get_precision(X))
    if fit_bias:
        centre = statistics.mean
        scale = np.where(statistics.is_constant, 0, np.ptp(samples, axis=0) / 2)
    else:
        centre = np.zeros(samples.shape[1])
        scale = np.abs(samples).max(axis=0)
    scale[scale < 1e-290] = math.inf  # this removes the feature
    A = _build_signed_matrix(samples, y, centre, scale, fit_bias)  # scaling reduces rounding
    for candidate in iter_candidates(A, minimise_norm=False):
        w = candidate.v[: len(scale)] / scale
        b = float(candidate.v[-1] - w @ centre) if fit_bias else 0.0
        if (y * (samples @ w + b) > 0).all() and _compute_safe_margin(samples, y, w, b) > 0:
            return Separability(True, w, b)
        if proof := _verify_overlap(samples, y, candidate, fit_bias):
            return proof
    return Separability(None)


def mistake_bound(X: ArrayLike, y: ArrayLike, *, fit_bias: bool = True) -> float:
    """Return Novikoff's (R / gamma)**2, the most updates from zero initial weights.  [B 2.2]

    Append a 1 to each sample, unless `fit_bias` is False. Then R is the largest norm of a sample,
    and gamma the maximum margin of a hyperplane through the origin. If no separating hyperplane is
    found, there is no bound: the result is infinity.

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels.
    fit_bias : bool
        If False, the hyperplane must pass through the origin.

    Examples
    --------
    >>> round(mistake_bound([[1], [2]], [-1, 1])), round(mistake_bound([[101], [102]], [-1, 1]))
    (65, 428821265)
    >>> round(mistake_bound([[-1], [2]], [-1, 1], fit_bias=False))  # R is 2, and gamma is 1
    4
    """
    X, y = _validate_data(X, y, fit_bias)
    if fit_bias and X.shape[1] > 1 and (X[:, -1] == 1).all():  # article A's X_with_bias has the 1
        X = X[:, :-1]
    proof = separability(X, y, fit_bias=fit_bias)
    if proof.w is None or proof.b is None:
        return math.inf
    A = _build_signed_matrix(X, y, 0, 1, fit_bias)
    R = np.linalg.norm(A, axis=1).max()
    v = find_shortest_solution(A / R)
    hyperplanes = [(proof.w, proof.b), (v[: X.shape[1]], v[-1] if fit_bias else 0)]
    gamma = 0.0  # any separating hyperplane gives a valid bound, so take the better one
    for w, b in hyperplanes:
        if w.any() or b:
            gamma = max(gamma, _compute_safe_margin(X, y, w, b) / math.hypot(*w, b))
    return float(R / gamma) * float(R / gamma)


def widest_line(X: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, float]:
    """Return the w (of norm 1) and b of the maximum-margin hyperplane.  [B 5.2]

    Parameters
    ----------
    X, y : array-like
        The samples, one per row, and their labels. The classes must be linearly separable.

    Examples
    --------
    >>> w, b = widest_line([[0, 0], [0, 1], [4, 0]], [-1, -1, 1])
    >>> (w.round(4) + 0).tolist(), round(b, 4)
    ([1.0, 0.0], -2.0)
    """
    proof = separability(X, y)
    if proof.w is None or proof.b is None:
        raise ValueError("No separating hyperplane was found for X and y. See separability(X, y).")
    samples, labels = _validate_data(X, y, fit_bias=True)
    centre = samples.mean(axis=0)
    scale = 100 * np.abs(samples - centre).max()  # so that b adds almost nothing to the norm of v
    v = find_shortest_solution(_build_signed_matrix(samples, labels, centre, scale, fit_bias=True))
    hyperplanes = []
    for w, b in [(proof.w, proof.b), (v[:-1], v[-1] * scale - v[:-1] @ centre)]:
        if norm := math.hypot(*w):
            hyperplanes.append((w / norm, float(b) / norm))
    return max(hyperplanes, key=lambda plane: _compute_safe_margin(samples, labels, *plane))


def margin(model: Any, X: ArrayLike, y: ArrayLike) -> float:
    """Return the distance from a model's decision boundary to the nearest sample.  [A 5.2]

    It is negative if a sample is misclassified.

    Parameters
    ----------
    model : model or pair (w, b)
        A linear model of this package or of scikit-learn, either article's class, or your own
        weights and bias.
    X, y : array-like
        The samples, one per row, and their labels.

    Examples
    --------
    >>> margin(([3, 4], 0), [[3, 4], [0, -1]], [1, -1])
    0.8
    """
    model = convert_to_model(model, y)
    if hasattr(model, "decision_function"):
        z = np.atleast_1d(model.decision_function(X))
        if len(getattr(model, "coef_", [])) != 1:
            raise ValueError("model has a curved boundary, or several; expected one hyperplane.")
        w = np.delete(model.coef_[0], getattr(model, "ones_columns_", []))  # those are biases
    else:
        w, z = _score_with_article_class(model, check_X(X))
    classes = model.classes_ if hasattr(model, "classes_") else find_binary_classes(y)
    y, _ = check_y(y, len(z), classes)
    return float((y * z).min() / math.hypot(*w)) if w.any() else -math.inf


def _score_with_article_class(model: Any, X: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the weights of the features, without any bias, and the scores of X."""
    w = np.ravel(getattr(model, "w", []))
    if len(w) == 0:
        raise ValueError("model has no weights w. Call fit(X, y) first.")
    if hasattr(model, "_activation") and len(w) == X.shape[1] + 1:  # as A's own plot takes X
        X = np.column_stack([X, np.ones(len(X))])
    if len(w) != X.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns, but model.w has {len(w)} weights.")
    is_ones_column = (X == 1).all(axis=0)
    if not hasattr(model, "b") and not is_ones_column.any():
        raise ValueError("model has no attribute b, and X no column of ones; expected one of them.")
    return w[~is_ones_column], X @ w + getattr(model, "b", 0)


# The rest verifies the evidence.


def _verify_overlap(
    X: np.ndarray, y: np.ndarray, candidate: Candidate, fit_bias: bool
) -> Separability | None:
    """Return a proof of inseparability, if the candidate's convex combination is one."""
    is_used = candidate.coefficients > 1e-15
    rows, coefficients = candidate.rows[is_used], candidate.coefficients[is_used]
    is_positive = y[rows] > 0
    if len(rows) == 0:
        return None
    if fit_bias:
        if is_positive.all() or not is_positive.any():
            return None
        totals = coefficients[is_positive].sum(), coefficients[~is_positive].sum()
        coefficients = coefficients / np.where(is_positive, *totals)
        points = X[rows] - X[rows[0]]
    else:
        coefficients = coefficients / coefficients.sum()
        points = X[rows]
    residual = np.abs(coefficients * y[rows] @ points)
    if (residual <= 1e-13 * np.abs(points).max(axis=0)).all():
        order = np.argsort(rows)
        return Separability(False, rows=rows[order], coefficients=coefficients[order])
    return None


def _compute_safe_margin(X: np.ndarray, y: np.ndarray, w: np.ndarray, b: float) -> float:
    """Return the smallest y * z, minus the most that rounding could have added to it."""
    rounding_error = (len(w) + 2) * 2.0**-52 * (np.abs(X) @ np.abs(w) + abs(b))
    return float((y * (X @ w + b) - rounding_error).min())


def _validate_data(X: ArrayLike, y: ArrayLike, fit_bias: bool) -> tuple[np.ndarray, np.ndarray]:
    samples = check_X(X)
    if min(samples.shape) > MAX_SIZE:
        limit = f"MAX_SIZE is {MAX_SIZE:,} for the smaller dimension"
        raise ValueError(f"X has shape {samples.shape}; {limit}.")
    if not fit_bias and np.array_equal(y, np.ones(len(samples))):  # rows that are y * x already
        return samples, np.ones(len(samples))
    return samples, check_y(y, len(samples))[0]


def _build_signed_matrix(
    X: np.ndarray, y: np.ndarray, centre: Numbers, scale: Numbers, fit_bias: bool
) -> np.ndarray:
    """Return y * (x - centre) / scale for each sample, followed by y if `fit_bias` is set."""
    feature_count = X.shape[1]
    A = np.ones((len(X), feature_count + 1 if fit_bias else feature_count), order="F")
    np.subtract(X, centre, out=A[:, :feature_count])
    A[:, :feature_count] /= scale
    A *= y[:, None]
    return A
