"""The batch perceptron: one update per epoch.  [B 3.2]"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from ..edits import is_edited
from ..perceptron import Perceptron


@dataclass(eq=False, repr=False)
class BatchPerceptron(Perceptron):
    """Score every sample first, and then sum the updates of all the mistakes.  [B 3.2]

    Parameters
    ----------
    learning_rate : float
        eta, the size of an update.
    max_iter : int
        The maximum number of epochs. Each makes one update.
    init_scale, fit_bias, margin, tie, decay, random_state
        As in `Perceptron`: see help(perceptron.Perceptron).

    Attributes
    ----------
    w, b : ndarray, float
        The weights and the bias.
    classes_, errors_, converged_
        The labels, the mistakes in each epoch, and whether every training sample is correct.

    Examples
    --------
    >>> model = BatchPerceptron(learning_rate=1, init_scale=0).fit([[-2], [-1], [3]], [-1, -1, 1])
    >>> model.w.tolist(), model.b, model.errors_
    ([3.0], -2.0, [2, 0])
    """

    order: str = field(default="fixed", init=False)  # not an option: a sum has no order

    def learn(self, X: np.ndarray, y: np.ndarray, epochs: int) -> Iterator[int]:
        """Make one update per epoch, whose row is -1. `errors_` counts the mistakes in it.

        X, y and `epochs` are as in `Perceptron.learn`.

        >>> list(BatchPerceptron(1, init_scale=0).steps([[-2], [-1], [3]], [-1, -1, 1]))
        [Step(epoch=0, row=-1, w=array([3.]), b=-2.0)]
        """
        samples = np.ascontiguousarray(X)
        samples.setflags(write=False)
        is_standard = not is_edited(self, "update")
        for _ in range(epochs):
            eta = self.rate(epoch=len(self.errors_))
            mistakes = self.find_mistakes(y, self.scores(X))  # 1. score, and 2. compare
            self.errors_.append(len(mistakes))
            if len(mistakes) == 0:
                self.converged_ = self.count_errors(X, y) == 0
                break
            if is_standard:  # 3. update: the sum of eta * y * x is one matrix product
                labels = y[mistakes]
                self.w += eta * (labels @ samples.take(mistakes, axis=0))
                if self.fit_bias:
                    self.b += eta * float(labels.sum())
            else:
                self.sum_updates(samples, y, mistakes, eta)
            yield -1

    def sum_updates(self, X: np.ndarray, y: np.ndarray, mistakes: np.ndarray, eta: float) -> None:
        """Call an edited `update` for each mistake, from the same weights, and sum the changes."""
        w, b = self.w, self.b
        w_change, b_change = np.zeros(len(w)), 0.0
        try:
            for row in mistakes.tolist():
                self.w, self.b = w.copy(), b
                self.update(X[row], y.item(row), eta)
                w_change += self.w - w
                b_change += self.b - b
            w, b = w + w_change, b + b_change
        finally:  # an interrupted epoch changes nothing
            self.w, self.b = w, b
