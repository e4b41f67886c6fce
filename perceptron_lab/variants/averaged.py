"""The averaged perceptron: return the mean of the weights, not the last.  [B 4.3]"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from .selection import SelectedWeightsPerceptron


@dataclass(eq=False, repr=False)
class AveragedPerceptron(SelectedWeightsPerceptron):
    """Return the mean of the weights after every sample, over all `max_iter` epochs.  [B 4.3]

    Parameters
    ----------
    learning_rate : float
        eta, the size of an update.
    max_iter : int
        The number of epochs in the mean. Those after convergence count too.
    order : {"shuffle", "fixed", "random_mistake"}
        It shuffles by default. In a fixed order, data that is sorted by class can score no better
        than chance.
    init_scale, fit_bias, margin, tie, decay, random_state
        As in `Perceptron`: see help(perceptron.Perceptron).

    Attributes
    ----------
    w, b : ndarray, float
        The mean weights and bias.
    classes_, errors_, converged_
        The labels, the mistakes in each epoch, and whether every training sample is correct.

    Examples
    --------
    Here w is 0 after the first visit to a sample, and 1 after the other three:

    >>> model = AveragedPerceptron(1, max_iter=2, init_scale=0, order="fixed")
    >>> model.fit([[1], [-1]], [1, -1]).w.tolist()
    [0.75]
    """

    _: KW_ONLY
    order: str = "shuffle"

    def learn(self, X: np.ndarray, y: np.ndarray, epochs: int) -> Iterator[int]:
        """Train as usual, and record each update in `average_`. At the end, take its mean.

        X, y and `epochs` are as in `Perceptron.learn`.

        >>> model = AveragedPerceptron(1, init_scale=0, order="fixed")
        >>> [model.partial_fit([[1], [-1]], [1, -1]).w.item() for _ in range(2)]  # 1 / 2, 3 / 4
        [0.5, 0.75]
        """
        if not self.errors_:
            self.average_ = RunningMean(self.w.copy(), self.b)
        average = self.average_
        self.w, self.b = average.w.copy(), average.b  # learn from the latest weights, not the mean
        visits_per_epoch = 1 if self.order == "random_mistake" else len(y)
        first_epoch, first_visit = len(self.errors_), average.visit_count
        current_epoch = None
        for row in super().learn(X, y, epochs):
            epoch = len(self.errors_) - 1 - first_epoch
            if self.order == "shuffle":
                if epoch != current_epoch:
                    positions, current_epoch = np.argsort(self.permutation_), epoch
                position = positions.item(row)
            else:
                position = row % visits_per_epoch
            visit = first_visit + epoch * visits_per_epoch + position
            average.record_update(visit, self.w.copy(), self.b)
            yield row
        average.visit_count = first_visit + (len(self.errors_) - first_epoch) * visits_per_epoch
        # The epochs after convergence would change nothing, but they count in the mean. They add no
        # visits, or a later partial_fit would need as many epochs to follow new data.
        fraction_run = average.visit_count / (first_visit + epochs * visits_per_epoch)
        average.w_correction *= fraction_run
        average.b_correction *= fraction_run
        self.w, self.b = self.get_selected_weights()
        self.converged_ = self.converged_ and self.count_errors(X, y) == 0

    def get_selected_weights(self) -> tuple[np.ndarray, float]:
        return self.average_.compute_mean()


class RunningMean:
    """The mean of weights that seldom change. A visit with no update costs nothing.

    >>> average = RunningMean(np.array([2.0]), 0.0)
    >>> average.record_update(3, np.array([6.0]), 4.0)  # w is 2, 2, 2, 6
    >>> average.compute_mean()
    (array([3.]), 1.0)
    """

    def __init__(self, w: np.ndarray, b: float) -> None:
        self.w, self.b = w, b  # the latest weights
        self.visit_count = 0
        self.w_correction, self.b_correction = np.zeros(len(w)), 0.0

    def record_update(self, visit: int, w: np.ndarray, b: float) -> None:
        """Record new weights. Their change was absent from all visits before the index `visit`."""
        self.w_correction += float(visit) * (w - self.w)
        self.b_correction += visit * (b - self.b)
        self.w, self.b = w, b
        self.visit_count = visit + 1

    def compute_mean(self) -> tuple[np.ndarray, float]:
        """Return the mean w and b over all the visits so far."""
        visit_count = max(self.visit_count, 1)
        return self.w - self.w_correction / visit_count, self.b - self.b_correction / visit_count
