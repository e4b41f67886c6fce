"""Transforms of numeric features: standardising, crosses and PCA.  [B 3.2, 4.3, 6.2]"""

import math
from dataclasses import dataclass

import numpy as np

from ..perceptron import Numbers, check_range
from ..rounding import ARITHMETIC_PRECISION, measure_features
from .base import Transform, allocate_result


class Standardiser(Transform):
    """Give each feature mean 0 and standard deviation 1.  [B 3.2, 6.2]

    A column of ones stays, because its weight is the bias. Any other feature that is constant, up
    to rounding, is only centred.

    Attributes
    ----------
    mean_, scale_ : ndarray
        `transform` subtracts `mean_` from each sample, and divides by `scale_`.

    Examples
    --------
    >>> scaler = Standardiser().fit([[10, 7, 1], [30, 7, 1]])
    >>> scaler.transform([[10, 7, 1], [40, 7, 1]]).tolist()
    [[-1.0, 0.0, 1.0], [2.0, 0.0, 1.0]]
    """

    uses_precision = True

    def learn(self, X: np.ndarray) -> None:
        statistics = measure_features(X, self.precision_)
        is_ones = statistics.is_constant & (np.abs(statistics.mean - 1) <= statistics.tolerance)
        self.mean_ = np.where(is_ones, 0, statistics.mean)
        self.scale_ = np.where(statistics.is_constant, 1, statistics.deviation)

    def transform_samples(self, X: np.ndarray) -> np.ndarray:
        result: np.ndarray = X - self.mean_
        result /= self.scale_
        return result

    def unscale(self, w: np.ndarray, b: Numbers) -> tuple[np.ndarray, Numbers]:
        """Convert w and b for standardised samples to the same hyperplane for raw samples.

        >>> w, b = Standardiser().fit([[10], [30]]).unscale(np.array([5]), 0)
        >>> w.tolist(), b
        ([0.5], -10.0)
        """
        w = w / self.scale_
        b = b - w @ self.mean_
        return w, b if w.ndim > 1 else float(b)  # a multiclass model has one b per class


@dataclass(eq=False)
class Crosses(Transform):
    """Append products of the features. With x1 * x2, XOR is separable.  [B 6.2]

    Parameters
    ----------
    degree : int or None
        Append every product of 2 to `degree` features, including powers such as x1 * x1. None
        appends only the product of each pair of different features.

    Examples
    --------
    >>> Crosses().fit_transform([[2, 3, 5]]).tolist()
    [[2.0, 3.0, 5.0, 6.0, 10.0, 15.0]]
    >>> Crosses(degree=3).fit_transform([[2, 3]]).tolist()
    [[2.0, 3.0, 4.0, 6.0, 9.0, 8.0, 12.0, 18.0, 27.0]]
    """

    degree: int | None = None

    def learn(self, X: np.ndarray) -> None:
        check_range("degree", 2 if self.degree is None else self.degree, 1, 100, integer=True)

    def transform_samples(self, X: np.ndarray) -> np.ndarray:
        n, d = X.shape
        if self.degree and self.degree * math.log10(max(X.max(), -X.min(), 1)) > 300:
            raise ValueError(f"The products overflow at degree={self.degree}. Scale X down.")
        column_count = math.comb(d + self.degree, d) - 1 if self.degree else d * (d + 1) // 2
        result = allocate_result((n, column_count), order="F")
        result[:, :d] = X
        # Multiply each feature by the products of the previous degree that have no earlier feature.
        starts, end = list(range(d)) if self.degree else list(range(1, d + 1)), d
        for _ in range(1, self.degree or 2):
            previous_end = end
            for j in range(d):
                factors = result[:, starts[j] : previous_end]
                starts[j], end = end, end + factors.shape[1]
                np.multiply(factors, result[:, j, None], out=result[:, starts[j] : end])
        return result


@dataclass(eq=False)
class PCA(Transform):
    """Principal component analysis: rotate the features so that they are uncorrelated.  [B 4.3]

    Parameters
    ----------
    n_components : int or None
        How many components to keep, largest variance first. None keeps all. A component that has no
        variance is 0 for every sample.
    whiten : bool
        Also scale each component to standard deviation 1. This is what speeds up a perceptron.

    Attributes
    ----------
    components_ : ndarray
        One unit vector per row: the direction of each component.
    mean_, deviation_ : ndarray
        The mean of each feature, and the standard deviation of each component.

    Examples
    --------
    >>> PCA(n_components=1, whiten=False).fit_transform([[0, 0], [6, 8]]).round(9).tolist()
    [[-5.0], [5.0]]
    >>> PCA().fit_transform([[0, 0], [6, 8]]).round(9).tolist()
    [[-1.0, 0.0], [1.0, 0.0]]
    """

    n_components: int | None = None
    whiten: bool = True

    uses_precision = True

    def learn(self, X: np.ndarray) -> None:
        count = min(X.shape) if self.n_components is None else self.n_components
        check_range("n_components", count, 1, min(X.shape), integer=True)
        # Centring rounds too, so even exact integers get the precision of the arithmetic.
        statistics = measure_features(X, np.maximum(self.precision_, ARITHMETIC_PRECISION))
        self.mean_ = statistics.mean
        centred = X - self.mean_
        centred[:, statistics.is_constant] = 0  # or its rounding error would enter the components
        _, singular_values, axes = np.linalg.svd(_reduce_rows(centred), full_matrices=False)
        singular_values, axes = singular_values[:count], axes[:count]
        largest_entries = axes[np.arange(count), np.abs(axes).argmax(axis=1)]
        self.components_ = axes * np.sign(largest_entries)[:, None]  # as scikit-learn signs them
        self.deviation_ = singular_values / np.sqrt(len(X))
        input_error = np.linalg.norm(axes * statistics.tolerance, axis=1)
        has_variance = self.deviation_ > input_error + ARITHMETIC_PRECISION * self.deviation_[0]
        self.scale_ = np.where(has_variance, self.deviation_ if self.whiten else 1, np.inf)

    def transform_samples(self, X: np.ndarray) -> np.ndarray:
        return (X - self.mean_) @ (self.components_.T / self.scale_)


def _reduce_rows(X: np.ndarray) -> np.ndarray:
    """Return a matrix with few rows, and the same principal axes and singular values as X."""
    if len(X) <= X.shape[1]:
        return X
    gram = X.T @ X
    if np.linalg.cond(gram) < 1e6:  # Cholesky is fast, but it loses half of the digits
        return np.linalg.cholesky(gram).T
    return np.asarray(np.linalg.qr(X, mode="r"))
