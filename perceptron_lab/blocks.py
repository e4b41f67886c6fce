"""Speed for `Perceptron.fit`: score many rows at once, and omit those that are certainly correct.

A block's matrix product rounds differently from one row's dot product. So a block never decides
that a row is a mistake. It omits a row only if that is correct by more than rounding error, and the
training loop scores every other row singly. The updates are therefore those of the plain loop.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from .edits import is_edited

BLOCK_METHODS = ("scores", "is_positive", "is_mistake", "learn", "iter_scored_rows")
MAX_BLOCK_SCORES = 2_000_000  # in one block of scores: 16 MB
MIN_INTERVAL = 5  # with fewer rows than this between mistakes, blocks are slower


def enable_blocks(model: Any, X: np.ndarray) -> bool:
    """Prepare `model` to train on X in blocks. Return False if it must see every row instead."""
    if len(X) == 1 or is_edited(model, *BLOCK_METHODS):  # one row is faster without the check
        return False
    model.X_norm_ = compute_norm(X)
    return True


def compute_norm(array: np.ndarray) -> float:
    """Return an upper bound on the norm of each row of `array`, even if its squares underflow."""
    values = array.ravel("K")
    return math.sqrt(np.vdot(values, values)) + 1e-150


def omit_correct_rows(model: Any, X: np.ndarray, y: np.ndarray, rows: Any) -> Iterator[int]:
    """Yield those of `rows` that may be mistakes. The weights may change after each.

    >>> from perceptron_lab.perceptron import Perceptron
    >>> model = Perceptron()
    >>> model.w, model.errors_ = np.array([1.0]), [0, 0]
    >>> X, y = np.array([[5], [5], [5], [-2], [5], [5], [5], [5], [1e-20]]), np.ones(9)
    >>> enable_blocks(model, X)
    True
    >>> list(omit_correct_rows(model, X, y, range(9)))
    [3, 8]
    """
    if isinstance(rows, range):
        yield from _iter_uncertain_rows(model, X, y, rows)
        return
    chunk_size = 1 + 100_000 // X.shape[1]  # a copied chunk fits in the processor's cache
    for start in range(0, len(rows), chunk_size):
        chunk = rows[start : start + chunk_size]
        yield from _iter_uncertain_rows(model, X.take(chunk, axis=0), y.take(chunk), chunk)


def _iter_uncertain_rows(
    model: Any, X: np.ndarray, y: np.ndarray, rows: Sequence[int]
) -> Iterator[int]:
    """Yield every row while mistakes are frequent, and use blocks while they are rare."""
    errors, sample_count = model.errors_, len(y)
    block_size = 1 + 8192 // model.w.size
    max_interval = MAX_BLOCK_SCORES * X.shape[1] // model.w.size
    start = 0
    interval = 0  # an estimate of the number of rows between mistakes. It affects only the speed
    if len(errors) > 1:
        interval = min(sample_count // (errors[-2] + 1), max_interval)
    while start < sample_count:
        if interval < MIN_INTERVAL:
            previous_count = errors[-1]
            yield from rows[start : start + 16]
            start += 16
            interval = 16 // (errors[-1] - previous_count + 1)
            continue
        stop = start + block_size + interval // 2
        is_correct = _find_correct_rows(model, X[start:stop], y[start:stop])
        offset = int(is_correct.argmin())
        if is_correct[offset]:
            interval = min(interval + stop - start, max_interval)
            start = stop
        else:
            yield rows[start + offset]  # after an update, the block's other scores are stale
            start += offset + 1
            interval = (interval + offset) // 2


def _find_correct_rows(model: Any, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return a mask of the rows that are correct, however their scores are rounded."""
    z, w = model.scores(X), model.w
    # A sum of k terms has an error of at most k * 1.2e-16 times the sum of their magnitudes, which
    # |x| |w| + |b| bounds. A comparison of two classes, made in two ways, has four such errors.
    relative_error = 1e-15 * (X.shape[1] + 2)
    if z.ndim == 1:
        tolerance = relative_error * (model.X_norm_ * compute_norm(w) + abs(model.b))
        z *= y
        return z > tolerance + (model.margin or 0)
    tolerance = relative_error * (model.X_norm_ * compute_norm(w) + compute_norm(model.b))
    own_indices = np.arange(0, z.size, z.shape[1]) + y  # flat indices are faster than z[rows, y]
    z.put(own_indices, z.take(own_indices) - tolerance)  # the true class must still win
    return z.argmax(axis=1) == y
