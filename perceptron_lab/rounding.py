"""Tell a feature's variation from its rounding error."""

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
