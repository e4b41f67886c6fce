"""Loss functions of m = y * z, and the training loop of the models that minimise one.  [B 5.2]"""

import warnings
from collections.abc import Iterator
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..estimator import restore_on_error
from ..optimisation import LossTerms
from ..perceptron import (
    Classifier,
    ConvergenceWarning,
    Step,
    check_range,
    check_X,
    check_y,
    get_column_names,
    record_training_data,
)
from ..rounding import get_precision


def sigmoid(z: np.ndarray) -> np.ndarray:
    """Return 1 / (1 + exp(-z)), a number from 0 to 1. It is steepest at z = 0.  [A 3.1; B 5.1]

    Parameters
    ----------
    z : ndarray
        The scores.

    Examples
    --------
    >>> sigmoid(np.array([-1000, 0, 1000])).tolist()
    [0.0, 0.5, 1.0]
    """
    return 0.5 + 0.5 * np.tanh(z / 2)  # this form cannot overflow


def compute_logistic_loss(m: np.ndarray) -> LossTerms:
    """Return log(1 + exp(-m)), its slope and its curvature.  [B 5.2]

    >>> [term.round(2).item() for term in compute_logistic_loss(np.array([0.0]))]
    [0.69, -0.5, 0.25]
    """
    odds = np.exp(-np.abs(m))  # at most 1, so nothing below can overflow
    p_error = np.where(m > 0, odds, 1) / (1 + odds)  # sigmoid(-m), without a second exp
    loss = np.maximum(-m, 0) + np.log1p(odds)
    return loss, -p_error, p_error * (1 - p_error)


def compute_hinge_loss(m: np.ndarray, width: float = 0.1) -> LossTerms:
    """Return max(0, 1 - m), smoothed from m = 1 - width to 1, its slope and curvature.  [B 5.2]

    >>> [term.round(2).tolist() for term in compute_hinge_loss(np.array([0, 0.95]))]
    [[0.95, 0.01], [-1.0, -0.5], [0.0, 10.0]]
    """
    slack = 1 - m
    steepness = np.clip(slack / width, 0, 1)
    is_smoothed = (steepness > 0) & (steepness < 1)
    return steepness * (slack - width / 2 * steepness), -steepness, is_smoothed / width


class LossMinimiser(Classifier):
    """What the three models share: input validation, and a record of the epochs."""

    max_iter: int

    def fit(self, X: ArrayLike, y: ArrayLike, *, classes: ArrayLike | None = None) -> Self:
        """Train, and return the model. An interrupted call changes nothing.

        Parameters
        ----------
        X, y : array-like
            The samples, one per row, and their labels.
        classes : pair of labels, optional
            (negative, positive). By default the larger label is positive.

        Examples
        --------
        >>> from perceptron_lab.beyond import LinearSVM
        >>> LinearSVM().fit([[-1], [1]], ["cold", "hot"]).predict([[-5], [5]]).tolist()
        ['cold', 'hot']
        """
        with restore_on_error(self):
            for _ in self.steps(X, y, classes=classes):
                pass
        if self.n_iter_ == self.max_iter:
            message = f"Stopped at max_iter={self.max_iter}, so the loss may be above its minimum. "
            message += "If you did not mean that, raise max_iter."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def steps(
        self, X: ArrayLike, y: ArrayLike, *, classes: ArrayLike | None = None
    ) -> Iterator[Step]:
        """Train as `fit` does, but yield a Step after each epoch. Its row is -1, for all rows.

        Parameters
        ----------
        X, y : array-like
            The samples, one per row, and their labels.
        classes : pair of labels, optional
            (negative, positive). By default the larger label is positive.

        Examples
        --------
        >>> from perceptron_lab.beyond import LogisticRegression
        >>> step = next(LogisticRegression().steps([[-1], [1]], [-1, 1]))
        >>> step.row, step.w.round(2).tolist()  # the slope is -1, and the curvature 1 + 2 * 0.25
        (-1, [0.67])
        """
        samples = check_X(X)
        y, classes = check_y(y, len(samples), classes)
        check_range("max_iter", self.max_iter, 1, integer=True)
        self.check_options(samples)
        with restore_on_error(self):
            record_training_data(self, samples, get_column_names(X), classes)
            epochs = islice(self.minimise_loss(samples, y, get_precision(X)), self.max_iter)
            for epoch, m in enumerate(epochs):
                if not np.abs(m).max() < 1e100:
                    raise ValueError("The scores overflow. Lower learning_rate, or scale X down.")
                self.errors_.append(self.count_wrong_scores(y * m, y))
                yield Step(epoch, -1, self.w, self.b)
            self.converged_ = self.count_errors(samples, y) == 0

    def check_options(self, X: np.ndarray) -> None:
        """Raise ValueError if an option is invalid, or X is too large."""
        raise NotImplementedError

    def minimise_loss(
        self, X: np.ndarray, y: np.ndarray, precision: np.ndarray
    ) -> Iterator[np.ndarray]:
        """Train, and yield m = y * z after each epoch. `precision` is that of each feature."""
        raise NotImplementedError
