"""The decimal arithmetic of `table`: remove the rounding error that would decide a tie."""

import math
from typing import Any

import numpy as np

from .edits import is_edited
from .pairs import AnyModel, Weights

EPSILON = 1e-15  # the relative rounding error of a few floating-point operations


def remove_error(values: Any, errors: Any) -> tuple[Any, Any]:
    """Replace each value that is within its rounding error of a short decimal with that decimal.

    Return the values, and their remaining errors.

    >>> remove_error(np.array([0.1 + 0.2 - 0.3, 1e-9, 1 / 3]), 1e-15)[0].tolist()
    [0.0, 1e-09, 0.3333333333333333]
    """
    results = []
    for value, error in np.broadcast(values, errors):
        if 0 < error < math.inf:  # a short decimal ends four digits above the error
            rounded = round(float(value), -4 - math.ceil(math.log10(error)))
            if abs(rounded - value) <= error:
                value, error = rounded, EPSILON * abs(rounded)
        results.append((value, error))
    return tuple(np.array(results).T.reshape(2, *np.shape(values)))


class PaperArithmetic:
    """In a `with` block, this makes a model decide each near tie as decimal arithmetic does.

    The weights stay those of floating point, and are rounded to decimals where they are used.
    """

    def __init__(self, model: AnyModel, X: np.ndarray, y: np.ndarray, is_exact: bool) -> None:
        self.model, self.X, self.y = model, X, y
        self.is_exact = is_exact and getattr(model, "kernel", "") != "rbf"  # exp gives no decimals
        self.is_multiclass = model.w.ndim == 2
        self.is_dual, self.float_scores = hasattr(model, "alpha"), model.scores
        sizes = 1 if self.is_dual else np.maximum(X.max(axis=0), -X.min(axis=0))
        self.w_scale = np.abs(model.w) + model.learning_rate * sizes
        self.b_scale = np.abs(model.b) + model.learning_rate * model.fit_bias
        # Only a score this close to a tie needs the slow path.
        score_sizes = self.w_scale * sizes
        if self.is_dual:
            largest = np.abs(X).max(axis=0, keepdims=True)
            score_sizes = score_sizes * model.kernel_(largest, largest).item()
        self.tolerance = 1e-8 * float(np.sum(score_sizes) + np.sum(self.b_scale))
        self.margin = model.margin or 0
        self.has_edited_rule = is_edited(model, "is_positive", "is_mistake")
        # Whether a score may differ from that of `fit`. The dual form's `fit` uses a Gram matrix.
        self.may_differ = self.is_dual

    def __enter__(self) -> None:
        self.instance_scores = vars(self.model).get("scores")
        if self.is_exact:
            self.model.scores = self.compute_scores

    def __exit__(self, *_: object) -> None:
        model = self.model
        if not self.is_exact:
            return
        del model.scores
        if self.instance_scores:
            model.scores = self.instance_scores
        (model.w, model.b), errors = self.round_weights(Weights(model.w, model.b))
        if model.converged_ and model.count_errors(self.X, self.y):
            # `predict` uses floating point. Move b by a rounding error, so that it agrees on a tie.
            sign = 1 if model.tie == "positive" else -1
            direction = -np.arange(len(model.w)) if self.is_multiclass else sign
            max_error = float(self.compute_error_bound(self.X, errors).max())
            model.b += model.fit_bias * direction * max_error
            model.converged_ = model.count_errors(self.X, self.y) == 0

    def compute_scores(self, X: np.ndarray, weights: Weights | None = None) -> Any:
        """Replaces `model.scores`. X is one sample or many. `weights` replace the latest ones."""
        z = self.compute_float_scores(X, weights) if weights else self.float_scores(X)
        rows = self.find_near_ties(z) if self.is_exact else []
        if weights and self.is_exact and self.is_multiclass:  # all its scores are listed
            rows = np.union1d(rows, ((z != 0) & (np.abs(z) < self.tolerance)).nonzero()[0])
        if len(rows) == 0:
            return z
        weights = weights or Weights(self.model.w, self.model.b)
        samples, scores = (X[None], np.array([z])) if X.ndim == 1 else (X, z)
        exact_weights, errors = self.round_weights(weights)
        exact_scores, _ = remove_error(
            self.compute_float_scores(samples[rows], exact_weights),
            self.compute_error_bound(samples[rows], errors),
        )
        self.may_differ = True
        scores[rows] = exact_scores
        return scores[0] if X.ndim == 1 else scores

    def find_near_ties(self, z: Any) -> Any:
        """Return the indices of the samples whose decision a rounding error could change."""
        if isinstance(z, float):  # NumPy is slow for one number
            size = abs(float(z))
            # An edited rule may compare z with any round number.
            threshold = float(f"{size:.3g}") if self.has_edited_rule else 0
            for gap in (size, size - self.margin, size - threshold):
                if 0 < abs(gap) < self.tolerance:
                    return [0]
            return []
        if self.has_edited_rule:
            return np.arange(len(np.atleast_2d(z)) if self.is_multiclass else len(z))
        if self.is_multiclass:  # an update picks a rival, so a tie between any two scores matters
            gaps = np.diff(np.sort(np.atleast_2d(z)))
            return ((gaps > 0) & (gaps < self.tolerance)).any(axis=1).nonzero()[0]
        gaps = np.abs(z)
        if self.margin:
            gaps = np.minimum(gaps, np.abs(gaps - self.margin))
        rows = (gaps < self.tolerance).nonzero()[0]
        return rows[gaps[rows] > 0] if len(rows) else rows

    def compute_float_scores(self, X: np.ndarray, weights: Weights) -> Any:
        latest_weights = self.model.w, self.model.b
        self.model.w, self.model.b = weights
        try:
            return self.float_scores(X)
        finally:
            self.model.w, self.model.b = latest_weights

    def round_weights(self, weights: Weights) -> tuple[Weights, Weights]:
        """Return the weights as decimals, where they are such, and the error that remains."""
        relative_error = EPSILON * (1 + sum(self.model.errors_))  # each update adds to it
        w, w_error = remove_error(weights.w, relative_error * (abs(weights.w) + self.w_scale))
        b, b_error = remove_error(weights.b, relative_error * (abs(weights.b) + self.b_scale))
        return Weights(w, b if b.ndim else float(b)), Weights(w_error, b_error)

    def compute_error_bound(self, X: np.ndarray, errors: Weights) -> Any:
        """Return the most rounding error that each score can have."""
        sizes = np.abs(X)
        if self.is_dual:
            sizes = self.model.kernel_(sizes, np.abs(self.model.samples_))
        return sizes @ errors.w.T + errors.b
