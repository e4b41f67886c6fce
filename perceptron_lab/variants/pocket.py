"""The pocket algorithm: return the best weights, not the last.  [B 4.3]"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from .selection import SelectedWeightsPerceptron


@dataclass(eq=False, repr=False)
class PocketPerceptron(SelectedWeightsPerceptron):
    """Keep "in a pocket" the weights that misclassified the fewest samples.  [B 4.3]

    Parameters
    ----------
    learning_rate : float
        eta, the size of an update.
    max_iter : int
        The maximum number of updates or, with another `order`, of epochs.
    order : {"random_mistake", "fixed", "shuffle"}
        As in the books, it picks random mistakes. Every update scores all samples, so with another
        order its time on noisy data is quadratic in the number of samples.
    init_scale, fit_bias, margin, tie, decay, random_state
        As in `Perceptron`: see help(perceptron.Perceptron).

    Attributes
    ----------
    w, b : ndarray, float
        The best weights and bias.
    error_counts_ : list of int
        The misclassified samples, at the start and after each update.
    classes_, errors_, converged_
        The labels, the mistakes in each epoch, and whether every training sample is correct.

    Examples
    --------
    >>> X, y = [[-2], [-1], [1], [2], [3], [4]], [-1, -1, 1, 1, 1, -1]
    >>> PocketPerceptron(random_state=0).fit(X, y).predict(X).tolist()
    [-1, -1, 1, 1, 1, 1]
    """

    _: KW_ONLY
    order: str = "random_mistake"

    def learn(self, X: np.ndarray, y: np.ndarray, epochs: int) -> Iterator[int]:
        """After each update, count the errors. If there are fewer than ever, keep w and b.

        X, y and `epochs` are as in `Perceptron.learn`.

        >>> model = PocketPerceptron(1, max_iter=1).fit([[1], [2], [3]], [1, 1, -1], w0=[0])
        >>> model.errors_, model.w.tolist()  # the update to w = -3 gave two errors, not one
        ([1], [0.0])
        """
        self.pocket_ = self.w.copy(), self.b
        best_error_count = self.count_errors(X, y)
        self.error_counts_ = [best_error_count]
        for row in super().learn(X, y, epochs):
            error_count = self.count_errors(X, y)
            self.error_counts_.append(error_count)
            if error_count < best_error_count:
                self.pocket_ = self.w.copy(), self.b
                best_error_count = error_count
            yield row
        if not self.converged_:
            self.w, self.b = self.get_selected_weights()

    def get_selected_weights(self) -> tuple[np.ndarray, float]:
        return self.pocket_

    def partial_fit(self, X: ArrayLike, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        raise ValueError(
            "PocketPerceptron evaluates its weights on all samples, and partial_fit gets only "
            "one batch. Use fit, or AveragedPerceptron."
        )
