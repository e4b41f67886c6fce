"""Tell a feature's variation, or a weight, from rounding error."""

from typing import Any, NamedTuple

import numpy as np

ARITHMETIC_PRECISION = 1e-14  # the relative error after a few dozen float64 operations


class FeatureStatistics(NamedTuple):
    """One number per feature. `tolerance` is the deviation that rounding alone can cause."""

    mean: np.ndarray
    deviation: np.ndarray
    tolerance: np.ndarray

    @property
    def is_constant(self) -> np.ndarray:
        return self.deviation <= self.tolerance


def get_precision(X: Any) -> np.ndarray:
    """Return the relative rounding error of each feature, from the dtype that the user passed.

    >>> get_precision([[1, 2]]).tolist(), get_precision([[0.5]]).tolist()
    ([0.0], [1e-14])
    """
    if hasattr(X, "dtypes"):  # a data frame has one dtype per column
        dtypes = list(X.dtypes)
    else:
        dtypes = [X.dtype if hasattr(X, "dtype") else np.asarray(X).dtype]
    precisions = []
    for dtype in dtypes:
        name = str(dtype).lower()  # pandas and polars write Float32
        if name in ("float16", "float32"):
            precisions.append(4 * float(np.finfo(name).eps))
        else:
            precisions.append(0.0 if "int" in name else ARITHMETIC_PRECISION)
    return np.array(precisions)


def measure_features(X: np.ndarray, precision: np.ndarray) -> FeatureStatistics:
    """Return the statistics of X. The tolerance is `precision` times each feature's magnitude.

    >>> X = np.array([[0.3, 1e-9], [0.1 + 0.2, -1e-9]])
    >>> measure_features(X, get_precision(X)).is_constant.tolist()
    [True, False]
    """
    centred = X - X[0]  # subtracting a sample first makes a constant exactly 0
    offset = np.ones(len(X)) @ centred / len(X)
    centred -= offset
    mean = X[0] + offset
    deviation = np.sqrt(np.einsum("ij,ij->j", centred, centred) / len(X))
    return FeatureStatistics(mean, deviation, precision * np.hypot(mean, deviation))


def drop_negligible_weights(
    w: np.ndarray, b: float, X: np.ndarray, eta: float = 0
) -> tuple[np.ndarray, float]:
    """Return w and b to print: 0 replaces what is rounding error beside the others, or beside eta.

    >>> drop_negligible_weights(np.array([0.5, 1e-17]), 1e-17, X=np.ones((1, 2)))
    (array([0.5, 0. ]), 0.0)
    """
    weights, sizes = np.append(w, b), np.append(np.abs(X).max(axis=0), 1)
    is_negligible = sizes > 0
    for scaled in (weights * sizes, weights / np.where(sizes, sizes, 1)):  # in scores and updates
        is_negligible &= np.abs(scaled) < 1e-12 * np.abs(scaled).max()
    weights = np.where(is_negligible | (np.abs(weights) < 1e-12 * eta * sizes), 0, weights)
    return weights[:-1], float(weights[-1])
